// Package serverlist reads the lists of MCP servers that Claude Code, Claude Desktop, Cursor and VS Code keep.
package serverlist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/remote/declared"
)

// List is the servers of one file. Their sources still hold any credential that the file does.
type List struct {
	Servers []Server
	// Notes say what was left out, and which variables must be set. They hold no value of the file.
	Notes []string
}

// Server is one entry.
type Server struct {
	Name   string
	Source config.Source
}

// Read gives nil if file is no list of servers. dir is the folder of fsys that gets the config.
func Read(fsys fs.FS, dir string, file *source.File) *List {
	holder := holderOf(file.Root)
	project := file.Root.Get("projects").Get(dir) // in Claude Code's own settings
	entries := slices.Concat(project.Get("mcpServers").Entries(), serversOf(holder).Entries())
	if !slices.ContainsFunc(entries, isServer) && (len(entries) > 0 || !serversOf(holder).Is(jsontree.Object)) {
		return nil
	}
	r := reader{fsys: fsys, dir: dir, workspace: workspaceOf(dir, file.Name), inputs: holder.Get("inputs").Elements()}
	for _, name := range project.Get("disabledMcpServers").Elements() {
		r.disabled = append(r.disabled, name.Str())
	}
	seen := map[string]bool{}
	for _, entry := range entries {
		if seen[entry.Key] {
			continue // a project's own entry comes first, even if it is left out
		}
		seen[entry.Key] = true
		r.name = entry.Key
		source, err := r.source(entry.Value)
		if err == nil {
			err = declared.Check(source)
		}
		if err != nil {
			r.note("it is left out, since %v", err)
			continue
		}
		r.list.Servers = append(r.list.Servers, Server{entry.Key, source})
	}
	return &r.list
}

// holderOf gives the object with the servers: the root, or the place that VS Code has in its settings, a workspace or a dev container.
func holderOf(root *jsontree.Value) *jsontree.Value {
	for _, settings := range []*jsontree.Value{root, root.Get("settings"), root.Get("customizations").Get("vscode")} {
		for _, holder := range []*jsontree.Value{settings, settings.Get("mcp")} {
			if serversOf(holder) != nil {
				return holder
			}
		}
	}
	return nil
}

func serversOf(holder *jsontree.Value) *jsontree.Value {
	return holder.First("mcpServers", "servers", "mcp.servers")
}

func isServer(entry jsontree.Member) bool {
	return entry.Value.First("command", "url", "serverUrl") != nil
}

// workspaceOf gives the project that a list belongs to, relative to dir. For a list of the user's own, that is dir.
func workspaceOf(dir, file string) string {
	folder := path.Dir(file)
	if base := path.Base(folder); base == ".vscode" || base == ".cursor" {
		folder = path.Dir(folder)
	} else if path.Base(file) != ".mcp.json" {
		return "."
	}
	relative, err := filepath.Rel(dir, folder)
	if home, _ := os.UserHomeDir(); err != nil || filepath.ToSlash(home) == folder {
		return "."
	}
	return filepath.ToSlash(relative)
}

type reader struct {
	fsys           fs.FS
	dir, workspace string
	inputs         []*jsontree.Value
	disabled       []string // the servers that the project has turned off

	name string // of the server being read
	list List
}

func (r *reader) note(format string, args ...any) {
	note := r.name + ": " + fmt.Sprintf(format, args...)
	if !slices.Contains(r.list.Notes, note) {
		r.list.Notes = append(r.list.Notes, note)
	}
}

func (r *reader) source(entry *jsontree.Value) (config.Source, error) {
	address := entry.First("url", "serverUrl").Str()
	scheme, _, hasScheme := strings.Cut(address, "://")
	switch {
	case isSwitched(entry.Get("disabled"), "true"), isSwitched(entry.Get("enabled"), "false"), slices.Contains(r.disabled, r.name):
		return config.Source{}, errors.New("it is disabled")
	case isSwitched(entry.Get("sandboxEnabled"), "true"):
		return config.Source{}, errors.New("it is meant to run in a sandbox, and toolbind has none")
	case entry.Get("command").Str() != "" && (address == "" || entry.Get("type").Str() == "stdio"):
		return r.command(entry)
	case address == "":
		return config.Source{}, errors.New("it has neither a command nor a URL")
	case hasScheme && scheme != "http" && scheme != "https" && !strings.Contains(scheme, "$"):
		return config.Source{}, errors.New("toolbind reaches a server only by stdio or HTTP")
	}
	return r.remote(entry, address)
}
