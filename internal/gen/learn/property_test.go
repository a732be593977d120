package learn_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/validator"
	"github.com/toolbind/toolbind/internal/gen/learn"
	"github.com/toolbind/toolbind/internal/gen/learned"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

const seeds = 400

func schemaOf(t *testing.T, l *learn.Learner, results ...*jsontree.Value) string {
	for _, result := range results {
		require.NoError(t, l.Add(result.JSON(), nil))
	}
	return string(learned.Format(l.Schema()))
}

func resume(t *testing.T, schema string) *learn.Learner {
	l, err := learn.Resume(parse(t, schema))
	require.NoError(t, err, schema)
	return l
}

func eachSeed(t *testing.T, test func(r *rand.Rand, results []*jsontree.Value)) {
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 14))
		test(r, testkit.Results(r))
		require.False(t, t.Failed(), "seed %d", seed)
	}
}

// The judge is an independent validator. Since each result also fits every later schema, no step has narrowed one.
func TestEveryResultFitsWhatWasLearnedFromIt(t *testing.T) {
	eachSeed(t, func(_ *rand.Rand, results []*jsontree.Value) {
		l := new(learn.Learner)
		for i, result := range results {
			schema := schemaOf(t, l, result)
			_, warnings := drafts.Load(parse(t, schema), validator.Runs)
			assert.Empty(t, warnings)
			check, err := validator.Compile([]byte(schema), true)
			require.NoError(t, err)
			plain := l.PlainSchema().String()
			assert.NotContains(t, strings.ReplaceAll(plain, learned.Large, ""), `"x-`)
			checkPlain, err := validator.Compile([]byte(plain), true)
			require.NoError(t, err)
			for _, earlier := range results[:i+1] {
				assert.Empty(t, checkPlain(earlier.JSON()), "%s\n%s", earlier, plain)
				assert.Empty(t, check(earlier.JSON()), "%s\n%s", earlier, schema)
			}
		}
	})
}

func shuffled(r *rand.Rand, v *jsontree.Value) *jsontree.Value {
	v = v.Clone()
	for _, inner := range v.Walk() {
		r.Shuffle(len(inner.Items), func(i, j int) { inner.Items[i], inner.Items[j] = inner.Items[j], inner.Items[i] })
		r.Shuffle(len(inner.Members), func(i, j int) { inner.Members[i], inner.Members[j] = inner.Members[j], inner.Members[i] })
	}
	return v
}

func TestOrderAndRepetitionChangeNothing(t *testing.T) {
	eachSeed(t, func(r *rand.Rand, results []*jsontree.Value) {
		again := shuffled(r, jsontree.NewArray(append(results[:len(results):len(results)], results[0])...))
		assert.Equal(t, schemaOf(t, new(learn.Learner), results...), schemaOf(t, new(learn.Learner), again.Items...))
	})
}

func TestLearningInSeveralRunsGivesWhatOneRunDoes(t *testing.T) {
	eachSeed(t, func(r *rand.Rand, results []*jsontree.Value) {
		schema := "{}"
		for _, i := range r.Perm(len(results)) {
			l := resume(t, schema)
			next := schemaOf(t, l, results[i])
			old := resume(t, schema)
			assert.Equal(t, next != schemaOf(t, old), l.Changes(old) != nil, "every change is told, and nothing else\n%s\n%s", schema, next)
			schema = next
		}
		assert.Equal(t, schemaOf(t, new(learn.Learner), results...), schema)
	})
}

func TestNoPlantedValueIsInTheSchema(t *testing.T) {
	planted := 0
	eachSeed(t, func(_ *rand.Rand, results []*jsontree.Value) {
		planted += strings.Count(jsontree.NewArray(results...).String(), testkit.Planted)
		assert.NotContains(t, schemaOf(t, new(learn.Learner), results...), testkit.Planted)
	})
	assert.Greater(t, planted, seeds)
}

func FuzzResume(f *testing.F) {
	f.Add(learnFrom(f, `{"a":{"id":1,"b":[null]},"c":{"id":2,"b":[]},"2026-01-02":1}`).Schema().JSON(), []byte(`{"a":[1]}`))
	f.Add([]byte(`{"anyOf":[{"$ref":"#/$defs/a"},{"type":"object"}],"$defs":{"a":{"type":"object","x-keys":"data"}}}`), []byte(`{}`))
	f.Fuzz(func(t *testing.T, schemaText, resultText []byte) {
		schema, _ := jsontree.Parse(schemaText)
		result, _ := jsontree.Parse(resultText)
		l, err := learn.Resume(schema)
		if err != nil || result == nil || l.Add(result.JSON(), nil) != nil {
			return
		}
		written := schemaOf(t, l)
		assert.Equal(t, written, schemaOf(t, resume(t, written), result))
	})
}
