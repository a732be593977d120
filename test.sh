#!/bin/sh
# Runs every test of every module. It needs Go, a C compiler for the race detector, and Node.js with npm.
set -eu
cd "$(dirname "$0")"

if ! command -v temporal >/dev/null; then
	echo "The temporal command is not on the PATH. Durable runs are tested in the SDK's test environment alone, and these" >&2
	echo "are skipped: killed workers, a restarted server, the client, and the server's limits. See docs/guides/temporal.md." >&2
fi
if [ -z "${TOOLBIND_TEST_PROGRAMS:-}" ]; then
	echo "TOOLBIND_TEST_PROGRAMS names no conda environment with Node.js 22 and FastMCP, so the MCP conformance suite" >&2
	echo "and the test on FastMCP are skipped. See .ci/run." >&2
fi
if [ -z "${TOOLBIND_CORPUS:-}" ] && [ ! -d ../shared/corpus ]; then
	echo "TOOLBIND_CORPUS names no copy of the corpus, so the tests on real catalogs are skipped. See docs/reference/corpus.md." >&2
fi

go test -timeout 30m ./...
go test -race ./executor/... ./internal/run/...
go -C examples test -race ./chat ./providers -run 'AbandonedStreams|AtTheSameTime'
for mod in */go.mod; do
	go -C "$(dirname "$mod")" test -timeout 30m ./...
done
