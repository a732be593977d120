package shortcut

import (
	"net/http/httptest"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheSDKOfGoModGetsTheShortcut(t *testing.T) {
	assert.True(t, hasKnownSDK(), "see sdkVersion")
}

func TestOnlyOneVersionOfTheSDKIsKnown(t *testing.T) {
	assert.True(t, isKnownSDK(&debug.Module{Path: sdkModule, Version: sdkVersion}))
	assert.False(t, isKnownSDK(&debug.Module{Path: sdkModule, Version: "v1.99.0"}))
	assert.False(t, isKnownSDK(&debug.Module{Path: sdkModule, Version: sdkVersion, Replace: &debug.Module{Path: "../fork"}}))
	assert.False(t, isKnownSDK(&debug.Module{Path: "example.com/other", Version: sdkVersion}))
}

func TestAnotherSDKKeepsItsOwnTransports(t *testing.T) {
	s := newServer()
	s.isKnownSDK = false
	s.info = nil // only the shortcut reads it
	const named = `"name":"test"`
	w := httptest.NewRecorder()
	s.Handler(testLimit).ServeHTTP(w, newRequest(t.Context(), withoutHandshake, "echo", callOf(1, "echo", newestMeta)))
	assert.Contains(t, w.Body.String(), named)

	p := connect(t, s.shortWay, withoutHandshake)
	p.send(callOf(1, "echo", newestMeta))
	line, _ := p.out.ReadString('\n')
	assert.Contains(t, line, named)
	assert.NoError(t, p.leave())
}
