package main

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "-serve") {
		main()
		return
	}
	*size = 20_000
	os.Exit(m.Run())
}

func TestEveryContenderAnswersEveryCall(t *testing.T) {
	for _, over := range []transport{overStdio, overHTTP} {
		for _, work := range workloads() {
			for _, contender := range contenders {
				for revision, open := range map[string]opener{withHandshake: callServer, withoutHandshake: callServer, "": callAsClient} {
					r := row{over, work, 1, revision}
					s, err := open(contender, r)
					require.NoError(t, err, "%s, %s", contender, r)
					assert.NoError(t, s.call(), "%s, %s", contender, r)
					assert.NoError(t, s.call(), "%s, %s", contender, r)
					s.close()
				}
			}
		}
	}
}

func TestAWrongAnswerIsNoticedAfterARightOne(t *testing.T) {
	work := workloads()[0]
	c := &plainClient{row: row{work: work}}
	require.NoError(t, c.check([]byte(`{"id":1,"result":`+string(resultOf(work))+`}`)))
	work.result = func() any { return receipt{1} }
	assert.Error(t, c.check([]byte(`{"id":2,"result":`+string(resultOf(work))+`}`)))
}

func TestWrongArgumentsAreNoticedAfterRightOnes(t *testing.T) {
	s := &answers{results: map[string]func() []byte{"read_text": func() []byte { return nil }}}
	_, _, err := s.answer([]byte(`{"id":1,"method":"tools/call","params":{"name":"read_text","arguments":{"path":"notes/today.md"}}}`))
	require.NoError(t, err)
	_, _, err = s.answer([]byte(`{"id":2,"method":"tools/call","params":{"name":"read_text","arguments":{"path":"notes"}}}`))
	assert.Error(t, err)
}

func TestALossIsWordedAsOne(t *testing.T) {
	assert.Equal(t, "2.00x as fast", verdict(2, 1))
	assert.Equal(t, "behind: the peer is 2.00x as fast", verdict(1, 2))
}
