package calls

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"time"
)

// Workload is arguments or results for many tools, by slug, which are called in rotation.
type Workload struct {
	Name               string
	Arguments, Results map[string]string
	OursOnly           bool // only for OurChangedCall
}

// String gives the name and the size.
func (w Workload) String() string {
	total, count := 0, len(w.Arguments)+len(w.Results)
	for _, texts := range []map[string]string{w.Arguments, w.Results} {
		for _, text := range texts {
			total += len(text)
		}
	}
	return fmt.Sprintf("%s: %d tools, %d bytes on average", w.Name, count, total/max(count, 1))
}

func (w Workload) contenders() []string {
	switch {
	case w.Results != nil:
		return []string{OurResult, StandardResult}
	case w.OursOnly:
		return []string{OurChangedCall}
	}
	return []string{OurDecode, OgenDecode, SDKDecode, OurEncode, OgenEncode, OurCall, OurChangedCall, SDKCall, Tokenizer}
}

// The contenders.
const (
	OurDecode      = "our decode"
	OgenDecode     = "ogen decode"
	SDKDecode      = "sdk decode"
	OurEncode      = "our encode"
	OgenEncode     = "ogen encode"
	OurCall        = "our call"
	OurChangedCall = "our changed call"
	SDKCall        = "sdk call"
	OurResult      = "our result"
	StandardResult = "encoding/json result"
	Tokenizer      = "tokenizer" // jx reading every token and keeping nothing: the floor under OurDecode
)

// Cost is the time and the allocation of one operation, round by round.
type Cost struct{ Seconds, Megabytes []float64 }

// Results are costs by contender and then by workload.
type Results map[string]map[string]Cost

// Main reads workloads.json, and prints Results as JSON.
func Main(cases []Case, resultCases []ResultCase) {
	rounds := flag.Int("rounds", 7, "")
	only := flag.String("only", "", "run only what matches this `pattern`, such as 'our decode/small'")
	duration := flag.Duration("time", 400*time.Millisecond, "how long each contender runs in a round")
	profile := flag.String("cpuprofile", "", "")
	flag.Parse()
	var workloads []Workload
	text, err := os.ReadFile("workloads.json")
	must(err)
	must(json.Unmarshal(text, &workloads))

	type entry struct {
		contender, workload string
		operations          []func() error
	}
	var entries []entry
	p := newPlayers(cases)
	for _, w := range workloads {
		for _, contender := range w.contenders() {
			if !regexp.MustCompile(*only).MatchString(contender + "/" + w.Name) {
				continue
			}
			e := entry{contender: contender, workload: w.Name}
			for _, c := range cases {
				if args := w.Arguments[c.tool.Slug()]; args != "" {
					e.operations = append(e.operations, p.operation(contender, c, []byte(args)))
				}
			}
			for _, c := range resultCases {
				if data := w.Results[c.slug]; data != "" {
					e.operations = append(e.operations, c.operation(contender, []byte(data)))
				}
			}
			entries = append(entries, e)
		}
	}
	if *profile != "" {
		f, err := os.Create(*profile)
		must(err)
		must(pprof.StartCPUProfile(f))
		defer pprof.StopCPUProfile()
	}
	results := Results{}
	for range *rounds {
		for _, e := range entries {
			if results[e.contender] == nil {
				results[e.contender] = map[string]Cost{}
			}
			cost := results[e.contender][e.workload]
			seconds, megabytes := measure(e.operations, *duration)
			results[e.contender][e.workload] = Cost{append(cost.Seconds, seconds), append(cost.Megabytes, megabytes)}
		}
	}
	must(json.NewEncoder(os.Stdout).Encode(results))
}

func measure(operations []func() error, duration time.Duration) (seconds, megabytes float64) {
	rotate := func() {
		for _, operation := range operations {
			must(operation())
		}
	}
	rotate()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	count, start := 0.0, time.Now()
	for ; time.Since(start) < duration; count += float64(len(operations)) {
		rotate()
	}
	seconds = time.Since(start).Seconds() / count
	runtime.ReadMemStats(&after)
	return seconds, float64(after.TotalAlloc-before.TotalAlloc) / 1e6 / count
}
