package custom

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/examples/providers/acme"
	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	acmetools "github.com/toolbind/toolbind/examples/providers/tools/provider/acme"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/provider/providertest"
)

func readTool(t acme.Tool) providertest.Sent {
	return providertest.Sent{Name: t.ID, Description: t.Description, Schema: t.Schema}
}

func TestNonAgentic(t *testing.T) {
	err := providertest.NonAgentic(t.Context(), Provider{}, providertest.SDK[acme.Tool, acme.ToolCall, acme.ToolReply]{
		ReadTool:   readTool,
		NewCall:    func(id, name, args string) acme.ToolCall { return acme.ToolCall{ID: id, Tool: name, Arguments: args} },
		ReadResult: func(r acme.ToolReply) providertest.Answer { return providertest.Answer{ID: r.CallID, Text: r.Text} },
	})
	assert.NoError(t, err)
}

func TestAgentic(t *testing.T) {
	assert.NoError(t, providertest.Agentic(t.Context(), acmetools.Provider{}, providertest.Framework[acme.AgentTool]{
		ReadTool: func(t acme.AgentTool) providertest.Sent { return readTool(t.Tool) },
		Run: func(ctx context.Context, t acme.AgentTool, args string) (providertest.Answer, error) {
			text, err := t.Run(ctx, args)
			return providertest.Answer{Text: text}, err
		},
	}))
}

func TestEachKindIsShort(t *testing.T) {
	for _, name := range []string{"provider.go", "../tools/provider/acme/adapter.go"} {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Less(t, bytes.Count(text, []byte("\n")), 40, name)
	}
}

func Example() {
	ctx, ex := context.Background(), desk.New()
	calls := []acme.ToolCall{{ID: "1", Tool: "lend_book", Arguments: `{"id": 0, "member": "m1"}`}, {ID: "2", Tool: "send_reminders"}}

	tools, err := provider.New(Provider{}, ex, library.Tools())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(tools.Tools()), "definitions to send")

	replies, err := tools.ExecuteAll(ctx, provider.Batch[acme.ToolCall]{Calls: calls})
	if err != nil {
		log.Fatal(err)
	}
	for _, reply := range replies {
		fmt.Println(reply.CallID, reply.Text)
	}
	// Output:
	// 4 definitions to send
	// 1 Error: that book is lent already
	// 2 reminded everyone
}
