package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/toolbind/toolbind/examples/guides/internal/standin"
	"github.com/toolbind/toolbind/internal/testing/composiotest"
)

func Example() {
	catalog, err := os.ReadFile("../../../schemas/github.json")
	if err != nil {
		log.Fatal(err)
	}
	server := composiotest.New()
	defer server.Close()
	server.Serve("github", catalog)
	server.Run = func(string, json.RawMessage) string {
		return `{"data":{"full_name":"acme/site"},"error":null,"successful":true}`
	}
	standin.Point("COMPOSIO", server.URL, composiotest.Key)

	main()
	for _, breach := range server.Breaches() {
		fmt.Println("outside the contract:", breach)
	}
	// Output: found acme/site
}
