package fullschema_test

import (
	"fmt"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/fullschema"
)

func ExampleCompileWithFormats() {
	tool := &executor.Tool{Spec: executor.Spec{
		Slug:        "invite",
		InputSchema: `{"properties": {"to": {"format": "email"}}, "dependentRequired": {"to": ["from"]}}`,
		Validator:   fullschema.CompileWithFormats,
	}}
	_, err := tool.Decode([]byte(`{"to": "nobody"}`))
	fmt.Println(err)
	// Output: invite: invalid arguments: to: must have the format email; from: is required when to is given
}
