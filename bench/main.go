// Bench measures toolbind and its peers side by side, in one run, and prints the ratios.
//
//	go -C bench run . [-rounds 7] [-only generate,compile,learned,link,calls] [-catalog FILE] [-chart ../docs/performance.svg]
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
)

type options struct {
	catalog, only, chart, keep string
	rounds                     int
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launchFlag {
		if err := launch(os.Args[2], os.Args[3:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	var opts options
	flag.StringVar(&opts.catalog, "catalog", "", "a Composio catalog's `file`, or "+madeUp+" (default the corpus's GitHub toolkit if it is there, else "+madeUp+")")
	flag.StringVar(&opts.only, "only", "generate,compile,learned,link,calls", "the parts to run")
	flag.StringVar(&opts.chart, "chart", "", "write a chart to this SVG `file`")
	flag.StringVar(&opts.keep, "keep", "", "work in this `folder` and keep it, for profiling")
	flag.IntVar(&opts.rounds, "rounds", 7, "how often each contender runs, in turns")
	flag.Parse()
	if err := run(opts, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(opts options, out io.Writer) error {
	c, err := readCatalog(opts.catalog)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d tools, from %s.\n\n", len(c.tools), c.origin)
	dir := opts.keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "toolbind-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	w, err := newWorkspace(dir, c, opts.rounds)
	if err != nil {
		return err
	}
	var rows []row
	for _, part := range []struct {
		name    string
		measure func() ([]row, error)
	}{{"generate", w.generation}, {"compile", w.compilation}, {"learned", w.learnedOutputs}, {"link", w.linking}, {"calls", w.calls}} {
		if !slices.Contains(strings.Split(opts.only, ","), part.name) {
			continue
		}
		log.Println("measuring:", part.name)
		measured, err := part.measure()
		if err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
		rows = append(rows, measured...)
	}
	printTable(out, rows)
	if opts.chart == "" {
		return nil
	}
	return os.WriteFile(opts.chart, chart(rows), 0o666)
}
