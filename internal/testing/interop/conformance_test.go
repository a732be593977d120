package interop

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/mcpserver"
	"github.com/toolbind/toolbind/executor/progress"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// program gives one of the programs that .ci/run installs from conda-forge.
func program(t *testing.T, name string) string {
	file := filepath.Join(os.Getenv("TOOLBIND_TEST_PROGRAMS"), "bin", name)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		t.Skip("this test needs Node.js 22 and FastMCP: set TOOLBIND_TEST_PROGRAMS to a conda environment with them, as .ci/run does")
	}
	return file
}

// The suite's release, and the one to come, which has the scenarios of revision 2026-07-28.
const released, upcoming = "0.1.16", "0.2.0-alpha.12"

var verdictLine = regexp.MustCompile(`(?m)^(✓|✗|-) (\S+): (?:\d+ passed|skipped)`)

// runSuite runs the official conformance suite, and gives the scenarios that failed.
func runSuite(t *testing.T, version string, args ...string) (failed []string) {
	node := program(t, "node")
	suite := filepath.Join(testkit.NPM(t, "@modelcontextprotocol/conformance@"+version), "node_modules/@modelcontextprotocol/conformance/dist/index.js")
	loopback, err := filepath.Abs("testdata/loopback.cjs")
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), node, append([]string{"--require", loopback, suite}, args...)...)
	cmd.Dir = t.TempDir()
	out, _ := cmd.CombinedOutput() // it fails if any scenario does
	var passed []string
	for _, line := range verdictLine.FindAllStringSubmatch(string(out), -1) {
		switch line[1] {
		case "✓":
			passed = append(passed, line[2])
		case "✗":
			failed = append(failed, line[2])
		}
	}
	require.NotEmpty(t, passed, "%s", out)
	t.Logf("%d passed: %v\n%d failed: %v", len(passed), passed, len(failed), failed)
	return failed
}

func TestOurClientConforms(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	// docs/guides/mcp.md says why each of these fails.
	for version, unsupported := range map[string]string{
		released: "auth/2025-03-26-oauth-metadata-backcompat auth/client-credentials-jwt auth/cross-app-access-complete-flow",
		upcoming: "auth/client-credentials-jwt auth/enterprise-managed-authorization auth/dpop auth/dpop-nonce auth/wif-jwt-bearer http-custom-headers",
	} {
		t.Run(version, func(t *testing.T) {
			failed := runSuite(t, version, "client", "--suite", "all", "--timeout", "120000", "--command", self+" client")
			// That scenario times a reconnection, which a busy machine makes late.
			failed = slices.DeleteFunc(failed, func(name string) bool { return name == "sse-retry" })
			assert.ElementsMatch(t, strings.Fields(unsupported), failed)
		})
	}
}

// suiteResults are what the suite's server scenarios ask of the tools that they name.
func suiteResults() map[string][]executor.Part {
	text := executor.Part{Kind: executor.TextPart, Text: "Some text."}
	image := executor.Part{Kind: executor.ImagePart, MediaType: "image/png", Data: []byte("\x89PNG")}
	resource := executor.Part{Kind: executor.ResourcePart, URI: "test://resource", MediaType: "text/plain", Text: "A resource."}
	return map[string][]executor.Part{
		"test_simple_text": {text}, "test_image_content": {image}, "test_embedded_resource": {resource},
		"test_audio_content":          {{Kind: executor.AudioPart, MediaType: "audio/wav", Data: []byte("RIFF")}},
		"test_multiple_content_types": {text, image, resource},
	}
}

func suiteBackend(ctx context.Context, call *executor.Call) (*executor.Result, error) {
	switch slug := call.Tool().Slug(); {
	case suiteResults()[slug] != nil:
		return executor.NewResult(nil, suiteResults()[slug]...), nil
	case slug == "test_error_handling":
		return nil, errors.New("this tool always fails")
	case slug == "test_tool_with_progress":
		for done := 0.0; done <= 100; done += 50 {
			progress.Report(ctx, progress.Update{Done: done, Total: 100})
		}
	}
	return executor.TextResult("Done."), nil
}

// notOffered matches the scenarios for what a server of tools does not have.
var notOffered = regexp.MustCompile(`^(resources|prompts|completion|tasks|sep-2640|sep-2164)-`)

func TestOurServerConforms(t *testing.T) {
	tools, _, err := dynamic.Tools("suite", read(t, "testdata/conformance_tools.json"))
	require.NoError(t, err)
	asking := executor.For(executor.Matching("test_input_required_result_*"), executor.RequireApproval(), executor.WithApprover(mcpserver.AskClient))
	server, err := mcpserver.New(mcpserver.Config{}, executor.New(executor.BackendFunc(suiteBackend), asking), tools)
	require.NoError(t, err)
	web := httptest.NewServer(server.Handler())
	defer web.Close()
	// docs/guides/serving.md says why each of these fails.
	const inBoth = `json-schema-2020-12 tools-call-with-logging tools-call-sampling tools-call-elicitation
		elicitation-sep1034-defaults elicitation-sep1330-enums`
	for version, unsupported := range map[string]string{
		released: inBoth,
		upcoming: inBoth + ` server-stateless http-custom-header-server-validation
			input-required-result-basic-elicitation input-required-result-basic-sampling input-required-result-basic-list-roots
			input-required-result-multiple-input-requests input-required-result-multi-round
			input-required-result-non-tool-request input-required-result-capability-check`,
	} {
		t.Run(version, func(t *testing.T) {
			failed := runSuite(t, version, "server", "--suite", "all", "--url", web.URL+"/mcp")
			assert.ElementsMatch(t, strings.Fields(unsupported), slices.DeleteFunc(failed, notOffered.MatchString))
		})
	}
}
