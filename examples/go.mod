module github.com/toolbind/toolbind/examples

go 1.26.0

require github.com/toolbind/toolbind v0.0.0

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/go-faster/errors v0.7.1 // indirect
	github.com/go-faster/jx v1.2.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/segmentio/asm v1.2.1 // indirect
	golang.org/x/sys v0.1.0 // indirect
)

replace github.com/toolbind/toolbind => ../
