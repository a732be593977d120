// Quickstart makes typed calls to the sample GitHub toolkit, against a backend in this process.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/github"
)

// policy has the hooks that toolbind.yaml asks for. Without one of them, this program does not compile.
type policy struct{}

func (policy) BeforeCreateAnIssue(_ context.Context, _ *executor.Call, in *github.CreateAnIssueInput) error {
	in.Owner = strings.ToLower(in.Owner)
	return nil
}

func (policy) BeforeDeleteARepository(context.Context, *executor.Call, *github.DeleteARepositoryInput) error {
	return errors.New("repositories are deleted by people")
}

func createIssue(_ context.Context, _ *executor.Call, in *github.CreateAnIssueInput) (*github.CreateAnIssueOutput, error) {
	return &github.CreateAnIssueOutput{
		Number: 1, Title: in.Title, State: github.CreateAnIssueOutputStateOpen,
		HTMLURL: new("https://example.com/" + in.Owner + "/" + in.Repo + "/issues/1"),
	}, nil
}

func main() {
	ctx := context.Background()
	backend := local.New(local.Handle(github.CreateAnIssueTool, createIssue))

	ex := executor.New(backend, github.WithHooks(policy{}))
	issue, err := github.CreateAnIssue(ctx, ex, github.CreateAnIssueInput{
		Owner: "Acme", Repo: "site", Title: "Broken link", Body: new("See the footer"),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("opened #%d %q at %s\n", issue.Number, issue.Title, *issue.HTMLURL)

	// A model's call takes the same path, and learns of all its faults at once.
	_, err = ex.Dispatch(ctx, github.CreateAnIssueTool.Tool, []byte(`{"owner": "acme", "repo": 7, "titel": "Typo"}`))
	fmt.Println(err)
}
