// Mcp measures toolbind's MCP server and client beside those of the official Go SDK and of mark3labs/mcp-go, in one run.
//
//	go -C bench run ./mcp [-only REGEXP] [-size 1000000] [-rounds 5] [-turn 300ms] [-profile FILE]
//
// Every server is a process of its own, on pipes or a loopback socket. The servers are called by one plain client, and
// the clients call one plain server. Those two send prepared bytes, so that they hide little of what is measured.
package main

//go:generate go run -C ../.. ./cmd/toolbind generate --config bench/mcp/toolbind.yaml

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime/debug"
	"time"
)

var (
	only    = flag.String("only", "", "measure only the rows that match this `regexp`, as in 'server stdio.*text'")
	size    = flag.Int("size", 1_000_000, "the `bytes` of JSON in large arguments and results")
	rounds  = flag.Int("rounds", 5, "how often each contender runs, in turns")
	turn    = flag.Duration("turn", 300*time.Millisecond, "how long each turn lasts")
	profile = flag.String("profile", "", "write toolbind's CPU profile of the last row to this `file`")
	serve   = flag.String("serve", "", "be the server of this `name`, as the benchmark's own processes are")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	var err error
	if *serve != "" {
		err = beServer(*serve, transport(flag.Arg(0)), flag.Arg(1))
	} else {
		err = run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// The last revision of MCP with a handshake, and the first without.
const withHandshake, withoutHandshake = "2025-11-25", "2026-07-28"

const manyCallers = 8

// row is one line of a table.
type row struct {
	transport transport
	work      workload
	callers   int
	revision  string // empty where each client chooses its own
}

func (r row) String() string {
	label := fmt.Sprintf("%s, %s", r.transport, r.work.name)
	if r.callers > 1 {
		label += fmt.Sprintf(", %d callers", r.callers)
	}
	if r.revision == withoutHandshake {
		label += ", revision " + r.revision
	}
	return label
}

func run() error {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	works := workloads()
	small, largest := works[0], works[len(works)-1]
	var serverRows, clientRows []row
	for _, over := range []transport{overStdio, overHTTP} {
		for _, work := range works {
			serverRows = append(serverRows, row{over, work, 1, withHandshake}, row{over, work, 1, withoutHandshake})
			clientRows = append(clientRows, row{over, work, 1, ""})
		}
		for _, work := range []workload{small, largest} {
			serverRows = append(serverRows, row{over, work, manyCallers, withHandshake})
			clientRows = append(clientRows, row{over, work, manyCallers, ""})
		}
	}
	fmt.Printf("Calls a second, medians of %d rounds. Large is %d bytes. The revision is %s unless a row names another; each client chooses its own.\n",
		*rounds, *size, withHandshake)
	printPeers()
	if err := printTable("server", serverRows, pattern, callServer); err != nil {
		return err
	}
	return printTable("client", clientRows, pattern, callAsClient)
}

// printPeers names the versions that are measured, since a peer's speed can change severalfold from one to the next.
func printPeers() {
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		if module.Path == "github.com/modelcontextprotocol/go-sdk" || module.Path == "github.com/mark3labs/mcp-go" {
			fmt.Println(module.Path, module.Version)
		}
	}
}
