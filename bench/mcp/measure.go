package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const ours, official, mark3labs = "toolbind", "official SDK", "mark3labs"

var contenders = []string{ours, official, mark3labs}

// session is one contender, ready to make a row's call and to check the answer.
type session struct {
	call  func() error
	close func()
}

type opener func(contender string, r row) (session, error)

func printTable(side string, rows []row, only *regexp.Regexp, open opener) error {
	rows = slices.DeleteFunc(rows, func(r row) bool { return !only.MatchString(side + " " + r.String()) })
	if len(rows) == 0 {
		return nil
	}
	fmt.Printf("\n| As a %s | %s | %s | %s | Against the faster peer |\n|---|---|---|---|---|\n", side, ours, official, mark3labs)
	for _, r := range rows {
		rates, err := measure(r, open, side == "client" && *profile != "")
		if err != nil {
			return fmt.Errorf("%s %s: %w", side, r, err)
		}
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %s |\n", r, rates[0], rates[1], rates[2], verdict(rates[0], max(rates[1], rates[2])))
	}
	return nil
}

func verdict(own, peer float64) string {
	if own >= peer {
		return fmt.Sprintf("%.2fx as fast", own/peer)
	}
	return fmt.Sprintf("behind: the peer is %.2fx as fast", peer/own)
}

// measure gives each contender's median of calls a second.
func measure(r row, open opener, profiled bool) ([]float64, error) {
	var sessions []session
	for _, name := range contenders {
		s, err := open(name, r)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		defer s.close()
		if err := s.call(); err != nil { // the first call may connect, and prepares schemas
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sessions = append(sessions, s)
	}
	samples := make([][]float64, len(sessions))
	for range *rounds {
		for i, s := range sessions {
			rate, err := callsASecond(s, r.callers)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", contenders[i], err)
			}
			samples[i] = append(samples[i], rate)
		}
	}
	var medians []float64
	for _, rates := range samples {
		slices.Sort(rates)
		medians = append(medians, rates[len(rates)/2])
	}
	if !profiled {
		return medians, nil
	}
	return medians, withProfile(func() error {
		_, err := callsASecond(sessions[0], r.callers)
		return err
	})
}

func callsASecond(s session, callers int) (float64, error) {
	runtime.GC() // so that nobody pays for the garbage of the turn before
	var calls atomic.Int64
	var group errgroup.Group
	start := time.Now()
	for range callers {
		group.Go(func() error {
			for time.Since(start) < *turn {
				if err := s.call(); err != nil {
					return err
				}
				calls.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	return float64(calls.Load()) / time.Since(start).Seconds(), err
}

func withProfile(work func() error) error {
	file, err := os.Create(*profile)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return work()
}
