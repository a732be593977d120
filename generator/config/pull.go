package config

// PullSettings says where a catalog comes from.
type PullSettings struct{}
