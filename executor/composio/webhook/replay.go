package webhook

import (
	"maps"
	"sync"
	"time"
)

// ledger remembers genuine deliveries for as long as a copy of one would pass as fresh.
type ledger struct {
	mu      sync.Mutex
	entries map[string]entry // by signature
	sweepAt int
}

type entry struct {
	expires time.Time
	handled bool
}

// claim reports whether a delivery is new, and if not, whether its handler has finished.
func (l *ledger) claim(signature string, expires time.Time) (isNew, handled bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e, ok := l.entries[signature]; ok {
		return false, e.handled
	}
	if len(l.entries) >= l.sweepAt {
		now := time.Now()
		maps.DeleteFunc(l.entries, func(_ string, e entry) bool { return e.handled && now.After(e.expires) })
		l.sweepAt = 2 * len(l.entries)
	}
	l.entries[signature] = entry{expires: expires}
	return true, false
}

// settle ends a claim. A delivery that failed may come again.
func (l *ledger) settle(signature string, handled bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if handled {
		l.entries[signature] = entry{l.entries[signature].expires, true}
	} else {
		delete(l.entries, signature)
	}
}
