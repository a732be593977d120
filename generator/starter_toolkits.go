package generator

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/remote/declared"
	"github.com/toolbind/toolbind/internal/remote/serverlist"
)

// starterToolkits gathers the toolkits of a new config.
type starterToolkits struct {
	fsys fs.FS
	dir  string

	names   []string
	schemas map[string]string
	sources map[string]config.Source
	notes   []string
}

// addFile takes a catalog, a folder of them, or a client's list of servers.
func (s *starterToolkits) addFile(name string) error {
	full := filepath.ToSlash(name)
	if !filepath.IsAbs(name) {
		full = path.Join(s.dir, full)
	}
	var asList, diags diag.List
	file := source.ReadCommented(s.fsys, full, &asList)
	if file != nil {
		if list := serverlist.Read(s.fsys, s.dir, file); list != nil {
			return s.addList(name, list)
		}
	}
	catalog.Read(s.fsys, full, &diags)
	if diags.HasErrors() && diags[0].Rule == "syntax" && path.Ext(full) == ".json" && file == nil {
		diags = asList // which does not stumble over a comment before the fault
	}
	for _, d := range diags {
		switch {
		case d.Severity != diag.Error:
		case d.Rule == "not-a-catalog" && d.File == full:
			return fmt.Errorf("%s is neither a catalog of tools nor a list of MCP servers", name)
		default:
			d.File = strings.TrimPrefix(d.File, s.dir+"/")
			return fmt.Errorf("%s: %s", d.Position, d.Advice())
		}
	}
	s.addCatalog(name)
	return nil
}

func (s *starterToolkits) addCatalog(file string) {
	s.schemas[s.claim(catalog.Stem(file))] = filepath.ToSlash(file)
}

func (s *starterToolkits) addList(file string, list *serverlist.List) error {
	if list.Servers == nil {
		return fmt.Errorf("%s", strings.Join(append([]string{file + " lists no server that can be used"}, list.Notes...), "; "))
	}
	s.notes = append(s.notes, list.Notes...)
	for _, server := range list.Servers {
		name := s.claim(server.Name)
		s.sources[name] = server.Source
		s.schemas[name] = s.freeSchemaFile(name)
	}
	return nil
}

func (s *starterToolkits) claim(wish string) string {
	name := wish
	for n := 2; name == "" || slices.Contains(s.names, name); n++ {
		name = wish + strconv.Itoa(n)
	}
	s.names = append(s.names, name)
	return name
}

var notInFileName = regexp.MustCompile(`[^a-z0-9_]+`)

// freeSchemaFile never gives a file that exists, which a pull would replace.
func (s *starterToolkits) freeSchemaFile(toolkit string) string {
	stem := cmp.Or(strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(toolkit), "-"), "-"), "server")
	stem = stem[:min(len(stem), 100)]
	for file, n := "schemas/"+stem+".json", 2; ; n++ {
		_, err := fs.Stat(s.fsys, path.Join(s.dir, file))
		if err != nil && !slices.Contains(slices.Collect(maps.Values(s.schemas)), file) {
			return file
		}
		file = fmt.Sprintf("schemas/%s%d.json", stem, n)
	}
}

// starterToolkit is a toolkit in YAML.
type starterToolkit struct {
	Name, Schema string
	Source       []string // its lines
}

// finish takes the credentials out, and gives the toolkits for the template.
func (s *starterToolkits) finish() []starterToolkit {
	for _, moved := range declared.MovePossibleCredentials(s.sources) {
		why := "which looks like a credential and was not copied"
		if moved.IsDoubtful {
			why = "which was not copied in case it is secret; if it is not, you can write it in " + config.FileName
		}
		s.notes = append(s.notes, fmt.Sprintf("%s: set %s to %s, %s", moved.Toolkit, moved.Variable, moved.Place, why))
	}
	var toolkits []starterToolkit
	for _, name := range s.names {
		toolkits = append(toolkits, starterToolkit{yamlText(name), yamlText(s.schemas[name]), sourceLines(s.sources[name])})
	}
	return toolkits
}

func sourceLines(s config.Source) []string {
	oauth := slices.Concat(
		yamlScalar("client_id", s.OAuth.ClientID), yamlScalar("client_secret", s.OAuth.ClientSecret),
		yamlScalar("redirect_url", s.OAuth.RedirectURL), yamlList("scopes", s.OAuth.Scopes),
	)
	return slices.Concat(
		yamlList("command", s.Command), yamlScalar("dir", s.Dir), yamlMap("env", s.Env),
		yamlScalar("url", s.URL), yamlMap("headers", s.Headers), yamlBlock("oauth", oauth),
	)
}
