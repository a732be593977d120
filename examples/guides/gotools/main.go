// Gotools makes a tool of a Go function.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/gotool"
	"github.com/toolbind/toolbind/executor/local"
)

type forecastInput struct {
	City string `json:"city" jsonschema:"minLength=1" jsonschema_description:"The name of the city."`
	Days int    `json:"days,omitzero" jsonschema:"minimum=1,maximum=7"`
}

type forecastOutput struct {
	Summary string `json:"summary"`
}

var forecast = gotool.Must(
	gotool.Spec{Slug: "forecast", Toolkit: "weather", Description: "Tells the weather.", ReadOnly: true},
	func(_ context.Context, _ *executor.Call, in *forecastInput) (*forecastOutput, error) {
		return &forecastOutput{Summary: "Rain in " + in.City}, nil
	},
)

func main() {
	ctx := context.Background()
	ex := executor.New(local.New(forecast.Handler))

	out, err := executor.Run(ctx, ex, forecast.Typed, forecastInput{City: "Bergen"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Summary)

	// A model's call is held to the limits in the tags.
	_, err = ex.Dispatch(ctx, forecast.Tool, []byte(`{"city": "Bergen", "days": 30}`))
	fmt.Println(err)
}
