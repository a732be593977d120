// Search measures toolbind's tool search beside bleve and Eino's, in one run.
//
//	go -C bench run ./search [-tools 10000] [-rounds 5]
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"github.com/toolbind/toolbind/executor"
)

func main() {
	log.SetFlags(0)
	count := flag.Int("tools", 10_000, "how many tools to index")
	rounds := flag.Int("rounds", 5, "how often each contender runs, in turns")
	flag.Parse()
	if err := run(*count, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(count, rounds int) error {
	tools, queries, err := inputs(count)
	if err != nil {
		return err
	}
	samples := make([][]sample, len(contenders))
	for range rounds {
		for i, c := range contenders {
			s, err := measure(c, tools, queries)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			samples[i] = append(samples[i], s)
		}
	}
	fmt.Printf("%d tools, %d queries, medians of %d rounds\n\n", len(tools), len(queries), rounds)
	fmt.Println("| | One search, µs | Building, ms | Kept, MB | Allocated to build, MB |\n|---|---|---|---|---|")
	for i, c := range contenders {
		fmt.Printf("| %s |", c.name)
		for figure := range len(sample{}) {
			fmt.Printf(" %.1f |", median(samples[i], figure))
		}
		fmt.Println()
	}
	return nil
}

// sample has the figures of one round, in the order of the table's columns.
type sample [4]float64

func measure(c contender, tools []*executor.Tool, queries []string) (sample, error) {
	const megabyte, leastTime = 1e6, 500 * time.Millisecond
	before := memory()
	start := time.Now()
	index, err := c.build(tools)
	if err != nil {
		return sample{}, err
	}
	defer index.close()
	building := time.Since(start)
	after := memory()

	searches := 0
	for start = time.Now(); time.Since(start) < leastTime; searches += len(queries) {
		for _, query := range queries {
			found, err := index.search(query)
			if err != nil {
				return sample{}, err
			}
			if found == 0 {
				return sample{}, fmt.Errorf("nothing was found for %q", query)
			}
		}
	}
	return sample{
		float64(time.Since(start).Microseconds()) / float64(searches), building.Seconds() * 1000,
		(float64(after.HeapAlloc) - float64(before.HeapAlloc)) / megabyte, float64(after.TotalAlloc-before.TotalAlloc) / megabyte,
	}, nil
}

func memory() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	runtime.ReadMemStats(&stats)
	return stats
}

func median(samples []sample, figure int) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, s[figure])
	}
	slices.Sort(values)
	return values[len(values)/2]
}
