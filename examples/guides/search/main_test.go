package main

func Example() {
	main()
	// Output:
	// listed: search_tools
	// listed: call_tool
	// result: {"tools":[{"name":"send_reminders","description":"Writes to the members whose books are overdue.","input_schema":{"type":"object","properties":{"member":{"type":"string","description":"Only this member. All if left out."}}}}]}
	// result: reminded Ada
	// I have sent Ada a reminder.
}
