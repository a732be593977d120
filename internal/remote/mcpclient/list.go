package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/remote/secret"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// headerMark is the annotation of a parameter that must be copied into an HTTP header.
const headerMark = "x-mcp-header"

// Catalog gives a catalog with every tool that the server shows to caller. progress may be nil.
func (c *Client) Catalog(ctx context.Context, caller Caller, progress transport.Progress) (*transport.CatalogFile, error) {
	return authorized(ctx, c, caller, func() (*transport.CatalogFile, error) { return c.catalog(ctx, caller, progress) })
}

func (c *Client) catalog(ctx context.Context, caller Caller, progress transport.Progress) (*transport.CatalogFile, error) {
	s, err := c.acquire(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer s.release()
	tools, err := s.list(ctx, progress)
	if err != nil {
		return nil, fmt.Errorf("listing tools: %w", err)
	}
	catalog := jsontree.NewObject()
	if info := s.sdk.InitializeResult().ServerInfo; info != nil {
		catalog.Add("server", jsontree.NewString(info.Name)).Add("version", jsontree.NewString(info.Version))
	}
	catalog.Add("tools", transport.Sorted(tools, "name"))
	hideInProse(catalog, c.private.Distinct())
	return transport.NewCatalogFile(catalog, c.credentials.With(s.hiding.Load().tokens...))
}

// contractKeys hold the strings that a call must match.
var contractKeys = []string{"name", "enum", "const", "required", "pattern", "type", "format", "$ref", "$id", "$schema"}

// hideInProse hides values that may or may not be credentials. It leaves what a call must
// match, since a region that was named for the server may well be one of an enum's values.
func hideInProse(catalog *jsontree.Value, values secret.Set) {
	for path, v := range catalog.Walk() {
		if !v.Is(jsontree.String) {
			continue
		}
		for path[len(path)-1].IsIndex {
			path = path[:len(path)-1]
		}
		if !slices.Contains(contractKeys, path[len(path)-1].Key) {
			v.Text = values.Hide(v.Text)
		}
	}
}

func (s *session) list(ctx context.Context, progress transport.Progress) ([]*jsontree.Value, error) {
	listing := transport.Listing{Key: "name"}
	for cursor := (*jsontree.Value)(nil); ; {
		// An empty cursor is a valid one, but some servers send it to mean the end. Asking tells them apart.
		doubtful := cursor != nil && cursor.Text == ""
		page, size, err := s.page(ctx, cursor)
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused && doubtful {
			break
		} else if err != nil {
			return nil, err
		}
		grew, err := listing.Add(page.Get("tools"), size)
		if err != nil {
			return nil, err
		}
		if progress != nil {
			progress("tools", len(listing.Entries()), 0)
		}
		cursor = page.Get("nextCursor")
		if !transport.IsCursor(cursor) || doubtful && !grew {
			break
		}
		if err := listing.Follow(cursor.Text); err != nil {
			return nil, err
		}
	}
	var taskTools []string
	for _, tool := range listing.Entries() {
		if tool.Get("execution").Get("taskSupport").Str() == "required" {
			taskTools = append(taskTools, tool.Get("name").Text)
		}
	}
	s.taskTools.Store(&taskTools)
	return listing.Entries(), nil
}

func (s *session) page(ctx context.Context, cursor *jsontree.Value) (_ *jsontree.Value, size int, _ error) {
	x := &exchange{reduce: toolsWithHeaders}
	if cursor != nil {
		x.rewrite = func(request *jsonrpc.Request) { request.Params = withCursor(request.Params, cursor) }
	}
	var valid *mcp.ListToolsResult
	result, err := s.request(ctx, x, false, func(ctx context.Context) (err error) {
		valid, err = s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: cmp.Or(cursor, jsontree.NewString("")).Text}) // it keeps each page by its cursor
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	if failure := incomplete(result.members, s.peer()); failure != nil {
		return nil, 0, failure
	}
	page, err := transport.Tree(result.text)
	s.noteMarks(page.Get("tools").Elements(), valid.Tools)
	return page, len(result.text), err
}

// noteMarks finds the tools with marks. The SDK has left those with invalid ones out of its own list.
func (s *session) noteMarks(tools []*jsontree.Value, valid []*mcp.Tool) {
	if s.client.url == nil || *s.revision.Load() <= lastWithHandshake {
		return
	}
	for _, tool := range tools {
		name := tool.Get("name").Str()
		if bytes.Contains(tool.JSON(), []byte(headerMark)) {
			s.marked.Store(name, slices.ContainsFunc(valid, func(t *mcp.Tool) bool { return t.Name == name }))
		} else {
			s.marked.Delete(name)
		}
	}
}

// withCursor hands a cursor back as it came. The SDK would leave out an empty one, and cannot send a number.
func withCursor(params []byte, cursor *jsontree.Value) []byte {
	tree, err := jsontree.Parse(params)
	if err != nil {
		tree = jsontree.NewObject()
	}
	return tree.Set("cursor", cursor).JSON()
}

// toolsWithHeaders leaves the SDK only the tools for which it must set headers, and no reason to cache the page.
func toolsWithHeaders(result reply) []byte {
	var tools []*jsontree.Value
	if bytes.Contains(result.text, []byte(headerMark)) {
		page, _ := transport.Tree(result.text) // the caller reports a page that cannot be read
		tools = slices.DeleteFunc(page.Get("tools").Elements(), func(tool *jsontree.Value) bool {
			return !bytes.Contains(tool.JSON(), []byte(headerMark))
		})
	}
	return jsontree.NewObject().Add("tools", jsontree.NewArray(tools...)).JSON()
}
