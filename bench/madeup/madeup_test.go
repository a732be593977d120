package madeup

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolbind/toolbind/internal/core/catalog"
)

func TestTheCatalogIsSoundAndAlwaysTheSame(t *testing.T) {
	tools, diags := catalog.FromText("github.json", Catalog())
	assert.Empty(t, diags)
	assert.Len(t, catalog.Unique(tools), Tools)
	for _, tool := range tools {
		assert.Empty(t, tool.Warnings)
		assert.Equal(t, Results(tool.Slug), Results(tool.Slug))
	}
	assert.Equal(t, string(Catalog()), string(Catalog()))
}
