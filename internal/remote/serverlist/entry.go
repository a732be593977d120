package serverlist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/remote/reference"
)

func (r *reader) command(entry *jsontree.Value) (s config.Source, err error) {
	s.Env, err = r.settings(entry, "env")
	if err != nil {
		return s, err
	}
	words := []string{entry.Get("command").Str()}
	args := entry.Get("args")
	if fields := strings.Fields(words[0]); args == nil && len(fields) > 1 && !strings.ContainsAny(fields[0], `/\`) {
		words = fields // Cursor takes a whole line
	}
	if !args.Is(jsontree.Array) && !args.Is(jsontree.Absent) && !args.Is(jsontree.Null) {
		return s, errors.New("its args are not a list")
	}
	for _, arg := range args.Elements() {
		if !isScalar(arg) {
			return s, errors.New("one of its args is not a string")
		}
		words = append(words, arg.Text)
	}
	for _, word := range words {
		s.Command = append(s.Command, leaveToServer(r.translate(word), s.Env))
	}
	s.Command[0] = withHome(s.Command[0])
	s.Dir = withHome(r.translate(entry.Get("cwd").Str()))
	if !isAbsolute(s.Dir) && r.workspace != "." {
		s.Dir = path.Join(r.workspace, s.Dir)
	}
	if file := entry.Get("envFile").Str(); file != "" {
		r.addEnvFile(&s, withHome(r.translate(file)))
	}
	return s, nil
}

func isScalar(v *jsontree.Value) bool {
	return v.Is(jsontree.String) || v.Is(jsontree.Number) || v.Is(jsontree.Bool)
}

// withHome spells out a leading ~, which no shell will read.
func withHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return "${" + reference.Home + "}" + name[1:]
	}
	return name
}

func isAbsolute(name string) bool { return filepath.IsAbs(name) || strings.HasPrefix(name, "${") }

// leaveToServer escapes a reference to a variable that the entry itself sets. Launchers such as mcp-remote read those themselves.
func leaveToServer(word string, env map[string]string) string {
	return reference.Replace(word, func(name, rest string) string {
		text := "${" + name + rest + "}"
		if value, isOwn := env[name]; isOwn && !strings.Contains(value, "${"+name) {
			return reference.Escape(text)
		}
		return text
	})
}

// settings reads env or headers. Null leaves a name unset.
func (r *reader) settings(entry *jsontree.Value, key string) (map[string]string, error) {
	values := map[string]string{}
	if v := entry.Get(key); v != nil && !v.Is(jsontree.Object) && !v.Is(jsontree.Null) {
		return nil, fmt.Errorf("its %s is not an object", key)
	}
	for _, member := range entry.Get(key).Entries() {
		switch {
		case isScalar(member.Value):
			values[member.Key] = r.translate(member.Value.Text)
		case !member.Value.Is(jsontree.Null):
			return nil, fmt.Errorf("a value in its %s is not a string", key)
		}
	}
	return values, nil
}

// assignment takes only capitals, so that a line of a private key is not taken for a name.
var assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export +)?([A-Z_][A-Z0-9_]*)[ \t]*=[^=]`)

// addEnvFile passes on the variables that a file names. Their values stay there.
func (r *reader) addEnvFile(s *config.Source, name string) {
	home, _ := os.UserHomeDir() // without one, the file is not found
	name = strings.NewReplacer("${"+reference.Folder+"}", r.dir, "${"+reference.Home+"}", home).Replace(name)
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, r.dir+"/") {
		name = path.Join(r.dir, r.workspace, name)
	}
	text, err := fs.ReadFile(r.fsys, path.Clean(filepath.ToSlash(name)))
	if err == nil {
		text, err = source.Text(text)
	}
	if err != nil {
		r.note("its envFile cannot be read; name the variables that the server needs under env")
		return
	}
	for _, match := range assignment.FindAllSubmatch(text, -1) {
		variable := string(match[1])
		if _, isSet := s.Env[variable]; !isSet {
			s.Env[variable] = "${" + variable + "}"
			r.note("set %s as its envFile does, since toolbind does not load that", variable)
		}
	}
}

func (r *reader) remote(entry *jsontree.Value, address string) (s config.Source, err error) {
	s.URL = r.translate(address)
	s.Headers, err = r.settings(entry, "headers")
	if entry.Get("headersHelper") != nil {
		r.note("its headersHelper is not run; put the headers that it prints under headers")
	}
	oauth := entry.First("oauth", "auth") // the second is Cursor's
	s.OAuth.ClientID = r.translate(oauth.First("clientId", "CLIENT_ID").Str())
	s.OAuth.ClientSecret = r.translate(oauth.First("clientSecret", "CLIENT_SECRET").Str())
	if port, ok := portOf(oauth.Get("callbackPort")); ok {
		s.OAuth.RedirectURL = fmt.Sprintf("http://localhost:%d/callback", port)
	} else if s.OAuth.ClientID != "" {
		r.note("set oauth.redirect_url to a loopback URL that is registered for its client")
	}
	for scope := range strings.FieldsSeq(oauth.Get("scopes").Str()) {
		s.OAuth.Scopes = append(s.OAuth.Scopes, scope)
	}
	for _, scope := range oauth.Get("scopes").Elements() {
		s.OAuth.Scopes = append(s.OAuth.Scopes, scope.Str())
	}
	if oauth.Get("authServerMetadataUrl") != nil {
		r.note("its authServerMetadataUrl is not used; the server must name its authorization server")
	}
	return s, err
}

// portOf takes a port as a number, or as a string that holds one.
func portOf(v *jsontree.Value) (port uint16, ok bool) {
	if !isScalar(v) {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	port = uint16(number)
	return port, err == nil && float64(port) == number
}

// isSwitched reports whether a switch is set to true or to false. People often put that word in quotes.
func isSwitched(v *jsontree.Value, to string) bool {
	return isScalar(v) && strings.EqualFold(strings.TrimSpace(v.Text), to)
}
