// Package parallel spreads the work on a list over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every item, in no order, and returns when all are done.
// It keeps one goroutine for each processor: one for each item would grow a new stack every time.
func Each[T any](list []T, work func(i int, item T)) {
	var taken atomic.Int64
	drain := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= len(list) {
				return
			}
			work(i, list[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(list)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

// Map gives the result for each item, in the items' order.
func Map[In, Out any](list []In, work func(In) Out) []Out {
	results := make([]Out, len(list))
	Each(list, func(i int, item In) { results[i] = work(item) })
	return results
}

// Try is [Map] for work that may fail. It gives the error of the first item that has one.
func Try[In, Out any](list []In, work func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(list)), make([]error, len(list))
	Each(list, func(i int, item In) { results[i], errs[i] = work(item) })
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
