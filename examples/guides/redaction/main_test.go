package main

func Example() {
	main()
	// Output:
	// {"full_name":"acme/site"}
	// Clone it with [redacted].
}
