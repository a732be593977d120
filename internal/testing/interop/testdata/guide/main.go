package main

import (
	"context"
	"fmt"
	"log"

	"example.com/notes/internal/tools/backend"
	"example.com/notes/internal/tools/memory"
	"github.com/toolbind/toolbind/executor"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	servers, err := backend.New()
	if err != nil {
		return err
	}
	defer servers.Close()
	ex := executor.New(servers)

	_, err = memory.CreateEntities(ctx, ex, memory.CreateEntitiesInput{
		Entities: []memory.CreateEntitiesInputEntitiesItem{{Name: "fern", EntityType: "plant", Observations: []string{"needs water"}}},
	})
	if err != nil {
		return err
	}
	graph, err := memory.ReadGraph(ctx, ex, memory.ReadGraphInput{})
	if err != nil {
		return err
	}
	for _, entity := range graph.Entities {
		fmt.Println(entity.Name, entity.Observations)
	}
	return nil
}
