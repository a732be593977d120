// Composio makes a typed call that runs on Composio.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/composio"
	"github.com/toolbind/toolbind/generated/github"
)

func main() {
	client, err := composio.New(composio.Config{}) // reads COMPOSIO_API_KEY
	if err != nil {
		log.Fatal(err)
	}
	ex := executor.New(client, executor.WithUser("user-1"))

	repo, err := github.GetRepo(context.Background(), ex, github.GetRepoInput{Owner: "acme", Repo: "site"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("found", repo.FullName)
}
