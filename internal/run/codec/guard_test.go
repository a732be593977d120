package codec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/drafts"
)

// The first reading decides whether the keys need a second. It must never spare a value that the second would refuse.
func TestNoKeyEscapesTheGuard(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	refused, passed := 0, 0
	for range 1500 {
		text := randomSchema(random, 4)
		n, err := drafts.Parse([]byte(text))
		require.NoError(t, err)
		c := New(n, Target{})
		for range 10 {
			data := []byte(randomValue(random, 3))
			if c.Check(data, Exact) != nil {
				continue
			}
			for _, mode := range []Mode{Guarded, Closed} {
				d := &decoder{mode: mode, work: math.MaxInt}
				d.jx.ResetBytes(data)
				require.NoError(t, d.guard([]*plan{c.root}, []*plan{c.root}))
				require.Equal(t, d.faults == nil, c.Check(data, mode) == nil, "%s\n%s", text, data)
				if d.faults == nil {
					passed++
				} else {
					refused++
				}
			}
		}
	}
	assert.Greater(t, min(refused, passed), 2000)
}

func randomSchema(random *rand.Rand, depth int) string {
	inner := func() string { return randomSchema(random, depth-1) }
	switch kind := random.IntN(9); {
	case depth == 0 || kind == 0:
		return []string{`{}`, `{"type":"object"}`, `{"type":"integer"}`}[random.IntN(3)]
	case kind == 1:
		return fmt.Sprintf(`{"items":%s}`, inner())
	case kind == 2:
		return fmt.Sprintf(`{"properties":{"id":%s},"anyOf":[%s,%s]}`, inner(), inner(), inner())
	case kind < 6:
		return fmt.Sprintf(`{%q:[%s,%s]}`, []string{"anyOf", "oneOf", "allOf"}[kind-3], inner(), inner())
	}
	more := []string{``, `,"additionalProperties":false`, `,"required":["id"]`}[random.IntN(3)]
	return fmt.Sprintf(`{"properties":{"id":%s,%q:%s}%s}`, inner(), []string{"name", "user_id"}[random.IntN(2)], inner(), more)
}

func randomValue(random *rand.Rand, depth int) string {
	switch kind := random.IntN(6); {
	case depth == 0 || kind == 0:
		return "1"
	case kind == 1:
		return "[" + randomValue(random, depth-1) + "]"
	}
	var members []string
	for i, key := range []string{"id", "name", "user_id", "userId", "ID", "other"} {
		if random.IntN(1+i*i) == 0 {
			members = append(members, fmt.Sprintf("%q:%s", key, randomValue(random, depth-1)))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
