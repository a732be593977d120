package agent

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/toolbind/toolbind/executor/provider"
)

// Role says whose a [Message] is.
type Role string

// The roles.
const (
	UserRole      Role = "user"
	AssistantRole Role = "assistant"
	ToolRole      Role = "tool"
)

// Message is one turn of a conversation. encoding/json stores it without loss.
type Message struct {
	Role Role `json:"role"`
	// Blocks is for the user and the assistant, and Results for tools.
	Blocks  []Block           `json:"blocks,omitzero"`
	Results []provider.Result `json:"results,omitzero"`
	// Offered is set in the message that [Request.Offer] adds. It has the user's role, and is not for the user to see.
	Offered []provider.LoadedTool `json:"offered,omitzero"`
	// Echo is what the vendor needs back of the turn as a whole, such as the id of a container.
	Echo json.RawMessage `json:"echo,omitzero"`
}

// Block is a text, a call, a user's file, or something that only its vendor reads.
type Block struct {
	Text string         `json:"text,omitzero"`
	Call *provider.Call `json:"call,omitzero"`
	File *File          `json:"file,omitzero"`
	// Echo is what the vendor needs back, such as a thinking block or a thought signature. Leave it as it is.
	Echo json.RawMessage `json:"echo,omitzero"`
	// Media says that Echo holds something that the model made for the user, such as an image.
	Media bool `json:"media,omitzero"`
}

// saysSomething is false for what vendors refuse as the whole of a message.
func (b Block) saysSomething() bool {
	return b.Call != nil || b.Media || strings.TrimSpace(b.Text) != ""
}

// File is an image or a document in a user's message.
type File struct {
	Name string `json:"name,omitzero"`
	// MediaType is needed only where neither the bytes nor the name tell it.
	MediaType string `json:"mediaType,omitzero"`
	Data      []byte `json:"data"`
}

// ErrFile says that a model does not take a file of the conversation. Nothing was sent.
var ErrFile = errors.New("the model cannot be sent a file")

// User makes a user's message. The files come before the text, as vendors advise.
func User(text string, files ...File) Message {
	blocks := provider.Map(files, func(file File) Block { return Block{File: &file} })
	if text != "" || blocks == nil {
		blocks = append(blocks, Block{Text: text})
	}
	return Message{Role: UserRole, Blocks: blocks}
}

// Text joins the message's texts.
func (m Message) Text() string {
	return strings.Join(provider.Map(m.Blocks, func(b Block) string { return b.Text }), "")
}

// Calls gives the message's tool calls.
func (m Message) Calls() []provider.Call {
	var calls []provider.Call
	for _, b := range m.Blocks {
		if b.Call != nil {
			calls = append(calls, *b.Call)
		}
	}
	return calls
}
