package executor

// Wrapped is a tool as the generator worked it out for one provider. Package provider reads it.
type Wrapped struct {
	Provider string
	// Description and Schema are empty where they are those of the [Spec].
	Description, Schema string
	Compact, Strict     bool
	// Restore says that a model's arguments must be turned back.
	Restore bool
	// Optional and Unions are what a strict tool takes from a request's budget.
	Optional, Unions uint8
}
