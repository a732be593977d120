package calls

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
)

// Workload is arguments for many tools, by slug, which are called in rotation.
type Workload struct {
	Name      string
	Arguments map[string]string
	OursOnly  bool // only for OurCall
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
	OurDecode  = "our decode"
	OgenDecode = "ogen decode"
	SDKDecode  = "sdk decode"
	OurEncode  = "our encode"
	OgenEncode = "ogen encode"
	OurCall    = "our call"
	SDKCall    = "sdk call"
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
		for _, contender := range []string{OurDecode, OgenDecode, SDKDecode, OurEncode, OgenEncode, OurCall, SDKCall} {
			if w.OursOnly && contender != OurCall || !strings.Contains(contender+"/"+w.Name, *only) {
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

// players are our executor, and the SDK's server from just behind its transport.
type players struct {
	executor *executor.Executor
	receive  mcp.MethodHandler
	session  *mcp.ServerSession
}

func newPlayers(cases []Case) *players {
	p, server := new(players), mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	var handlers []local.Handler
	var hooks []executor.Option
	for _, c := range cases {
		handlers, hooks = append(handlers, c.handler), append(hooks, c.hooks)
		c.addToSDK(server)
	}
	p.executor = executor.New(local.New(handlers...), hooks...)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		p.receive = next
		return next
	})
	transport, _ := mcp.NewInMemoryTransports()
	var err error
	p.session, err = server.Connect(context.Background(), transport, nil)
	must(err)
	return p
}

func (p *players) operation(contender string, c Case, args []byte) func() error {
	ctx := context.Background()
	switch contender {
	case OurDecode:
		return func() error { _, err := c.tool.Decode(args); return err }
	case OgenDecode:
		return func() error { _, err := c.ogenDecode(args); return err }
	case OurEncode:
		in, err := c.tool.Decode(args)
		must(err)
		return func() error { _, err := c.tool.Encode(in); return err }
	case OgenEncode:
		in, err := c.ogenDecode(args)
		must(err)
		return func() error { _, err := ogenEncode(in); return err }
	case OurCall:
		return func() error {
			result, err := p.executor.Dispatch(ctx, c.tool, args)
			if err == nil && result.Text() == "" {
				err = fmt.Errorf("%s gave no text", c.tool.Slug())
			}
			return err
		}
	}
	name := strings.TrimPrefix(contender, "sdk ") + "_" + c.tool.Slug()
	request := &mcp.CallToolRequest{Session: p.session, Params: &mcp.CallToolParamsRaw{Name: name, Arguments: args}}
	return func() error {
		result, err := p.receive(ctx, "tools/call", request)
		if err != nil {
			return err
		}
		return result.(*mcp.CallToolResult).GetError()
	}
}
