package support_test

import (
	"fmt"

	"github.com/toolbind/toolbind/executor/support"
	"github.com/toolbind/toolbind/generated/hackernews"
)

// A generated type's MarshalJSON and UnmarshalJSON are these two calls.
func Example() {
	var user hackernews.GetUserOutput
	err := support.Unmarshal([]byte(`{"id":"ada","karma":"lots"}`), &user)
	again, _ := support.Marshal(user)
	fmt.Println(user.ID, user.Karma, string(again), err)
	// Output: ada 0 {"id":"ada","karma":"lots"} <nil>
}
