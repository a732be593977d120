package gotool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/gotool"
	"github.com/toolbind/toolbind/executor/local"
)

type ForecastInput struct {
	City string `json:"city" jsonschema:"minLength=1" jsonschema_description:"The name of the city."`
	Days int    `json:"days,omitzero" jsonschema:"minimum=1,maximum=7"`
}

type Forecast struct {
	Summary string `json:"summary"`
}

var forecast = gotool.Must(
	gotool.Spec{Slug: "forecast", Toolkit: "weather", Description: "Tells the weather.", ReadOnly: true},
	func(_ context.Context, _ *executor.Call, in *ForecastInput) (*Forecast, error) {
		return &Forecast{Summary: "Rain in " + in.City}, nil
	},
)

func Example() {
	ctx := context.Background()
	ex := executor.New(local.New(forecast.Handler))

	out, err := executor.Run(ctx, ex, forecast.Typed, ForecastInput{City: "Bergen"})
	fmt.Println(out.Summary, err)

	_, err = ex.Dispatch(ctx, forecast.Tool, []byte(`{"city": "Bergen", "days": 30}`)) // as a model would
	fmt.Println(err)
	// Output:
	// Rain in Bergen <nil>
	// forecast: invalid arguments: days: must be at most 7
}

func mirror[T any](t *testing.T) (gotool.Tool[T, T], *executor.Executor) {
	tool, err := gotool.New(gotool.Spec{Slug: "mirror"}, func(_ context.Context, _ *executor.Call, in *T) (*T, error) { return in, nil })
	require.NoError(t, err)
	return tool, executor.New(local.New(tool.Handler))
}

// roundTrips holds the schema to encoding/json: whatever that writes for a value must be valid, as input and as output.
func roundTrips[T any](t *testing.T, values ...T) {
	t.Helper()
	tool, ex := mirror[T](t)
	for _, v := range values {
		var report executor.Report
		out, err := executor.Run(t.Context(), ex, tool.Typed, v, executor.Capture(&report))
		require.NoError(t, err, tool.Tool.Spec.InputSchema)
		assert.Equal(t, v, *out)
		assert.Empty(t, report.Mismatches)
	}
}

func refuses[T any](t *testing.T, cases map[string]string) {
	t.Helper()
	tool, ex := mirror[T](t)
	for args, says := range cases {
		_, err := ex.Dispatch(t.Context(), tool.Tool, []byte(args))
		e, ok := errors.AsType[*executor.Error](err)
		require.True(t, ok, args)
		assert.Equal(t, executor.InvalidArguments, e.Code)
		assert.Contains(t, e.Message, says)
	}
}

func TestTheSchemaIsPlain(t *testing.T) {
	assert.Equal(t, `{"type":"object","properties":{"city":{"type":"string","description":"The name of the city.","minLength":1},`+
		`"days":{"type":"integer","minimum":1,"maximum":7}},"required":["city"],"additionalProperties":false}`, forecast.Tool.Spec.InputSchema)
}

type Paging struct {
	Page uint8 `json:"page,omitzero"`
}

type tree struct {
	Name string
	Kids []*tree
	Next *tree `json:",omitempty"`
}

type box[T any] struct{ Item T }

func TestTheSchemaAgreesWithEncodingJSON(t *testing.T) {
	type everything struct {
		Paging
		Big    int64
		Quoted int64 `json:",string"`
		Maybe  *string
		Choice *string `jsonschema:"enum=a,enum=b"`
		List   []*int
		Table  map[string][]string
		ByID   map[int]string
		Bytes  []byte
		When   time.Time
		Addr   netip.Addr
		Raw    json.RawMessage `json:",omitempty"`
		Number json.Number     `json:",omitempty"`
		Skip   func()          `json:"-"`
	}
	roundTrips(t, everything{}, everything{
		Paging: Paging{3}, Big: 1<<53 + 1, Quoted: 7, Maybe: new(""), Choice: new("a"), List: []*int{nil, new(1)}, Table: map[string][]string{"a": nil},
		ByID: map[int]string{4: "x"}, Bytes: []byte{1}, When: time.Unix(1e9, 0).UTC(), Addr: netip.MustParseAddr("192.0.2.1"), Raw: []byte(`[1]`), Number: "1.50",
	})
	roundTrips(t, struct{}{})
	roundTrips(t, tree{}, tree{Kids: []*tree{nil, {Name: "a", Next: &tree{}}}})
	type twoBoxes struct {
		A box[int]
		B box[string]
		T *tree
	}
	roundTrips(t, twoBoxes{A: box[int]{1}, B: box[string]{"b"}})
}

