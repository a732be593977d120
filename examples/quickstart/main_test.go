package main

func Example() {
	main()
	// Output:
	// opened #1 "Broken link" at https://example.com/acme/site/issues/1
	// GITHUB_CREATE_AN_ISSUE: invalid arguments: repo: must be a string, not a number; title: is required, and must be a string (is "titel" a misspelling of it?)
}
