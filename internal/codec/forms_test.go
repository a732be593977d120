package codec_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/codec"
	"github.com/toolbind/toolbind/internal/codec/internal/shapes/every"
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

func TestEntriesThatFitAreKeptBesideThoseThatDoNot(t *testing.T) {
	const result = `{"id":1,"words":["a",null,"b"],"scores":{"x":1,"y":"?"}}`
	var out every.ShapeOutput
	require.NoError(t, json.Unmarshal([]byte(result), &out))
	assert.Equal(t, []string{"a", "b"}, out.Words)
	assert.Equal(t, map[string]float64{"x": 1}, out.Scores)
	text := func(data []byte, err error) string {
		require.NoError(t, err)
		return string(data)
	}
	assert.Equal(t, result, text(json.Marshal(out)))
	seen, withheld, err := codec.MarshalFields(&out)
	assert.Equal(t, `{"id":1,"words":["a","b"],"scores":{"x":1}}`, text(seen, err))
	assert.True(t, withheld)
	out.Words[0] = "c"
	assert.Equal(t, `{"id":1,"words":["c","b"],"scores":{"x":1,"y":"?"}}`, text(json.Marshal(out)))
}
