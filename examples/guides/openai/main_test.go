package main

import "github.com/toolbind/toolbind/examples/guides/internal/standin"

func Example() {
	stop := standin.Model("OPENAI",
		standin.Turn{Needs: `"name":"send_reminders"`, Body: `{"status":"completed","output":[
			{"type":"function_call","id":"fc_1","call_id":"c1","name":"send_reminders","arguments":"{\"member\":\"Ada\"}"}]}`},
		standin.Turn{Needs: "reminded Ada", Body: `{"status":"completed","output":[
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"I have sent Ada a reminder."}]}]}`},
	)
	defer stop()
	main()
	// Output:
	// running send_reminders {"member":"Ada"}
	// I have sent Ada a reminder.
}
