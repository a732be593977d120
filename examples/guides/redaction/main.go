// Redaction removes a token from a result that holds it twice.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/middleware"
	"github.com/toolbind/toolbind/generated/github"
)

// talkative stands for a server that gives a token in its data, and again in a sentence.
func talkative(context.Context, *executor.Call) (*executor.Result, error) {
	data := []byte(`{"full_name":"acme/site","token":"k3y-42"}`)
	return executor.NewResult(data, executor.Text("Clone it with k3y-42.")), nil
}

func main() {
	ex := executor.New(executor.BackendFunc(talkative), middleware.Redact("token", "owner.email", "**.password"))

	result, err := ex.Dispatch(context.Background(), github.GetRepoTool.Tool, []byte(`{"owner": "acme", "repo": "site"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(result.JSON()))
	fmt.Println(result.Text())
}
