package parallel

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResultsKeepTheOrderOfTheItems(t *testing.T) {
	for _, count := range []int{0, 1, 2, 1000} {
		items, want := make([]int, count), make([]string, count)
		for i := range count {
			items[i], want[i] = i, strconv.Itoa(i)
		}
		assert.Equal(t, want, Map(items, strconv.Itoa))
	}
}

func TestTryGivesTheErrorOfTheFirstItemThatFails(t *testing.T) {
	_, err := Try([]int{1, 2, 3, 4}, func(i int) (int, error) {
		if i%2 == 0 {
			return 0, fmt.Errorf("item %d", i)
		}
		return i, nil
	})
	require.EqualError(t, err, "item 2")
}
