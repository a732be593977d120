package main

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
)

// row is one measure of toolbind and of what it is held against, round by round.
type row struct {
	what, against string
	unit          func(float64) string
	ours, theirs  []float64
	target        target
}

// target is a factor by which we must be better, or else one by which we may be worse.
type target struct{ better, worse float64 }

func atLeast(factor float64) target { return target{better: factor} }
func atMost(factor float64) target  { return target{worse: factor} }

func seconds(s float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if s >= 1 {
			return fmt.Sprintf("%.3g %s", s, unit)
		}
		s *= 1000
	}
	return fmt.Sprintf("%.3g ns", s)
}

func megabytes(m float64) string {
	if m < 1 {
		return fmt.Sprintf("%.3g kB", m*1000)
	}
	return fmt.Sprintf("%.4g MB", m)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// ratios are taken within each round, so that a slow minute weighs on both sides.
func (r row) ratios() []float64 {
	ratios := make([]float64, len(r.ours))
	for i := range ratios {
		if ratios[i] = r.theirs[i] / r.ours[i]; r.target.worse != 0 {
			ratios[i] = 1 / ratios[i]
		}
	}
	return ratios
}

func (r row) verdict() string {
	ratio := median(r.ratios())
	outcome := map[bool]string{true: "met", false: "**missed**"}
	switch t := r.target; {
	case t.better != 0:
		return fmt.Sprintf("%gx: %s", t.better, outcome[ratio >= t.better])
	case t.worse != 0:
		return fmt.Sprintf("at most %gx: %s", t.worse, outcome[ratio <= t.worse])
	}
	return ""
}

// worded gives the ratios as they are shown, and the word for them. A loss is shown by how much it is one.
func (r row) worded() (ratios []float64, word string) {
	ratios = r.ratios()
	switch {
	case r.target.worse != 0:
		return ratios, "as much"
	case median(ratios) >= 1:
		return ratios, "better"
	}
	for i := range ratios {
		ratios[i] = 1 / ratios[i]
	}
	if r.unit(1) == seconds(1) {
		return ratios, "slower"
	}
	return ratios, "as much"
}

func printTable(out io.Writer, rows []row) {
	fmt.Fprintln(out, "| What | toolbind | Against | | Ratio (least–most) | Target |\n|---|--:|---|--:|---|---|")
	for _, r := range rows {
		ratios, word := r.worded()
		fmt.Fprintf(out, "| %s | %s | %s | %s | %.2fx %s (%.2f–%.2f) | %s |\n", r.what, r.unit(median(r.ours)), r.against, r.unit(median(r.theirs)),
			median(ratios), word, slices.Min(ratios), slices.Max(ratios), r.verdict())
	}
}

// chart draws the rows with a peer and a target: a bar for the median, a line for the spread, a tick for the target.
func chart(rows []row) []byte {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.target.better == 0 || strings.HasPrefix(r.against, "our") })
	const left, top, step, perDoubling = 430.0, 44, 30, 70
	x := func(ratio float64) float64 { return left + perDoubling*math.Log2(max(ratio, 1)) }
	bottom := top + step*len(rows)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">How many times better than the peer (log scale; the red tick is the target)</text>
`, bottom+28)
	for ratio := 1.0; ratio <= 64; ratio *= 2 {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle" fill="#555">%gx</text>`+"\n", x(ratio), top, bottom, bottom+18, ratio)
	}
	for i, r := range rows {
		ratios, y := r.ratios(), top+step*i+step/2
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d" text-anchor="end">%s</text>`, left-10, y+4, html.EscapeString(r.what+", against "+r.against))
		svg = fmt.Appendf(svg, `<path d="M%.0f %dH%.0f" stroke="#4a90c2" stroke-width="18"/>`, left, y, x(median(ratios)))
		svg = fmt.Appendf(svg, `<path d="M%.0f %dH%.0f" stroke="#123"/>`, x(slices.Min(ratios)), y, x(slices.Max(ratios)))
		svg = fmt.Appendf(svg, `<path d="M%.0f %dv24" stroke="#c22" stroke-width="2"/>`, x(r.target.better), y-12)
		shown, word := r.worded()
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d">%.1fx %s</text>`+"\n", x(max(slices.Max(ratios), r.target.better))+8, y+4, median(shown), word)
	}
	return append(svg, "</svg>\n"...)
}
