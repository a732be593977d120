// Openai gives the sample library's tools to a model, in a loop on OpenAI's own SDK.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	openaitools "github.com/toolbind/toolbind/examples/providers/tools/provider/openai"
	"github.com/toolbind/toolbind/executor"
)

func announce(_ context.Context, call *executor.Call) error {
	fmt.Println("running", call.Tool().Slug(), string(call.Arguments()))
	return nil
}

func main() {
	ctx := context.Background()
	client := openai.NewClient()              // reads OPENAI_API_KEY
	ex := desk.New(executor.Before(announce)) // an executor with Go handlers for the library's tools

	tools, err := openaitools.NewResponses(ex, library.Tools())
	if err != nil {
		log.Fatal(err)
	}
	params := responses.ResponseNewParams{Model: "gpt-5.4", Tools: tools.Tools()}
	params.Input.OfInputItemList = responses.ResponseInputParam{
		responses.ResponseInputItemParamOfMessage("Remind Ada of her overdue books.", "user"),
	}
	for {
		response, err := client.Responses.New(ctx, params)
		if err != nil {
			log.Fatal(err)
		}
		items, err := tools.Handle(ctx, response) // runs the calls
		if err != nil {
			log.Fatal(err)
		}
		if items == nil { // there were none, so this is the final answer
			fmt.Println(response.OutputText())
			return
		}
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, items...)
	}
}
