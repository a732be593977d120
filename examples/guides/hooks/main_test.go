package main

func Example() {
	main()
	// Output:
	// {"orderId":"7","status":"shipped","customer":{"name":"Ada"}}
}
