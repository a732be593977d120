package middleware_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/middleware"
	"github.com/toolbind/toolbind/generated/github"
)

func ExampleRedact() {
	backend := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.NewResult([]byte(`{"full_name":"acme/site","token":"k3y-42"}`), executor.Text("Clone it with k3y-42.")), nil
	})

	ex := executor.New(backend, middleware.Redact("token", "owner.email", "**.password"))

	result, _ := ex.Dispatch(context.Background(), github.GetRepoTool.Tool, []byte(`{"owner": "acme", "repo": "site"}`))
	fmt.Println(string(result.JSON()))
	fmt.Println(result.Text())
	// Output:
	// {"full_name":"acme/site"}
	// Clone it with [redacted].
}

func ExampleRedact_text() {
	backend := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.TextResult("DB_HOST=db.example.com\nDB_PASSWORD=hunter22\nConnect with hunter22."), nil
	})
	ex := executor.New(backend, middleware.Redact("password"))

	result, err := ex.Dispatch(context.Background(), github.GetRepoTool.Tool, []byte(`{"owner": "acme", "repo": "site"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output:
	// DB_HOST=db.example.com
	// DB_PASSWORD=[redacted]
	// Connect with [redacted].
}
