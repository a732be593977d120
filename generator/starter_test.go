package generator_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
)

type started struct {
	sources     map[string]config.Source
	text, notes string
}

// start runs init on a list, with further files as names and texts, and loads the config that it writes.
func start(t *testing.T, file, list string, others ...string) started {
	t.Helper()
	fsys := fstest.MapFS{"project/" + file: {Data: []byte(list)}}
	for i := 0; i < len(others); i += 2 {
		fsys["project/"+others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	files, notes, err := generator.Starter(fsys, "project", "tools", []string{file})
	require.NoError(t, err)
	written := files[len(files)-1]
	cfg, diags := config.Load(fstest.MapFS{written.Path: {Data: written.Data}}, config.FileName)
	require.Empty(t, diags, "%s", written.Data)
	s := started{sources: map[string]config.Source{}, text: string(written.Data), notes: strings.Join(notes, "\n")}
	for name, kit := range cfg.Toolkits {
		assert.Regexp(t, `^schemas/[\w-]+\.json$`, kit.Schema)
		s.sources[name] = *kit.Source
	}
	return s
}

type words = map[string]string

func TestInitReadsClaudeCodesList(t *testing.T) {
	s := start(t, ".mcp.json", "\ufeff"+`{"mcpServers": {
		"db": {"type": "stdio", "command": "${CLAUDE_PROJECT_DIR}/db", "args": ["--port", 5432, "${MODE:-fast}", "$HOME"], "env": {"DEBUG": false}},
		"../api": {"type": "http", "url": "${BASE:-https://example.com}/mcp", "headers": {"Authorization": "Bearer ${API_KEY}"}},
		"old": {"type": "sse", "url": "https://example.com/sse", "oauth": {"clientId": "abc", "callbackPort": 8123, "scopes": "read write"}},
		"socket": {"type": "ws", "url": "wss://example.com"},
		"off": {"command": "x", "disabled": true}
	}}`)
	assert.Equal(t, map[string]config.Source{
		"db":     {Command: []string{"${workspaceFolder}/db", "--port", "5432", "${MODE:-fast}", "$HOME"}, Env: words{"DEBUG": "false"}},
		"../api": {URL: "${BASE:-https://example.com}/mcp", Headers: words{"Authorization": "Bearer ${API_KEY}"}},
		"old":    {URL: "https://example.com/sse", OAuth: config.OAuth{ClientID: "abc", RedirectURL: "http://localhost:8123/callback", Scopes: []string{"read", "write"}}},
	}, s.sources)
	assert.Contains(t, s.notes, "socket: it is left out")
	assert.Contains(t, s.notes, "off: it is left out, since it is disabled")
	assert.Contains(t, s.notes, "toolbind pull && go generate")

	s = start(t, ".claude.json", `{"mcpServers": {"a": {"command": "user"}, "b": {"command": "b"}, "off": {"command": "x"}, "shadowed": {"command": "x"}},
		"projects": {"project": {"disabledMcpServers": ["off"], "mcpServers": {"a": {"command": "local"}, "shadowed": {"url": "wss://example.com"}}}, "other": {"mcpServers": {"c": {"command": "c"}}}}}`)
	assert.Equal(t, map[string]config.Source{"a": {Command: []string{"local"}}, "b": {Command: []string{"b"}}}, s.sources)
}

func TestInitReadsNumbersAndSwitchesInQuotes(t *testing.T) {
	for port, want := range map[string]string{`"8123"`: "http://localhost:8123/callback", `8123.0`: "http://localhost:8123/callback", `"n/a"`: "", `70000`: ""} {
		s := start(t, ".mcp.json", `{"mcpServers": {
			"a": {"url": "https://example.com", "disabled": "false", "oauth": {"clientId": "abc", "callbackPort": `+port+`}},
			"b": {"command": "x", "disabled": "true"}, "c": {"command": "x", "enabled": "False"}, "d": {"command": "x", "sandboxEnabled": "true"}}}`)
		assert.Equal(t, map[string]config.Source{"a": {URL: "https://example.com", OAuth: config.OAuth{ClientID: "abc", RedirectURL: want}}}, s.sources)
	}
}

func TestInitReadsVSCodesList(t *testing.T) {
	const list = `{ // the team's servers
		"inputs": [{"id": "api-key", "password": true, "default": "hunter22"}, {"id": "region", "default": "eu"}],
		"servers": {
			"docs": {"command": "node", "args": ["${workspaceFolder}${/}s.js", "${userHome}", "${workspaceFolderBasename}"], "cwd": "work", /* here */
				"env": {"KEY": "${input:api-key}", "REGION": "${input:region}", "A": "${env:B}", "GONE": null}, "envFile": "${workspaceFolder}/.env"},
			"boxed": {"command": "x", "sandboxEnabled": true},
		},
	}`
	want := map[string]config.Source{"docs": {
		Command: []string{"node", "${workspaceFolder}/s.js", "${userHome}", "project"}, Dir: "work",
		Env: words{"KEY": "${DOCS_API_KEY}", "REGION": "${REGION:-eu}", "A": "${B}", "LEVEL": "${LEVEL}"},
	}}
	for file, text := range map[string]string{
		".vscode/mcp.json": list, ".vscode/settings.json": `{"mcp": ` + list + "}", "a.code-workspace": `{"settings": {"mcp": ` + list + "}}",
		"devcontainer.json": `{"customizations": {"vscode": {"mcp": ` + strings.ReplaceAll(list, "\n", "\r\n") + "}}}",
	} {
		s := start(t, file, text, ".env", "# c\nexport LEVEL=hunter22\nA=1\n")
		assert.Equal(t, want, s.sources, file)
		assert.NotContains(t, s.text+s.notes, "hunter22")
		assert.Contains(t, s.notes, "boxed: it is left out, since it is meant to run in a sandbox")
	}
}

func TestInitReadsCursorsAndClaudeDesktopsLists(t *testing.T) {
	s := start(t, "sub/.cursor/mcp.json", `{"mcpServers": {
		"line": {"command": "npx -y server ${workspaceFolder}"},
		"hosted": {"url": "https://example.com/mcp", "auth": {"CLIENT_ID": "${env:ID}", "CLIENT_SECRET": "hunter22", "scopes": ["a"]}}
	}}`)
	assert.Equal(t, map[string]config.Source{
		"line":   {Command: []string{"npx", "-y", "server", "${workspaceFolder}/sub"}, Dir: "sub"},
		"hosted": {URL: "https://example.com/mcp", OAuth: config.OAuth{ClientID: "${ID}", ClientSecret: "${HOSTED_CLIENT_SECRET}", Scopes: []string{"a"}}},
	}, s.sources)

	s = start(t, "claude_desktop_config.json", `{"mcpServers": {"far": {"command": "C:\\Program Files\\npx.cmd",
		"args": ["mcp-remote", "--header", "Authorization:${AUTH_HEADER}"], "env": {"AUTH_HEADER": "Bearer hunter22"}}}}`)
	assert.Equal(t, config.Source{
		Command: []string{`C:\Program Files\npx.cmd`, "mcp-remote", "--header", "Authorization:$${AUTH_HEADER}"}, Env: words{"AUTH_HEADER": "${FAR_AUTH_HEADER}"},
	}, s.sources["far"])
}

// The places where people write credentials. WEAK is known only by its place, and STRONG by its look.
var entriesWithCredentials = []string{
	`"command": "x", "env": {"GITHUB_PERSONAL_ACCESS_TOKEN": "WEAK"}`, `"command": "x", "env": {"apiKey": "WEAK"}`,
	`"command": "x", "env": {"DATABASE": "postgres://u:WEAK@db/app"}`, `"command": "x", "env": {"ODBC": "Server=db;Password=WEAK;"}`,
	`"command": "x", "env": {"HEADERS": "{\"Authorization\": \"Bearer WEAK\"}"}`, `"command": "x", "env": {"LICENCE": "STRONG"}`,
	`"command": "x", "env": {"A": "${MY_TOKEN:-WEAK}"}`, `"command": "x", "env": {"PASSWORD": "${A:-WEAK}"}`, `"command": "x", "env": {"PASSWORD": "WEAK${SUFFIX}"}`,
	`"command": "x", "args": ["--api-key", "WEAK"]`, `"command": "x", "args": ["--token=WEAK"]`, `"command": "x", "args": ["STRONG"]`,
	`"command": "x", "args": ["-e", "DB_PASSWORD=WEAK"]`, `"command": "x", "args": ["--header", "X-Api-Key: WEAK"]`, `"command": "x", "args": ["-k", "STRONG"]`,
	`"command": "x", "args": ["mysql://root:WEAK@db"]`, `"command": "x", "args": ["https://example.com/sse?api_key=WEAK"]`,
	`"command": "x", "args": ["--config", "{\"token\":\"WEAK\"}"]`, `"command": "sh", "args": ["-c", "TOKEN=WEAK server"]`,
	`"command": "sh", "args": ["-c", "/bin/server --password WEAK"]`, `"command": "sh", "args": ["-c", "/bin/server STRONG"]`,
	`"command": "x", "args": ["-u", "root", "-p", "WEAK"]`,
	`"command": "env API_KEY=WEAK server"`, `"command": "x", "args": ["--from", "git+https://STRONG@example.com/a.git"]`,
	`"url": "https://example.com", "headers": {"Authorization": "Basic WEAK"}`, `"url": "https://example.com", "headers": {"Cookie": "a=WEAK"}`,
	`"url": "https://example.com", "headers": {"X-Team": "STRONG"}`, `"url": "https://u:WEAK@example.com"`, `"url": "https://example.com/s/STRONG/mcp"`,
	`"url": "https://example.com/mcp?a=1&apiKey=WEAK"`, `"url": "https://example.com/mcp?c=STRONG"`, `"url": "${U:-https://example.com/?key=WEAK}"`,
	`"url": "https://example.com", "headers": {"X-Session-Id": "STRONG"}`, `"url": "${U:-https://example.com/STRONG}"`,
}

func TestACredentialReachesNeitherTheConfigNorTheNotes(t *testing.T) {
	for _, entry := range entriesWithCredentials {
		for _, strong := range []string{"9f8b1c2d3e4f5a6b7c8d9e0f", "sk-live-8c1d7e55aa", "123e4567-e89b-12d3-a456-426614174000", "QmFzZVNpeHRyRkZvdXJUb2tlbg"} {
			filled := strings.NewReplacer("WEAK", "sesame", "STRONG", strong).Replace(entry)
			s := start(t, ".mcp.json", `{"mcpServers": {"s": {`+filled+`}}}`)
			assert.NotContains(t, s.text+s.notes, "sesame", entry)
			assert.NotContains(t, s.text+s.notes, strong, entry)
			assert.Contains(t, s.notes, "s: set ", entry)
		}
	}
}

func TestAValueThatCouldBeACredentialIsNotCopied(t *testing.T) {
	for secret, entry := range map[string]string{
		"4821":       `"command": "x", "env": {"PIN": "4821"}`,
		"sesame":     `"command": "x", "env": {"WOLFRAM_APP_ID": "sesame"}`,
		"open":       `"command": "x", "env": {"DOOR": "${WORD:-open}"}`,
		"my-topic":   `"command": "x", "env": {"ALERTS": "https://example.com/my-topic"}`,
		"wJalr7XUt":  `"command": "x", "env": {"SIGNER": "/wJalr7XUtnFEMI9K7MDENG/bPxRfi"}`,
		"tiger":      `"command": "x", "env": {"PROXY_HOST": "scott:tiger@proxy"}`,
		"hunter4":    `"command": "x", "args": ["-uroot", "-phunter4"]`,
		"lion":       `"command": "x", "args": ["scott/lion@db:1521/app"]`,
		"gold":       `"command": "docker", "args": ["run", "-e", "licence=gold"]`,
		"silver":     `"command": "docker", "args": ["run", "--env=LICENCE=silver"]`,
		"bronze":     `"command": "env LICENCE=bronze server"`,
		"acme":       `"command": "x", "args": ["--header", "X-Org: acme"]`,
		"hunter2":    `"command": "x", "args": ["--otp", "hunter2"]`,
		"hunter3":    `"command": "x", "args": ["--app-id=hunter3"]`,
		"north":      `"url": "https://example.com", "headers": {"Ocp-Apim-Subscription": "north"}`,
		"abc":        `"url": "https://example.com/mcp?code=abc"`,
		"ada":        `"url": "https://ada:@example.com/mcp"`,
		"YWJjZGVm==": `"url": "https://example.com/s/YWJjZGVm==/mcp"`,
	} {
		s := start(t, ".mcp.json", `{"mcpServers": {"s": {`+entry+`}}}`)
		assert.NotContains(t, s.text+s.notes, secret, entry)
		assert.Contains(t, s.notes, "in case it is secret", entry)
	}
}

func TestHarmlessSettingsStay(t *testing.T) {
	env := words{
		"LOG_LEVEL": "debug", "READ_ONLY": "1", "DB_PORT": "5432", "MAX_TOKENS": "4000", "DATA": `C:\Users\ada\My Data`, "PATH": "/usr/bin:/bin",
		"BASE_URL": "https://example.com/api/v4", "EMPTY": "", "WHERE": "${REGION:-eu}", "DB": "postgres://app:${DB_PASSWORD}@db/app",
	}
	list, err := json.Marshal(env)
	require.NoError(t, err)
	s := start(t, ".mcp.json", `{"mcpServers": {"s": {"command": "~/bin/x", "cwd": "~", "env": `+string(list)+`}}}`)
	assert.Equal(t, config.Source{Command: []string{"${userHome}/bin/x"}, Dir: "${userHome}", Env: env}, s.sources["s"])
}

func TestWhatIsNoCredentialStays(t *testing.T) {
	for _, word := range []string{
		"@modelcontextprotocol/server-sequential-thinking", "/Users/ada/projects/a1b2c3d4e5f6a7b8c9d0", "ghcr.io/acme/auth-server:1.2", "--no-auth",
		"img@sha256:9f8b1c2d3e4f5a6b7c8d9e0f9f8b1c2d3e4f5a6b7c8d9e0f", "postgres://localhost/app", "https://example.com/v1/mcp?read_only=true",
		"GITHUB_TOKEN", "--project-id=shop", "--python=python3", "-p8080:80", "-port", "Authorization: Bearer ${T}", "postgres://u:${P}@db", "awslabs.aws-documentation-mcp-server@latest",
		"--max-tokens=4000", "1e3", ".5", "null", "a: b # c", "",
	} {
		s := start(t, ".mcp.json", fmt.Sprintf(`{"mcpServers": {"s": {"command": "x", "args": [%q, "last"]}}}`, word))
		assert.Equal(t, []string{"x", word, "last"}, s.sources["s"].Command)
	}
}

func TestNoServerIsSentAnothersCredential(t *testing.T) {
	s := start(t, ".mcp.json", `{"mcpServers": {
		"a": {"command": "x", "env": {"GITHUB_TOKEN": "one", "API_KEY": "two"}},
		"b": {"command": "x", "env": {"GITHUB_TOKEN": "three", "SLACK_TOKEN": "four"}},
		"c": {"url": "https://example.com", "headers": {"Authorization": "Bearer five", "X-Slack": "${SLACK_TOKEN}"}},
		"jira": {"command": "x", "env": {"JIRA_USERNAME": "six", "LOGNAME": "seven"}},
		"日本語": {"command": "x", "env": {"API_KEY": "eight"}}
	}}`)
	assert.Equal(t, words{"GITHUB_TOKEN": "${GITHUB_TOKEN}", "API_KEY": "${A_API_KEY}"}, s.sources["a"].Env)
	assert.Equal(t, words{"GITHUB_TOKEN": "${B_GITHUB_TOKEN}", "SLACK_TOKEN": "${B_SLACK_TOKEN}"}, s.sources["b"].Env)
	assert.Equal(t, words{"JIRA_USERNAME": "${JIRA_USERNAME}", "LOGNAME": "${JIRA_LOGNAME}"}, s.sources["jira"].Env)
	assert.Equal(t, words{"API_KEY": "${MCP_API_KEY}"}, s.sources["日本語"].Env)
	assert.Equal(t, "Bearer ${C_TOKEN}", s.sources["c"].Headers["Authorization"])
}

func TestInitSuitsTheModule(t *testing.T) {
	const (
		header = "module example.com/a\n"
		cloned = header + "replace github.com/toolbind/toolbind => ../toolbind\ntool github.com/toolbind/toolbind/cmd/toolbind\n"
	)
	for _, c := range []struct{ goMod, dir, configStart, generateFile, firstNote string }{
		{cloned, "p", "# yaml-language-server: $schema=../toolbind/docs/toolbind.schema.json\n", "//go:build generate\n\npackage main\n\n//go:generate go tool toolbind", "Next, run"},
		{cloned, "p/lib", "# yaml-language-server: $schema=../../toolbind/docs/toolbind.schema.json\n", "package shelf\n", "Next, run"},
		{header, "p", "version: 1\n", "//go:build generate\n\npackage main\n\n//go:generate toolbind", "The generated code imports toolbind, which go.mod lacks"},
		{cloned, "elsewhere", "version: 1\n", "//go:build generate\n\npackage main\n", "This folder is in no Go module"},
	} {
		fsys := fstest.MapFS{"p/go.mod": {Data: []byte(c.goMod)}, "p/lib/a.go": {Data: []byte("package shelf\n")}}
		files, notes, err := generator.Starter(fsys, c.dir, "tools", nil)
		require.NoError(t, err)
		assert.Regexp(t, "^"+regexp.QuoteMeta(c.generateFile), string(files[0].Data))
		assert.Regexp(t, "^"+regexp.QuoteMeta(c.configStart), string(files[2].Data))
		assert.Regexp(t, "^"+c.firstNote, notes[0])
	}
}

func TestInitRefusesOtherFiles(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": "app", "scripts": {"test": "jest"}}`:                        "a.json is neither a catalog of tools nor a list of MCP servers",
		`{"openapi": "3.1.0", "servers": [{"url": "https://example.com"}]}`:   "neither",
		"```json\n{\"mcpServers\": {}}\n```":                                  "a.json:1:1: invalid character '`' at start of value; remove the Markdown fence",
		`{"mcpServers": {}}`:                                                  "lists no server",
		`{"mcpServers": {"a": {"command": "x", "args": "y"}}}`:                "its args are not a list",
		`{"mcpServers": {"a": {"command": "x", "env": {"KEY": sesame12345}}}`: "a.json:1:",
	} {
		_, _, err := generator.Starter(fstest.MapFS{"p/a.json": {Data: []byte(text)}}, "p", "tools", []string{"a.json"})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "sesame")
	}
}

