package main

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
)

// startServer gives the address of a development server on loopback.
func startServer(t *testing.T) string {
	if _, err := exec.LookPath("temporal"); err != nil {
		t.Skip("the temporal command is not on the PATH")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address, port := listener.Addr().String(), listener.Addr().(*net.TCPAddr).Port
	require.NoError(t, listener.Close())

	server := exec.CommandContext(t.Context(), "temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", strconv.Itoa(port),
		"--disable-config-file", "--disable-config-env", "--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	server.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context has killed it

	require.Eventually(t, func() bool {
		namespaces, err := client.NewNamespaceClient(client.Options{HostPort: address})
		if err != nil {
			return false
		}
		defer namespaces.Close()
		_, err = namespaces.Describe(t.Context(), client.DefaultNamespace)
		return err == nil
	}, time.Minute, 200*time.Millisecond)
	return address
}

func TestTheProgramPrintsWhatTheGuideShows(t *testing.T) {
	program := exec.CommandContext(t.Context(), "go", "run", ".")
	program.Env = append(os.Environ(), "TEMPORAL_ADDRESS="+startServer(t), "PLAN_KEY="+strings.Repeat("k", 32))
	var logged strings.Builder
	program.Stderr = &logged
	printed, err := program.Output()
	require.NoError(t, err, logged.String())

	page, err := os.ReadFile("../../../docs/guides/temporal.md")
	require.NoError(t, err)
	assert.Contains(t, string(page), "```text\n"+string(printed)+"```")
}
