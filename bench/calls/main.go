package calls

import (
	"encoding/json"
	"flag"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"
)

// Workload is arguments for many tools, by slug, which are called in rotation.
type Workload struct {
	Name      string
	Arguments map[string]string
	OursOnly  bool // only for OurChangedCall
}

// AverageSize gives the mean size of the arguments in bytes.
func (w Workload) AverageSize() int {
	total := 0
	for _, args := range w.Arguments {
		total += len(args)
	}
	return total / max(len(w.Arguments), 1)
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
	Tokenizer      = "tokenizer" // jx reading every token and keeping nothing: the floor under OurDecode
)

// Cost is the time and the allocation of one operation, round by round.
type Cost struct{ Seconds, Megabytes []float64 }

// Results are costs by contender and then by workload.
type Results map[string]map[string]Cost

// Main reads workloads.json, and prints Results as JSON.
func Main(cases ...Case) {
	rounds := flag.Int("rounds", 7, "")
	only := flag.String("only", "", "run only what has this in its name, as in `our decode/small`")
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
		for _, contender := range []string{OurDecode, OgenDecode, SDKDecode, OurEncode, OgenEncode, OurCall, OurChangedCall, SDKCall, Tokenizer} {
			if w.OursOnly && contender != OurChangedCall || !strings.Contains(contender+"/"+w.Name, *only) {
				continue
			}
			e := entry{contender: contender, workload: w.Name}
			for _, c := range cases {
				if args := w.Arguments[c.tool.Slug()]; args != "" {
					e.operations = append(e.operations, p.operation(contender, c, []byte(args)))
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
			seconds, megabytes := measure(e.operations)
			results[e.contender][e.workload] = Cost{append(cost.Seconds, seconds), append(cost.Megabytes, megabytes)}
		}
	}
	must(json.NewEncoder(os.Stdout).Encode(results))
}

func measure(operations []func() error) (seconds, megabytes float64) {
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
	for ; time.Since(start) < 400*time.Millisecond; count += float64(len(operations)) {
		rotate()
	}
	seconds = time.Since(start).Seconds() / count
	runtime.ReadMemStats(&after)
	return seconds, float64(after.TotalAlloc-before.TotalAlloc) / 1e6 / count
}
