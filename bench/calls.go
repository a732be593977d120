package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/bench/calls"
	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/gen/naming"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

const inRotation = 120

// calls builds a program with each contender's types for the same tools, and runs it.
func (w *workspace) calls() ([]row, error) {
	var diags diag.List
	kits := toolkit.Load(&config.Config{Catalogs: []string{filepath.Join(w.dir, "github.json")}}, generator.Disk, &diags)
	if naming.Assign(kits, output.NewLock(), &diags); diags.HasErrors() {
		return nil, fmt.Errorf("%v", diags)
	}
	// ogen's output does not compile for a property named validate.
	tools := slices.DeleteFunc(kits[0].Tools, func(t *toolkit.Tool) bool { return t.Input.Property("validate") != nil })
	results, resultsErr := resultWorkloads()
	tracker, trackerErr := trackerCatalog()
	if err := errors.Join(resultsErr, trackerErr); err != nil {
		return nil, err
	}
	workloads := append(workloadsOf(tools), results...)

	var cases strings.Builder
	picked := map[int]bool{}
	for _, t := range tools {
		if slices.ContainsFunc(workloads, func(load calls.Workload) bool { return load.Arguments[t.Slug] != "" }) {
			i := slices.IndexFunc(w.tools, func(tool *jsontree.Value) bool { return slug(tool) == t.Slug })
			picked[i] = true
			fmt.Fprintf(&cases, "\t\tcalls.NewCase[ogen.%sIn, oapi.%[1]sIn](github.%sTool),\n", peerName(i), t.Name)
		}
	}
	data, err := json.Marshal(workloads)
	if err == nil {
		err = w.write(map[string]string{
			"picked.json": withoutFormats(openAPI(w.tools, func(i int) bool { return picked[i] })), "workloads.json": string(data),
			"callsmain/main.go": fmt.Sprintf(callsMain, cases.String()), "tracker.json": tracker,
		})
	}
	build := func() (usage, error) { return w.run("go", "build", "-mod=mod", "-o", "bin/", "./callsmain") }
	if err := errors.Join(err, once(w.toolbind("ours", "github.json"), w.toolbind("typed", "tracker.json"), w.oapi("picked.json"), w.ogen("ogen", "picked.json"), build)); err != nil {
		return nil, err
	}
	u, err := w.run("bin/callsmain", "-rounds", strconv.Itoa(w.rounds))
	var r calls.Results
	if err == nil {
		err = json.Unmarshal(u.Output, &r)
	}
	for _, load := range workloads {
		log.Println(load)
	}
	return callRows(r), err
}

// withoutFormats spares the peers the parsing of dates and URLs, which toolbind does not do by default.
func withoutFormats(document string) string {
	return regexp.MustCompile(`"format":"[^"]*"`).ReplaceAllString(document, `"x-format":""`)
}

const callsMain = `package main

import (
	"github.com/toolbind/toolbind/bench/calls"
	"work/oapi"
	"work/ogen"
	"work/ours/github"
	"work/typed/tracker"
)

func main() {
	calls.Main([]calls.Case{
%s	}, []calls.ResultCase{
		calls.NewResultCase[calls.Ticket](tracker.GetTicketTool, tracker.GetTicket),
		calls.NewResultCase[calls.Page](tracker.ListTicketsTool, tracker.ListTickets),
	})
}
`

func callRows(r calls.Results) []row {
	sizes := []string{small, nested, large}
	var rows []row
	add := func(what, ours, against, theirs string, overall, each target) {
		rows = append(rows, row{what, against, seconds, geometricMean(r, ours, sizes), geometricMean(r, theirs, sizes), overall})
		for _, size := range sizes {
			rows = append(rows, row{"· " + size, against, seconds, r[ours][size].Seconds, r[theirs][size].Seconds, each})
		}
	}
	add("Decode plus validation", calls.OurDecode, "ogen", calls.OgenDecode, atLeast(1.4), atLeast(1))
	rows = append(rows, row{"· the tokenizer alone", "ogen", seconds, geometricMean(r, calls.Tokenizer, sizes), geometricMean(r, calls.OgenDecode, sizes), target{}})
	add("Decode plus validation", calls.OurDecode, "MCP Go SDK", calls.SDKDecode, atLeast(10), target{})
	add("Validation plus encoding", calls.OurEncode, "ogen", calls.OgenEncode, atLeast(2), target{})
	add("A model's call with two hooks", calls.OurCall, "MCP Go SDK", calls.SDKCall, atLeast(10), target{})
	add("The same, if a hook changes the arguments", calls.OurChangedCall, "MCP Go SDK", calls.SDKCall, atLeast(10), target{})
	for _, size := range []string{smallResult, largeResult} {
		ours, theirs := r[calls.OurResult][size], r[calls.StandardResult][size]
		rows = append(rows, row{"A typed call with a result of " + size, "encoding/json", seconds, ours.Seconds, theirs.Seconds, atLeast(2)})
	}
	for _, pair := range [][2]string{{tenfoldText, large}, {tenfoldList, longList}} {
		ten, one := r[calls.OurChangedCall][pair[0]], r[calls.OurChangedCall][pair[1]]
		rows = append(rows,
			row{"A call with " + pair[0] + ", time", pair[1], seconds, ten.Seconds, one.Seconds, atMost(12)},
			row{"A call with " + pair[0] + ", allocated", pair[1], megabytes, ten.Megabytes, one.Megabytes, atMost(12)})
	}
	return rows
}

func geometricMean(r calls.Results, contender string, workloads []string) []float64 {
	means := make([]float64, len(r[contender][workloads[0]].Seconds))
	for round := range means {
		means[round] = 1
		for _, name := range workloads {
			means[round] *= math.Pow(r[contender][name].Seconds[round], 1/float64(len(workloads)))
		}
	}
	return means
}
