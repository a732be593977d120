package config

// ProviderSettings says which providers to generate for.
type ProviderSettings struct{}

func (c *Config) resolveProviderPaths(func(string) string) {}
