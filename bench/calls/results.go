package calls

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/toolbind/toolbind/executor"
)

// Ticket is a record such as an issue tracker gives: many short fields, some nulls, nested objects and a text.
// encoding/json decodes into it, and toolbind into the struct that it generates from its schema.
type Ticket struct {
	ID        int64    `json:"id"`
	Key       string   `json:"key"`
	URL       string   `json:"url"`
	Title     string   `json:"title"`
	Body      *string  `json:"body,omitempty"`
	State     string   `json:"state" jsonschema:"enum=open,enum=closed"`
	Locked    bool     `json:"locked"`
	Comments  int64    `json:"comments"`
	Estimate  *float64 `json:"estimate" jsonschema:"nullable"`
	CreatedAt string   `json:"created_at"`
	UpdatedAt *string  `json:"updated_at,omitempty"`
	ClosedAt  *string  `json:"closed_at" jsonschema:"nullable"`
	Author    Person   `json:"author"`
	Assignee  *Person  `json:"assignee" jsonschema:"nullable"`
	Watchers  []Person `json:"watchers"`
	Labels    []Label  `json:"labels"`
	Paths     []string `json:"paths,omitempty"`
}

// Person is an account.
type Person struct {
	ID     int64   `json:"id"`
	Login  string  `json:"login"`
	Name   *string `json:"name,omitempty"`
	Email  *string `json:"email" jsonschema:"nullable"`
	Avatar string  `json:"avatar_url"`
	Admin  *bool   `json:"admin,omitempty"`
}

// Label is a ticket's label.
type Label struct {
	ID          int64   `json:"id"`
	Name        string  `json:"name"`
	Color       string  `json:"color"`
	Description *string `json:"description" jsonschema:"nullable"`
}

// Page is a list of tickets.
type Page struct {
	Total   int64    `json:"total"`
	Tickets []Ticket `json:"tickets"`
}

// ResultCase is a tool whose results are timed.
type ResultCase struct {
	slug string
	// Each gives a pointer to what it has decoded.
	typedCall func(*executor.Executor) (any, error)
	standard  func([]byte) (any, error)
}

// NewResultCase takes a generated call, and the plain struct that encoding/json fills instead.
func NewResultCase[Plain, In, Out any](
	tool executor.Typed[In, Out], call func(context.Context, *executor.Executor, In, ...executor.Option) (*Out, error),
) ResultCase {
	return ResultCase{
		slug: tool.Tool.Slug(),
		typedCall: func(ex *executor.Executor) (any, error) {
			var noArguments In
			return call(context.Background(), ex, noArguments)
		},
		standard: func(data []byte) (any, error) {
			plain := new(Plain)
			return plain, json.Unmarshal(data, plain)
		},
	}
}

// operation gives the whole typed call, from a backend's bytes, or json.Unmarshal alone.
func (c ResultCase) operation(contender string, data []byte) func() error {
	ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.NewResult(data), nil
	}))
	decode := func() (any, error) { return c.typedCall(ex) }
	if contender == StandardResult {
		decode = func() (any, error) { return c.standard(data) }
	}
	decoded, err := decode()
	must(err)
	must(holdsAll(decoded, data))
	return func() error { _, err := decode(); return err }
}

// holdsAll fails if a contender has skipped a part of its work.
func holdsAll(decoded any, data []byte) error {
	var got, want any
	text, err := json.Marshal(decoded)
	if err != nil || json.Unmarshal(text, &got) != nil || json.Unmarshal(data, &want) != nil || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%T does not hold the whole result", decoded)
	}
	return nil
}
