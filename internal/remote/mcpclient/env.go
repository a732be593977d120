package mcpclient

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/remote/reference"
	"github.com/toolbind/toolbind/internal/remote/secret"
)

// The variables that a child inherits, as docs/guides/mcp.md lists them.
var (
	// What the official TypeScript and Python SDKs pass on.
	unixVariables    = strings.Fields("HOME LOGNAME PATH SHELL TERM USER")
	windowsVariables = strings.Fields(`APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE
		PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE`)

	// What npx, uvx, docker and go run need to start a server on a machine that is set up by variables.
	launcherVariables = strings.Fields(`COMSPEC PROGRAMDATA TMP WINDIR
		LANG LC_ALL LC_CTYPE TZ TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR NO_PROXY
		SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
		DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS_VERIFY
		GOROOT GOPATH GOCACHE GOMODCACHE GOENV GOTOOLCHAIN GOWORK GOPRIVATE GONOPROXY GONOSUMDB GOSUMDB`)

	// Proxies and registries. Without them a launcher would go around the proxy, or to the public registry.
	addressVariables = strings.Fields("HTTP_PROXY HTTPS_PROXY ALL_PROXY NPM_CONFIG_REGISTRY PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX")
)

// inherited gives the harmless part of an environment. It is never nil, which to os/exec would mean all of it.
func inherited(environ []string, goos string) []string {
	basic := unixVariables
	if goos == "windows" {
		basic = windowsVariables
	}
	kept := []string{}
	for _, setting := range environ {
		name, value, _ := strings.Cut(setting, "=")
		switch upper := strings.ToUpper(name); {
		case strings.HasPrefix(value, "()"): // a shell's function
		case slices.Contains(addressVariables, upper):
			if address, ok := withoutCredentials(value); ok {
				kept = append(kept, name+"="+address)
			}
		case upper == "GOPROXY":
			kept = append(kept, name+"="+listedAddress.ReplaceAllStringFunc(value, goProxy))
		case slices.Contains(basic, upper):
			kept = append(kept, setting)
		case slices.Contains(launcherVariables, upper) && secret.InSettings([]string{setting}) == nil:
			kept = append(kept, setting)
		}
	}
	return kept
}

var (
	// A password may hold any character, so it runs to the last @ that does not start an npm scope.
	userInfo = regexp.MustCompile(`^(\w+://)?(.*[^/]@|[^/]*:.*\D/@)`)
	// Some registries take their token as a segment of the path.
	longSegment = regexp.MustCompile(`/[\w-]{16,}`)
)

var listedAddress = regexp.MustCompile(`[^,|]+`)

// goProxy gives one entry of GOPROXY without credentials, or else "off", so that private names do not go to the public proxy.
func goProxy(entry string) string {
	address, ok := withoutCredentials(entry)
	if !ok {
		return "off"
	}
	return address
}

// withoutCredentials takes the user and password out of an address. It fails if the rest may hold a token.
func withoutCredentials(address string) (string, bool) {
	address = userInfo.ReplaceAllString(address, "$1")
	_, path, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	hasDigit := func(segment string) bool { return strings.ContainsAny(segment, "0123456789") }
	return address, !strings.Contains(address, "?") && !slices.ContainsFunc(longSegment.FindAllString("/"+path, -1), hasDigit)
}

func isSetting(text string) bool {
	name, _, hasValue := strings.Cut(text, "=")
	return hasValue && reference.IsVariableName(name)
}

// resolve gives each entry as NAME=value. An error repeats no entry, which may be a value without its name.
func resolve(entries []string) ([]string, error) {
	settings := slices.Clone(entries)
	for i, entry := range entries {
		if strings.Contains(entry, "=") {
			continue
		}
		value, isSet := os.LookupEnv(entry)
		if !isSet {
			return nil, fmt.Errorf("entry %d of Env is neither NAME=value nor the name of a variable that is set", i+1)
		}
		settings[i] += "=" + value
	}
	return settings, nil
}

// privateValues gives the values of the settings that are not known to be harmless.
func privateValues(settings []string) []string {
	harmless := inherited(settings, runtime.GOOS)
	var values []string
	for _, setting := range settings {
		if _, value, _ := strings.Cut(setting, "="); !slices.Contains(harmless, setting) {
			values = append(values, value)
		}
	}
	return values
}

var variableInText = regexp.MustCompile(`\b[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\b`)

// withheldIn gives a variable that a child's log mentions, and that this process has and the child has not.
func withheldIn(log string, childEnv []string) string {
	for _, name := range variableInText.FindAllString(log, -1) {
		given := slices.ContainsFunc(childEnv, func(setting string) bool { return strings.HasPrefix(setting, name+"=") })
		if !given && os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// byName gives settings in a form that their order does not change. Of two with one name the last counts, as it does for a process.
func byName(settings []string) map[string]string {
	values := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return values
}
