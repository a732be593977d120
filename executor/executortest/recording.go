package executortest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/atomicfile"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

const recordingVersion = 1

// recording is the form of the file.
type recording struct {
	Version int     `json:"version"`
	Calls   []entry `json:"calls"`
}

type entry struct {
	request
	Result *result  `json:"result,omitzero"`
	Error  *failure `json:"error,omitzero"`
}

type request struct {
	Toolkit   string          `json:"toolkit"`
	Tool      string          `json:"tool"`
	User      string          `json:"user,omitzero"`
	Arguments json.RawMessage `json:"arguments"`
}

type result struct {
	JSON   json.RawMessage `json:"json,omitzero"`
	Parts  []executor.Part `json:"parts,omitzero"`
	Failed bool            `json:"failed,omitzero"`
	LogID  string          `json:"logId,omitzero"`
}

type failure struct {
	Code      executor.Code `json:"code"`
	Ran       executor.Ran  `json:"ran,omitzero"`
	Message   string        `json:"message"`
	Status    int           `json:"status,omitzero"`
	RequestID string        `json:"requestId,omitzero"`
	LogID     string        `json:"logId,omitzero"`
}

func requestOf(call *executor.Call) request {
	return request{call.Tool().Toolkit(), call.Tool().Slug(), call.User, call.Arguments()}
}

// key is the same for requests that differ only in key order or spacing.
func (r request) key() string {
	args := string(r.Arguments)
	if tree, err := transport.Tree(r.Arguments); err == nil {
		args = tree.Canonical()
	}
	return fmt.Sprintf("%q %q %q %s", r.Toolkit, r.Tool, r.User, args)
}

func (e entry) outcome() (*executor.Result, error) {
	r := e.Result.restore()
	if f := e.Error; f != nil {
		return nil, &executor.Error{Code: f.Code, Ran: f.Ran, Message: f.Message, Status: f.Status, RequestID: f.RequestID, LogID: f.LogID, Result: r}
	}
	return r, nil
}

// restore gives nil for nil.
func (r *result) restore() *executor.Result {
	if r == nil {
		return nil
	}
	var data bytes.Buffer
	_ = json.Compact(&data, r.JSON) // it was read as JSON, or there is none
	restored := executor.NewResult(data.Bytes(), r.Parts...)
	restored.LogID = r.LogID
	if r.Failed {
		return restored.AsFailure()
	}
	return restored
}

func readRecording(name string) ([]entry, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var syntax diag.List
	_, spans := source.SplitValues(name, data, &syntax)
	values := slices.Collect(spans)
	if len(syntax) > 0 {
		return nil, fmt.Errorf("%s: this is not a recording: %s", syntax[0].Position, syntax[0].Advice())
	}
	if len(values) != 1 {
		return nil, fmt.Errorf("%s is not a recording: it holds %d JSON values", name, len(values))
	}
	var r recording
	err = json.Unmarshal(values[0].Text, &r)
	switch {
	case r.Version > recordingVersion:
		return nil, fmt.Errorf("%s is of version %d, and this toolbind reads version %d; upgrade it, or record again", name, r.Version, recordingVersion)
	case err == nil && r.Version < 1:
		err = errors.New("it has no version")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a recording: %w", name, err)
	}
	return r.Calls, nil
}

func writeRecording(name string, calls []entry) error {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(recording{recordingVersion, append([]entry{}, calls...)}); err != nil {
		return err
	}
	return atomicfile.Write(name, text.Bytes())
}
