package main

func Example() {
	main()
	// Output:
	// refund_order: the call is waiting for approval, and has not run
	// approved for ada: {"orderId":"7","amount":80,"to":{"kind":"voucher"}}
	// paid back 80
}
