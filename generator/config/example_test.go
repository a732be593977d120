package config_test

import (
	"fmt"
	"testing/fstest"

	"github.com/toolbind/toolbind/generator/config"
)

func ExampleLoad() {
	fsys := fstest.MapFS{"agent/toolbind.yaml": {Data: []byte("version: 1\nout: tools\ncatalogs: [../schemas]\n")}}
	cfg, diags := config.Load(fsys, "agent/toolbind.yaml")
	fmt.Println(cfg.Out, cfg.Catalogs, diags)
	// Output: agent/tools [schemas] []
}
