package main

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReport(t *testing.T) {
	rows := []row{
		{"Quick", "a <peer>", seconds, []float64{0.001, 0.002, 0.004}, []float64{0.003, 0.003, 0.004}, atLeast(2)},
		{"Growth", "less", megabytes, []float64{50}, []float64{5}, atMost(12)},
		{"Slow", "a peer", seconds, []float64{2, 3, 4}, []float64{2, 2, 2}, atLeast(1)},
		{"Large", "a peer", megabytes, []float64{8}, []float64{2}, target{}},
	}
	var table strings.Builder
	printTable(&table, rows)
	assert.Contains(t, table.String(), "| Quick | 2 ms | a <peer> | 3 ms | 1.50x better (1.00–3.00) | 2x: **missed** |\n"+
		"| Growth | 50 MB | less | 5 MB | 10.00x as much (10.00–10.00) | at most 12x: met |\n"+
		"| Slow | 3 s | a peer | 2 s | 1.50x slower (1.00–2.00) | 1x: **missed** |\n"+
		"| Large | 8 MB | a peer | 2 MB | 4.00x as much (4.00–4.00) |  |\n")
	assert.NoError(t, xml.Unmarshal(chart(rows), new(struct{})))
	assert.NotContains(t, string(chart(rows)), "%!")
}
