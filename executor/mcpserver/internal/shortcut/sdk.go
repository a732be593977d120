package shortcut

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The shortcut repeats what this version of the SDK does around a call. Another may check or add more, so it gets no shortcut.
// Before you raise the version, compare the two versions' sessions and transports: the tests know only of today's checks.
const sdkModule, sdkVersion = "github.com/modelcontextprotocol/go-sdk", "v1.9.1"

// hasKnownSDK reports whether the program is sure to be built with sdkVersion.
func hasKnownSDK() bool {
	if build, ok := debug.ReadBuildInfo(); ok && len(build.Deps) > 0 {
		return slices.ContainsFunc(build.Deps, isKnownSDK)
	}
	// A test's binary lists no modules, but the path of a source file names its own.
	function := runtime.FuncForPC(reflect.ValueOf(mcp.NewServer).Pointer())
	file, _ := function.FileLine(function.Entry())
	return strings.Contains(file, sdkModule+"@"+sdkVersion+"/")
}

func isKnownSDK(module *debug.Module) bool {
	return module.Path == sdkModule && module.Version == sdkVersion && module.Replace == nil
}
