package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolbind/toolbind/bench/calls"
)

// The workloads of results.
const (
	smallResult = "2 KB"
	largeResult = "1 MB"
)

// trackerCatalog gives an MCP catalog of two tools, whose outputs are a ticket and a page of them.
func trackerCatalog() (string, error) {
	reflector := jsonschema.Reflector{AllowAdditionalProperties: true, ExpandedStruct: true, Anonymous: true}
	ticket, ticketErr := json.Marshal(reflector.Reflect(calls.Ticket{}))
	page, pageErr := json.Marshal(reflector.Reflect(calls.Page{}))
	const tool = `{"name":%q,"inputSchema":{"type":"object","properties":{}},"outputSchema":%s}`
	return fmt.Sprintf(`{"tools":[`+tool+`,`+tool+`]}`, "get_ticket", ticket, "list_tickets", page), errors.Join(ticketErr, pageErr)
}

func resultWorkloads() ([]calls.Workload, error) {
	const ticketsInOneMegabyte = 500
	random := rand.New(rand.NewPCG(1, 2))
	page := calls.Page{Total: ticketsInOneMegabyte}
	for range page.Total {
		page.Tickets = append(page.Tickets, newTicket(random))
	}
	one, oneErr := json.Marshal(page.Tickets[0])
	all, allErr := json.Marshal(page)
	return []calls.Workload{
		{Name: smallResult, Results: map[string]string{"get_ticket": string(one)}},
		{Name: largeResult, Results: map[string]string{"list_tickets": string(all)}},
	}, errors.Join(oneErr, allErr)
}

func newTicket(random *rand.Rand) calls.Ticket {
	number := 1 + random.Int64N(90_000)
	t := calls.Ticket{
		ID: random.Int64N(3e9), Key: fmt.Sprint("SITE-", number), URL: fmt.Sprint("https://tracker.example.com/acme/site/tickets/", number),
		Title: "The total on the billing page is out of date", Body: new(strings.Repeat(prose, 2)), State: "open",
		Comments: random.Int64N(40), CreatedAt: "2026-03-01T10:00:00Z", UpdatedAt: new("2026-03-04T16:20:00Z"),
		Author: newPerson(random), Paths: []string{"web/billing/plan.go", "web/billing/receipt.go"},
	}
	if random.IntN(2) == 0 {
		t.State, t.ClosedAt, t.Assignee, t.Estimate = "closed", t.UpdatedAt, new(newPerson(random)), new(2.5)
	}
	for range 4 {
		t.Watchers = append(t.Watchers, newPerson(random))
	}
	for _, name := range []string{"bug", "billing", "needs review"} {
		label := calls.Label{ID: random.Int64N(3e9), Name: name, Color: fmt.Sprintf("%06x", random.IntN(1<<24))}
		if random.IntN(2) == 0 {
			label.Description = new("Tickets that are filed under " + name)
		}
		t.Labels = append(t.Labels, label)
	}
	return t
}

func newPerson(random *rand.Rand) calls.Person {
	id := random.Int64N(9e6)
	login := fmt.Sprint("user", id)
	p := calls.Person{ID: id, Login: login, Name: new(fmt.Sprint("User ", id)), Avatar: "https://avatars.example.com/u/" + login + "?size=96", Admin: new(false)}
	if random.IntN(2) == 0 {
		p.Email = new(login + "@example.com")
	}
	return p
}
