// Serve gives the sample library's tools to an MCP client, over standard input and output or, with -http, on loopback.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	mcptools "github.com/toolbind/toolbind/examples/providers/tools/provider/mcp"
	"github.com/toolbind/toolbind/executor/mcpserver"
)

func main() {
	address := flag.String("http", "", "serve HTTP on this `address`, such as :8080")
	flag.Parse()
	if err := serve(*address); err != nil {
		log.Fatal(err)
	}
}

func serve(address string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ex := desk.New()

	server, err := mcptools.NewServer(mcpserver.Config{Name: "library", Token: os.Getenv("MCP_TOKEN")}, ex, library.Tools())
	if err != nil {
		return err
	}
	if address == "" {
		return server.ServeStdio(ctx)
	}
	listener, err := mcpserver.Listen(ctx, address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	return server.Serve(ctx, listener)
}
