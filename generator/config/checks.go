package config

// CheckSettings configures lint, diff and vet.
type CheckSettings struct{}
