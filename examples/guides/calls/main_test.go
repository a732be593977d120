package main

func Example() {
	main()
	// Output:
	// order 7 is shipped
	// get_order: invalid arguments: orderId: must have at least 1 character
}
