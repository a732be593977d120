package learn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// BenchmarkAdd reads and learns results of four forms, each at two sizes. The MB/s should not fall with the size.
func BenchmarkAdd(b *testing.B) {
	forms := map[string]func(i int) string{
		"records": func(i int) string {
			return fmt.Sprintf(`{"id":%d,"title":"Issue %d","user":{"id":%d,"login":"u%d"},"labels":[{"name":"bug","color":"f00"}]}`, i, i, i, i)
		},
		"ids as keys": func(i int) string { return fmt.Sprintf(`{"user-%d":{"name":"Someone %d","score":%d}}`, i, i, i) },
		"ever new keys": func(i int) string {
			return fmt.Sprintf(`{"id":1,"name_%s":{"id":1,"text":"a"}}`, strings.Map(func(r rune) rune { return rune("aeiouylmnr"[r-'0']) }, fmt.Sprint(i)))
		},
		"numbers": func(i int) string { return fmt.Sprintf(`[%d.5,%d]`, i, i) },
	}
	for name, form := range forms {
		for _, megabytes := range []int{1, 10} {
			text := []byte("[" + form(0))
			for i := 1; len(text) < megabytes<<20; i++ {
				text = append(append(text, ','), form(i)...)
			}
			text = append(text, ']')
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					learnFrom(b, string(text)).Schema()
				}
			})
		}
	}
}

// BenchmarkWebhooks learns from real JSON: from one payload as a new process would, and from lists of them.
func BenchmarkWebhooks(b *testing.B) {
	for _, size := range []int{5_000, 1_000_000, 10_000_000} {
		b.Run(fmt.Sprintf("%dKB", size/1000), func(b *testing.B) {
			text := string(testkit.WebhookList(b, size))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				learnFrom(b, text).Schema()
			}
		})
	}
}
