package codec_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/testing/shapes/shapes/every"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func TestOptionalMarkIsSentWhereItIsNeeded(t *testing.T) {
	for want, in := range map[string]every.ShapeInput{
		`{"id":1,"unmarked":{}}`:               {ID: 1, Unmarked: &every.ShapeInputUnmarked{A: &every.ShapeInputUnmarkedA{}}},
		`{"id":1,"unmarked":{"is":"b","n":2}}`: {ID: 1, Unmarked: &every.ShapeInputUnmarked{B: &every.ShapeInputUnmarkedB{N: new(int64(2))}}},
		`{"id":1,"sole":{"is":"a"}}`:           {ID: 1, Sole: &every.ShapeInputSole{A: &every.ShapeInputSoleA{}}},
	} {
		got, err := every.ShapeTool.Tool.Encode(&in)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

// If Equal missed a change, or Clone shared memory, a hook's change would be lost.
func TestEveryChangeToACloneIsNoticed(t *testing.T) {
	n, err := drafts.Parse([]byte(every.ShapeTool.Tool.Spec.InputSchema))
	require.NoError(t, err)
	c := codec.New(n, codec.Target{Type: reflect.TypeFor[every.ShapeInput]()})
	args := testkit.Sample(n, testkit.AllFields)
	args.Delete("self")
	more, err := jsontree.Parse([]byte(`{"k":[{"m":"text"}]}`))
	require.NoError(t, err)
	for _, data := range []string{`{"id":1,"words":[]}`, args.String(), args.Add("more", more).String()} {
		original, err := c.Decode([]byte(data), codec.Exact)
		require.NoError(t, err)
		changes := 0
		for ; ; changes++ {
			clone, skip := c.Clone(original), changes
			require.True(t, c.Equal(original, clone))
			if !change(reflect.ValueOf(clone).Elem(), &skip) {
				break
			}
			require.False(t, c.Equal(original, clone), "change %d to %s", changes, data)
			updated := c.CloneInto(c.Clone(original), clone)
			require.Equal(t, clone, updated)
			for place := 0; change(reflect.ValueOf(c.Clone(clone)).Elem(), new(place)); place++ {
				from := c.Clone(clone)
				copied := c.CloneInto(c.Clone(original), from)
				change(reflect.ValueOf(from).Elem(), new(place))
				require.True(t, c.Equal(clone, copied), "change %d to the source reached its copy", place)
			}
		}
		assert.Greater(t, changes, 15)
	}
}

// change makes one change in v, after passing over skip places where it could have.
func change(v reflect.Value, skip *int) bool {
	if *skip--; v.CanSet() && *skip < 0 && v.Kind() != reflect.Struct {
		switch kind := v.Kind(); {
		case !v.IsZero():
			v.SetZero()
		case kind == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case kind == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		case kind == reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
		case kind == reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.ValueOf(1).Convert(v.Type()))
		}
		return true
	}
	changed := false
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return !v.IsNil() && change(v.Elem(), skip)
	case reflect.Struct:
		for _, f := range v.Fields() {
			changed = changed || change(f, skip)
		}
	case reflect.Slice:
		for i := range v.Len() {
			changed = changed || change(v.Index(i), skip)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			if *skip--; !changed && *skip < 0 {
				v.SetMapIndex(key, reflect.Value{})
				return true
			}
			changed = changed || change(v.MapIndex(key), skip)
		}
	}
	return changed
}

// A hook gets a copy of a value that is "same", and else a decoded one. So it never sees what is not sent.
func TestAValueThatComesBackOtherwiseIsNotTheSame(t *testing.T) {
	type input struct {
		Lists     [][]string         `json:"lists,omitzero"`
		Maps      []map[string]int64 `json:"maps,omitzero"`
		More      map[string]any     `json:"-" toolbind:"additional"`
		NonObject json.RawMessage    `json:"-" toolbind:"nonobject"`
	}
	n, err := drafts.Parse([]byte(`{}`))
	require.NoError(t, err)
	c := codec.New(n, codec.Target{Type: reflect.TypeFor[input]()})
	for _, in := range []input{
		{Lists: [][]string{{}}, Maps: []map[string]int64{{}}},
		{More: map[string]any{"a": []any{"b", true, nil, json.Number("1"), map[string]any{}}}},
		{More: map[string]any{"a": []any{1}}},
		{More: map[string]any{"a": []any(nil)}},
		{Lists: [][]string{}, NonObject: json.RawMessage(`1`)},
	} {
		data, same, err := c.Encode(&in)
		require.NoError(t, err)
		back, err := c.Decode(data, codec.Exact)
		require.NoError(t, err)
		assert.Equal(t, reflect.DeepEqual(&in, back), same, "%#v", in)
	}
}
