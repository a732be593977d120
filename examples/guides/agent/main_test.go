package main

import "github.com/toolbind/toolbind/examples/guides/internal/standin"

func Example() {
	stop := standin.Model("ANTHROPIC",
		standin.Turn{Needs: `"name":"send_reminders"`, Body: `{"type":"message","role":"assistant","stop_reason":"tool_use","content":[
			{"type":"tool_use","id":"c1","name":"send_reminders","input":{"member":"Ada"}}]}`},
		standin.Turn{Needs: "reminded Ada", Body: `{"type":"message","role":"assistant","stop_reason":"end_turn","content":[
			{"type":"text","text":"I have sent Ada a reminder."}]}`},
	)
	defer stop()
	main()
	// Output:
	// I have sent Ada a reminder.
	// 2 turns, 4 messages
}
