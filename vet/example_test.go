package vet_test

import (
	"fmt"
	"log"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/toolbind/toolbind/vet"
)

// The analyzer runs in any driver, beside other analyzers. It needs the syntax of imports too, for its facts.
func Example() {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, "./testdata/example")
	if err != nil {
		log.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, pkgs, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range graph.Roots[0].Diagnostics {
		fmt.Println(d.Message)
	}
	// Output:
	// GITHUB_UPDATE_AN_ISSUE: UpdateAnIssueInput.State must be one of "open", "closed"; did you mean "closed"? [invalid-constant]
	// GITHUB_UPDATE_AN_ISSUE: UpdateAnIssueInput.Repo is required, and is never set before the call [required-unset]
}
