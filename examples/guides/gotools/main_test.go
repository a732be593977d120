package main

func Example() {
	main()
	// Output:
	// Rain in Bergen
	// forecast: invalid arguments: days: must be at most 7
}
