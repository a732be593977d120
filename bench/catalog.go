package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolbind/toolbind/bench/madeup"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// madeUp, as the catalog's name, asks for the made-up one.
const madeUp = "made-up"

// catalog is the tools that every part works on.
type catalog struct {
	origin string // for the report
	text   []byte
	tools  []*jsontree.Value
}

// readCatalog reads the file of that name. Without a name it takes the corpus's GitHub toolkit, or else makes a catalog up.
func readCatalog(name string) (*catalog, error) {
	switch name {
	case madeUp:
		return parseCatalog("a made-up catalog, shaped like Composio's GitHub toolkit", madeup.Catalog())
	case "":
		corpus, err := testkit.CorpusDir()
		if err != nil {
			return nil, err
		}
		c, err := readCatalog(filepath.Join(corpus, "composio", "github.json"))
		if errors.Is(err, fs.ErrNotExist) {
			return readCatalog(madeUp)
		}
		return c, err
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseCatalog(name, text)
}

func parseCatalog(origin string, text []byte) (*catalog, error) {
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	if len(root.Items) == 0 {
		return nil, fmt.Errorf("%s is not a list of Composio's tools", origin)
	}
	for i, tool := range root.Items {
		if tool.Get("input_parameters") == nil || tool.Get("output_parameters").Get("properties").Get("data") == nil {
			return nil, fmt.Errorf("%s: tool %d lacks Composio's input_parameters, or its output_parameters with data", origin, i+1)
		}
	}
	return &catalog{origin, text, root.Items}, nil
}
