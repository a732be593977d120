package codec_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/testing/shapes/shapes/every"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// In every Go form, a result with misfits is written back as it came, and a typed hook passes on none of them and makes up nothing.
func TestMisfitsAreKeptAndWithheld(t *testing.T) {
	n, err := schema.Read([]byte(every.ShapeTool.Tool.Spec.OutputSchema))
	require.NoError(t, err)
	random, faulty := rand.New(rand.NewPCG(5, 6)), 0
	misfits := []string{`null`, `"secret"`, `["secret"]`, `"5"`, `5`, `0`, `0.5`, `"true"`, `[]`, `{}`}
	sample := testkit.Sample(n, testkit.AllFields)
	sample.Get("self").Delete("self")
	for range 3000 {
		sent := sample.Clone()
		var values []*jsontree.Value
		for _, v := range sent.Walk() {
			values = append(values, v)
		}
		for range 1 + random.IntN(4) {
			misfit, _ := jsontree.Parse([]byte(misfits[random.IntN(len(misfits))]))
			*values[random.IntN(len(values))] = *misfit
		}
		var out every.ShapeOutput
		faults := codec.DecodeOutput(sent.JSON(), &out)
		again, err := json.Marshal(out)
		require.NoError(t, err)
		require.JSONEq(t, sent.String(), string(again))

		edit, err := codec.EditOutput(&out, 0, func() error { return nil })
		require.NoError(t, err)
		shown, err := jsontree.Parse(edit.JSON)
		require.NoError(t, err)
		for path, v := range shown.Walk() {
			original := at(sent, path)
			if v.Kind == jsontree.Array {
				require.Len(t, v.Items, len(original.Elements()), "%s of %s", path, sent)
			} else if v.Kind != jsontree.Null && v.Kind != jsontree.Object {
				require.NotNil(t, original, "%s of %s", path, sent)
				require.Equal(t, original.Text, v.Text, "%s of %s", path, sent)
			}
		}
		for _, f := range faults {
			if v := at(shown, f.Path); len(f.Path) > 0 && v != nil {
				require.Equal(t, jsontree.Null, v.Kind, "%s of %s", f, sent)
			}
		}
		faulty += min(len(faults), 1)
	}
	assert.InDelta(t, 2000, faulty, 800)
}

func at(v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	for _, step := range path {
		if step.IsIndex {
			step.Key = strconv.Itoa(step.Index)
		}
		v = v.Child(step.Key)
	}
	return v
}

func TestAChangedFieldReplacesWhatWasKept(t *testing.T) {
	var out every.ShapeOutput
	faults := codec.DecodeOutput([]byte(`{"name":null,"name":[],"words":["a",null,"b"],"scores":{"x":1,"y":"?"},"on":null}`), &out)
	assert.EqualError(t, faults, "name: must be a string, not an array; words[1]: must be a string, not null; scores.y: must be a number, not a string; id: is missing")
	out.ID, out.On, out.Words[0] = 7, new(true), "c"
	text, err := json.Marshal(out)
	require.NoError(t, err)
	assert.Equal(t, `{"id":7,"name":[],"on":true,"words":["c",null,"b"],"scores":{"x":1,"y":"?"}}`, string(text))
}

func TestAnEditWithholdsCopiesOfWhatItRemoved(t *testing.T) {
	var out every.ShapeOutput
	require.Nil(t, codec.DecodeOutput([]byte(`{"id":1,"name":"Ada L.","code":"ab1","a":"by Ada L.","b":{"ratio":2},"c":["ab1"],"d":"ab12","e":{"id":2}}`), &out))
	edit, err := codec.EditOutput(&out, 0, func() error { out.Name, out.Code = nil, nil; return nil })
	require.NoError(t, err)
	assert.Equal(t, `{"id":1,"d":"ab12","e":{"id":2}}`, string(edit.JSON))
	assert.True(t, edit.Withheld && edit.Repeats("see Ada L."))
}

func TestAResultOfAnyDepthIsWrittenAgain(t *testing.T) {
	text := `{"id":1,"deep":` + strings.Repeat(`[{"a":`, 500) + "1.50" + strings.Repeat("}]", 500) + "}"
	var out every.ShapeOutput
	require.NoError(t, out.UnmarshalJSON([]byte(text)))
	again, err := out.MarshalJSON()
	require.NoError(t, err)
	assert.Equal(t, text, string(again))
}
