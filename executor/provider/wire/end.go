package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// WorseReason gives the reason that counts where a turn has two. Gateways close
// every stream with a "stop" of their own, which must not hide a refusal or a limit.
func WorseReason[Reason ~string](earlier, later Reason) Reason {
	if gravity(string(later)) > gravity(string(earlier)) || endsWell(string(earlier)) && endsWell(string(later)) {
		return later
	}
	return earlier
}

func gravity(reason string) int {
	switch kind := provider.EndOf(reason).Kind; {
	case reason == "":
		return 0
	case reason == "FINISH_REASON_UNSPECIFIED": // Gemini's word for none
		return 1
	case endsWell(reason):
		return 2
	case kind == provider.CutOff, kind == provider.Paused:
		return 3
	}
	return 4
}

func endsWell(reason string) bool {
	kind := provider.EndOf(reason).Kind
	return kind == provider.Finished || kind == provider.WantsCalls
}

// InferEnd is for a response that arrived whole, from a server that gives no reason.
func InferEnd(blocks []agent.Block) provider.End {
	message := agent.Message{Blocks: blocks}
	calls := message.Calls()
	if calls == nil && strings.TrimSpace(message.Text()) == "" {
		return provider.End{Kind: provider.Broken, Detail: "it is empty, and gives no reason"}
	}
	if calls != nil {
		if last := calls[len(calls)-1].Arguments; last != "" && !isWholeObject(last) {
			return provider.End{Kind: provider.CutOff}
		}
	}
	return provider.End{Kind: provider.Finished}
}

// ErrorIn gives the server's words where the JSON of a body with the status 200 reports a failure, and else "".
func ErrorIn(body string) string { return errorIn(parseIfAny(body, "error")) }

func errorIn(v *jsontree.Value) string {
	problem := v.Get("error")
	if v.Get("object").Str() == "error" && isBlank(problem) {
		problem = v
	}
	if isBlank(problem) {
		return ""
	}
	return cmp.Or(problem.Get("message").Str(), textOf(problem))
}

// isBlank reports whether a value is one of the ways in which servers write nothing.
func isBlank(v *jsontree.Value) bool {
	switch {
	case v.Is(jsontree.Object):
		return !slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return !isBlank(m.Value) })
	case v.Is(jsontree.Array):
		return len(v.Items) == 0
	case v.Is(jsontree.String):
		return v.Text == ""
	}
	text := textOf(v)
	return text == "" || text == "false" || text == "0"
}