func TestEmbeddedFieldsFollowEncodingJSON(t *testing.T) {
	type Base struct {
		ID   string `json:"id"`
		Note string
	}
	type Other struct{ Note int }
	type optional struct{ *Base }
	roundTrips(t, optional{}, optional{&Base{ID: "a"}})

	type shadowed struct {
		Number int `json:"id"`
		Base
	}
	roundTrips(t, shadowed{Number: 1})
	refuses[shadowed](t, map[string]string{`{"id":"a","Note":""}`: "id: must be an integer"})

	type tied struct {
		Base
		Other
	}
	roundTrips(t, tied{})
	refuses[tied](t, map[string]string{`{"id":"a","Note":1}`: "Note: is not a known key"})
}

type word struct{ text string }

func (w *word) UnmarshalText(text []byte) error {
	w.text = string(text)
	return nil
}

func TestKeysAndValuesWithTheirOwnSpelling(t *testing.T) {
	type spelt struct {
		Offsets map[int]*Paging
		Levels  map[slog.Level]int
		Quoted  *int `json:",string"`
	}
	roundTrips(t, spelt{}, spelt{map[int]*Paging{-1: nil, 2: {3}}, map[slog.Level]int{slog.LevelWarn: 1}, new(4)})

	tool := gotool.Must(gotool.Spec{Slug: "say"}, func(_ context.Context, _ *executor.Call, in *box[word]) (*executor.Result, error) {
		return executor.TextResult(in.Item.text), nil
	})
	result, err := executor.New(local.New(tool.Handler)).Dispatch(t.Context(), tool.Tool, []byte(`{"Item":"hello"}`))
	require.NoError(t, err)
	assert.Equal(t, "hello", result.Text())
}

func TestArgumentsAreHeldToTheTypes(t *testing.T) {
	refuses[Paging](t, map[string]string{`{"page":-1}`: "page: must be", `{"page":256}`: "255", `{"PAGE":1}`: "PAGE"})
	refuses[tree](t, map[string]string{`{"Name":"a","Kids":[{"Kids":[]}]}`: "Kids[0].Name: is required"})
	refuses[box[int32]](t, map[string]string{`{"Item":3000000000}`: "invalid arguments"})
	refuses[struct {
		Word string `jsonschema:"pattern=^(?!admin)"`
	}](t, map[string]string{`{"Word":"admin"}`: "Word"})
}

func TestHooksAndModifiersApply(t *testing.T) {
	ex := executor.New(local.New(forecast.Handler), executor.Bind("city", "Oslo"),
		executor.AfterTool(forecast.Typed, func(_ context.Context, _ *executor.Call, out *Forecast) error {
			out.Summary = strings.ToUpper(out.Summary)
			return nil
		}))
	result, err := ex.Dispatch(t.Context(), forecast.Tool, []byte(`{"days":"2"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"summary":"RAIN IN OSLO"}`, result.Text())
}

func newError[In any](slug string) error {
	_, err := gotool.New[In, executor.Result](gotool.Spec{Slug: slug}, nil)
	return err
}

func TestWhatCannotBeATool(t *testing.T) {
	assert.ErrorContains(t, newError[Paging](""), "slug is empty")
	assert.ErrorContains(t, newError[string]("a"), "must be a struct")
	assert.ErrorContains(t, newError[time.Time]("a"), "must be a struct")
	assert.ErrorContains(t, newError[box[chan int]]("a"), "unsupported type chan int")
	assert.ErrorContains(t, newError[box[*url.URL]]("a"), "use a string")
	type Loop struct{ *Loop }
	assert.ErrorContains(t, newError[Loop]("a"), "embeds itself")
	assert.ErrorContains(t, newError[struct {
		Paging Paging `json:",inline"`
	}]("a"), "field Paging is not supported")
	assert.ErrorContains(t, newError[struct {
		A string `jsonschema:"pattern=("`
	}]("a"), "pattern")
}

func BenchmarkDispatch(b *testing.B) {
	ex := executor.New(local.New(forecast.Handler))
	for _, size := range []int{6, 30_000} {
		args := []byte(`{"city":"` + strings.Repeat("a", size) + `","days":3}`)
		b.Run(fmt.Sprint(len(args), "B"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := ex.Dispatch(b.Context(), forecast.Tool, args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
