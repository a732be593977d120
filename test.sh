#!/bin/sh
# Runs every test of every module. It needs Go, a C compiler for the race detector, and Node.js with npm.
set -eu
cd "$(dirname "$0")"

go test -timeout 30m ./...
go test -race ./executor/...
for mod in */go.mod; do
	go -C "$(dirname "$mod")" test -timeout 30m ./...
done
