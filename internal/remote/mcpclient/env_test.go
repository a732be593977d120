package mcpclient

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInherited(t *testing.T) {
	for setting, want := range map[string]string{
		"https_proxy=http://me:hush@proxy:3128":                     "https_proxy=http://proxy:3128",
		"HTTP_PROXY=me:hu/s@h@proxy:3128":                           "HTTP_PROXY=proxy:3128",
		"HTTP_PROXY=http://me:hush/@proxy":                          "HTTP_PROXY=http://proxy",
		"UV_INDEX_URL=https://hush@index/simple":                    "UV_INDEX_URL=https://index/simple",
		"npm_config_registry=https://a-long-host-name-01:81/@scope": "npm_config_registry=https://a-long-host-name-01:81/@scope",
		"npm_config_registry=https://host/0123456789abcdef/npm":     "",
		"PIP_INDEX_URL=https://host/simple?t=hush":                  "",
		"GOPROXY=https://me:hush@a/go,https://b/?t=hush|direct":     "GOPROXY=https://a/go,off|direct",
		"DOCKER_HOST=ssh://me@build":                                "DOCKER_HOST=ssh://me@build",
		"DOCKER_HOST=tcp://me:hush@build":                           "",
		"npm_config__authToken=hush":                                "",
		"SSH_AUTH_SOCK=/run/agent":                                  "",
		"TERM=() { :; }":                                            "",
		"SystemRoot=C:":                                             "",
	} {
		got := inherited([]string{setting}, "linux")
		assert.NotNil(t, got)
		assert.Equal(t, want, append(got, "")[0], setting)
	}
	assert.Equal(t, []string{`SystemRoot=C:\Windows`, `Path=C:\bin`}, inherited([]string{`SystemRoot=C:\Windows`, `Path=C:\bin`, "DB=x", `=C:=C:\`}, "windows"))
}

func TestTheDocsListEveryInheritedVariable(t *testing.T) {
	page, err := os.ReadFile("../../../docs/guides/mcp.md")
	require.NoError(t, err)
	for _, name := range slices.Concat(unixVariables, windowsVariables, launcherVariables, addressVariables) {
		assert.Contains(t, string(page), "`"+name+"`")
	}
}
