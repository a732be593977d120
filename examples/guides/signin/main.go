// Signin has a user sign in to the MCP server at SERVER_URL.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/toolbind/toolbind/executor/mcp"
)

// memoryStore keeps tokens until the program ends. A real store uses your database.
type memoryStore struct{ tokens sync.Map }

func (s *memoryStore) Load(_ context.Context, user, key string) ([]byte, error) {
	stored, _ := s.tokens.Load([2]string{user, key})
	tokens, _ := stored.([]byte)
	return tokens, nil // nil if the user has none
}

func (s *memoryStore) Save(_ context.Context, user, key string, tokens []byte) error {
	s.tokens.Store([2]string{user, key}, tokens) // nil removes them
	return nil
}

// showLink must return at once. The backend then waits for the user.
func showLink(_ context.Context, user, page string) error {
	fmt.Printf("%s, please open %s\n", user, page)
	return nil
}

func main() {
	server, err := mcp.New(mcp.Server{
		URL:   os.Getenv("SERVER_URL"),
		OAuth: &mcp.OAuth{Store: new(memoryStore), Open: showLink},
	})
	if err != nil {
		log.Fatal(err)
	}
	err = server.SignIn(context.Background(), "ada", "")
	server.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("ada is signed in")
}
