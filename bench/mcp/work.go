package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// The peers' types for the tools of desk.json. Toolbind's are generated.
type (
	note struct {
		Title    string   `json:"title"`
		Priority int64    `json:"priority"`
		Labels   []string `json:"labels"`
	}
	document struct {
		Text string `json:"text"`
	}
	location struct {
		Path string `json:"path"`
	}
	shop struct {
		Shop string `json:"shop"`
	}
	order struct {
		ID       int64    `json:"id"`
		Customer string   `json:"customer"`
		State    string   `json:"state"`
		Total    float64  `json:"total"`
		Gift     bool     `json:"gift"`
		Tags     []string `json:"tags"`
		Note     string   `json:"note"`
	}
	orderList struct {
		Orders []order `json:"orders"`
	}
	receipt struct {
		Checksum int64 `json:"checksum"`
	}
)

// workload is one call, and its right answer.
type workload struct {
	name, tool string
	// arguments and result are made on first use. A result that is a string is text, and any other is structured.
	arguments, result func() any
	// invalid are arguments that fit the Go types and break the schema.
	invalid string
}

func workloads() []workload {
	return []workload{
		{
			name: "small", tool: "add_note", invalid: `{"title":"a","priority":6,"labels":[]}`,
			arguments: func() any { return theNote },
			result:    func() any { return receipt{theNote.checksum()} },
		},
		{
			name: "large text as arguments", tool: "save_text", invalid: `{"text":""}`,
			arguments: func() any { return document{theText()} },
			result:    func() any { return receipt{checksum(theText())} },
		},
		{
			name: "large records as arguments", tool: "save_orders",
			invalid:   `{"orders":[{"id":1,"customer":"a","state":"lost","total":1,"gift":true,"tags":[],"note":""}]}`,
			arguments: func() any { return theOrders() },
			result:    func() any { return receipt{theOrders().checksum()} },
		},
		{
			name: "large text as result", tool: "read_text", invalid: `{}`,
			arguments: func() any { return location{"notes/today.md"} },
			result:    func() any { return theText() },
		},
		{
			name: "large records as result", tool: "list_orders", invalid: `{}`,
			arguments: func() any { return shop{"north"} },
			result:    func() any { return theOrders() },
		},
	}
}

var theNote = note{Title: "Call the supplier about the late delivery", Priority: 2, Labels: []string{"orders", "urgent"}}

var words = strings.Fields(`the parcel was left at door and nobody signed for it please send another invoice before
	Friday if err != nil { return } "quoted" C:\temp <b> & café naïve 東京 €12.50 delivery customer asked about refund`)

func sentence(random *rand.Rand, length int) string {
	picked := make([]string, length)
	for i := range picked {
		picked[i] = words[random.IntN(len(words))]
	}
	return strings.Join(picked, " ")
}

// theText has lines of prose and code, with quotes, tabs, backslashes and letters outside ASCII.
var theText = sync.OnceValue(func() string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for written := 0; written < *size; {
		line := strings.Repeat("\t", random.IntN(3)) + sentence(random, 4+random.IntN(12)) + "\n"
		text.WriteString(line)
		written += len(encode(line)) - len(`""`)
	}
	return text.String()
})

var theOrders = sync.OnceValue(func() orderList {
	random := rand.New(rand.NewPCG(2, 2))
	var list orderList
	for written := 0; written < *size; {
		next := order{
			ID: int64(len(list.Orders) + 1), Customer: fmt.Sprint("customer-", random.IntN(1e6)),
			State: []string{"open", "paid", "shipped"}[random.IntN(3)], Total: float64(random.IntN(1e5)) / 100, Gift: random.IntN(2) == 0,
			Tags: strings.Fields(sentence(random, 1+random.IntN(3))), Note: sentence(random, 8),
		}
		list.Orders = append(list.Orders, next)
		written += len(encode(next)) + len(",")
	}
	return list
})

// encode leaves <, > and & as they are, as most writers of JSON do.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the benchmark's own values can all be written
	}
	return strings.TrimSpace(text.String())
}

// checksum shows that every byte has arrived. It is small enough for any reader of JSON.
func checksum(texts ...string) (sum int64) {
	for _, text := range texts {
		sum += int64(xxhash.Sum64String(text) >> 40)
	}
	return sum
}

func (n note) checksum() int64 { return checksum(n.Title) + n.Priority + checksum(n.Labels...) }

func (o order) checksum() int64 {
	sum := o.ID + checksum(o.Customer, o.State, o.Note) + checksum(o.Tags...) + int64(o.Total*100)
	if o.Gift {
		sum++
	}
	return sum
}

func (l orderList) checksum() (sum int64) {
	for _, o := range l.Orders {
		sum += o.checksum()
	}
	return sum
}