func TestTheGeneratedBackendHoldsNoCredential(t *testing.T) {
	fsys := fstest.MapFS{"a.json": {Data: []byte(`{"tools": [{"name": "ping", "inputSchema": {"type": "object"}}]}`)}}
	out, diags := generator.Generate(&config.Config{Out: "out", Toolkits: map[string]config.Toolkit{
		"backend": {Schema: "a.json", Source: &config.Source{URL: "https://example.com", Headers: words{"authorization": "Bearer sesame", "X-Team": "north"}}},
	}}, fsys)
	require.Len(t, diags, 1)
	assert.Contains(t, diags[0].Message, "reads it from BACKEND_TOKEN")
	last := out.Files[len(out.Files)-1]
	assert.Equal(t, "toolbackend/backend.go", last.Path, "the toolkit keeps its package")
	assert.Contains(t, string(last.Data), `"Authorization": {"Bearer ${BACKEND_TOKEN}"}`)
	assert.Contains(t, string(last.Data), `{"north"}`, "what the config's author wrote out is not doubted")
}

func TestTheGeneratedBackendGivesWayToTheUsersOwn(t *testing.T) {
	fsys := fstest.MapFS{"a.json": {Data: []byte(`{"tools": [{"name": "ping", "inputSchema": {"type": "object"}}]}`)}}
	generate := func() generator.File {
		out, diags := generator.Generate(&config.Config{Out: "out", Toolkits: map[string]config.Toolkit{
			"a": {Schema: "a.json", Source: &config.Source{Command: []string{"x"}}},
		}}, fsys)
		require.Empty(t, diags)
		return out.Files[len(out.Files)-1]
	}
	first := generate()
	fsys["out/backend/own.go"] = &fstest.MapFile{Data: []byte("package backend\n")}
	assert.Equal(t, "toolbackend/backend.go", generate().Path)

	fsys["out/"+first.Path] = &fstest.MapFile{Data: first.Data}
	assert.Equal(t, "backend/backend.go", generate().Path, "a file that is added beside the generated one renames nothing")
}

func FuzzInitWritesAConfigThatLoads(f *testing.F) {
	for _, entry := range entriesWithCredentials {
		f.Add(`{"mcpServers": {"s": {` + entry + `}}}`)
	}
	f.Add(`{"servers": {"": {"command": "a\u0085\u2028\u0000", "env": {"A": "${input:}"}}, "<<": {"url": "${x:y}"}}}`)
	f.Fuzz(func(t *testing.T, list string) {
		files, _, err := generator.Starter(fstest.MapFS{"p/a.json": {Data: []byte(list)}}, "p", "tools", []string{"a.json"})
		if err != nil {
			return
		}
		written := files[len(files)-1]
		_, diags := config.Load(fstest.MapFS{written.Path: {Data: written.Data}}, config.FileName)
		require.Empty(t, diags, "%s", written.Data)
	})
}
