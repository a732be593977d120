// Package templates holds the generated text that does not vary with a schema.
package templates

import (
	"bytes"
	"embed"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// Adapters holds a folder provider/NAME for each SDK.
//
//go:embed provider
var Adapters embed.FS

// Render runs the template in the file NAME.tmpl.
func Render(name string, data any) ([]byte, error) {
	t, err := template.ParseFS(files, name+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}
