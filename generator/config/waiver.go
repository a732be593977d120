package config

// Waiver accepts the findings of one rule. They are then counted, and fail nothing.
type Waiver struct {
	Rule   string `json:"rule" jsonschema:"minLength=1" jsonschema_description:"The rule's id, which ends each finding."`
	Tool   string `json:"tool,omitempty" jsonschema_description:"A slug or glob, which may name a tool that is gone. Every tool if empty."`
	Path   string `json:"path,omitempty" jsonschema_description:"For lint and diff, a path or glob such as input.labels. Every path if empty."`
	Reason string `json:"reason" jsonschema:"minLength=1" jsonschema_description:"Why the finding is acceptable."`
}
