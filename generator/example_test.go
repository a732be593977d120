package generator_test

import (
	"fmt"
	"testing/fstest"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
)

func Example() {
	fsys := fstest.MapFS{"weather.json": {Data: []byte(`{"name": "get_forecast", "parameters": {"type": "dict"}}`)}}

	out, diags := generator.Generate(&config.Config{Out: "tools", Catalogs: []string{"weather.json"}}, fsys)
	for _, d := range diags {
		fmt.Println(d)
	}
	if diags.HasErrors() {
		return
	}
	for _, f := range out.Files { // or out.Write(ctx, "tools"), or out.Check("tools")
		fmt.Println(f.Path)
	}
	// Output:
	// weather.json:1:49: warning: get_forecast: the type "dict" is read as object; use JSON Schema's name [guessed]
	// toolbind.lock
	// weather/get_forecast_tool.go
	// weather/toolkit.go
	// weather/doc.go
}
