package executor

import "testing"

func TestFailureThatIsAListShowsNoneOfItsData(t *testing.T) {
	for text, want := range map[string]string{
		`["123-45-6789"]`:            "the tool failed",
		` ["123-45-6789", {"a": 1}]`: "the tool failed",
		`[404] no such user`:         "[404] no such user",
	} {
		var r Result
		r.SetText(text)
		if got := failureWords(&r); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
