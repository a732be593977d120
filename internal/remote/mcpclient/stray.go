package mcpclient

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// stray is a response that matches no request: its id is null or wrong, or it cannot be read.
type stray struct {
	description string
	refusal     *jsonrpc.Error // or nil
	// suspects are the requests that it may have been meant for: those that waited when it came, and still do.
	suspects []jsonrpc.ID
}

func newStray(response *jsonrpc.Response) stray {
	if refusal, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		return stray{description: describeError(refusal) + " (without the id of any request)", refusal: refusal}
	}
	if response.Error != nil {
		return stray{description: response.Error.Error()}
	}
	return stray{description: wrongID(response.ID)}
}

func wrongID(id jsonrpc.ID) string {
	if !id.IsValid() {
		return "a result without an id"
	}
	return fmt.Sprintf("a result with the id %v, which is not the request's", id.Raw())
}

func (s stray) hasCode(codes ...int64) bool {
	return s.refusal != nil && slices.Contains(codes, s.refusal.Code)
}

// namesNotification reports whether the server says that it is answering a notification.
func (s stray) namesNotification() bool {
	return strings.Contains(s.description, "notifications/")
}

// mayRefuseNotification reports whether it is what a server says to a notification that it does not know.
func (s stray) mayRefuseNotification() bool {
	return s.hasCode(jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidRequest)
}

// isAcknowledgement reports whether a response is the empty result with which some servers answer a notification.
func isAcknowledgement(response *jsonrpc.Response) bool {
	if response.ID.IsValid() || response.Error != nil {
		return false
	}
	withoutSpace := bytes.Join(bytes.Fields(response.Result), nil)
	return response.Result == nil || string(withoutSpace) == "{}"
}

// faultOf gives the error of a request that one of the strays was meant for.
func faultOf(causes []stray) error {
	var descriptions []string
	for _, cause := range causes {
		descriptions = append(descriptions, cause.description)
	}
	return errors.New("it sent " + strings.Join(slices.Compact(descriptions), "; and "))
}
