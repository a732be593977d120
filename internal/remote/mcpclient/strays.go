package mcpclient

import (
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// strays works out which request a stray response was meant for, where all requests share one stream.
// That request then fails with the server's words, instead of waiting for its timeout.
//
// Say that requests 1 and 2 wait, and an error without an id comes. Both are suspects. When 2 gets its own answer,
// only 1 is left, and it fails unless its own answer follows soon.
//
// A stray that has another explanation fails no request, since a slow error is better than a healthy call failed.
// A stray result is never used, since it may be another call's.
//
// The tap holds its lock when it calls a method. The methods of a nil strays do nothing.
type strays struct {
	tap *tap
	// unexplained are the strays that still have suspects, the oldest first.
	unexplained []stray
	// harmless has the descriptions of strays that turned out to be meant for no request. Their like are ignored.
	harmless map[string]bool

	// lastID is the highest id of a request so far. The SDK counts from 1.
	lastID int64
	// abandoned has the requests that were given up, and that the server may still answer.
	abandoned map[jsonrpc.ID]bool
	// cancellations are those that the server may still refuse. Each is the lastID of the time when it was sent.
	cancellations []int64
}

const (
	// sureWait is how long a request may still get its own answer, where nothing else explains the stray.
	sureWait = 250 * time.Millisecond
	// doubtfulWait is the same, where the stray may answer a notification or an abandoned request.
	doubtfulWait = 3 * time.Second
	// mostStrays bounds the unexplained ones, and the harmless ones.
	mostStrays = 100
)

func newStrays(t *tap) *strays {
	return &strays{tap: t, abandoned: map[jsonrpc.ID]bool{}, harmless: map[string]bool{}}
}

// number gives 0 for an id that is no number.
func number(id jsonrpc.ID) int64 {
	n, _ := id.Raw().(int64)
	return n
}

func (s *strays) requestSent(id jsonrpc.ID) {
	if s == nil {
		return
	}
	s.lastID = max(s.lastID, number(id))
}

func (s *strays) cancellationSent() {
	if s == nil {
		return
	}
	s.cancellations = append(s.cancellations, s.lastID)
}

func (s *strays) requestAnswered(id jsonrpc.ID) {
	if s == nil {
		return
	}
	// The server has got past the cancellations that were sent before this request.
	s.cancellations = slices.DeleteFunc(s.cancellations, func(sentAfter int64) bool { return sentAfter < number(id) })
	s.review()
}

func (s *strays) requestAbandoned(id jsonrpc.ID) {
	if s == nil {
		return
	}
	own := slices.IndexFunc(s.unexplained, func(one stray) bool { return slices.Contains(one.suspects, id) })
	if own >= 0 { // that stray may have been its answer, and so must fail no other request
		s.unexplained = slices.Delete(s.unexplained, own, own+1)
	} else {
		s.abandoned[id] = true
	}
	s.review()
}

// add takes a response for which no request waits.
func (s *strays) add(response *jsonrpc.Response) {
	if s == nil {
		return
	}
	if id := number(response.ID); id >= 1 && id <= s.lastID { // a late answer, or a second one
		delete(s.abandoned, response.ID)
		return
	}
	found := newStray(response)
	if isAcknowledgement(response) || found.namesNotification() {
		return
	}
	for id, x := range s.tap.waiting {
		found.suspects = append(found.suspects, id)
		x.note(func(f *facts) { f.aside = found.description }) // for its error, should it time out
	}
	if len(s.cancellations) > 0 && found.mayRefuseNotification() {
		s.cancellations = s.cancellations[1:]
		return
	}
	if s.harmless[found.description] || len(s.unexplained) >= mostStrays {
		return
	}
	s.unexplained = append(s.unexplained, found)
	s.review()
}

// review schedules the failure of the requests that the strays must have been meant for.
func (s *strays) review() {
	s.clearSuspects()
	for i, latest := range s.unexplained {
		// Whatever an earlier stray still suspects was waiting when this one came, so this one suspects it too.
		// With no more suspects than strays, each suspect has had one.
		causes := s.unexplained[:i+1]
		if len(latest.suspects) <= len(causes) {
			s.failAfter(s.patienceWith(latest), latest.suspects, slices.Clone(causes))
		}
	}
}

// clearSuspects drops the suspects that no longer wait, and the strays that are left without any.
func (s *strays) clearSuspects() {
	var kept []stray
	for _, one := range s.unexplained {
		one.suspects = slices.DeleteFunc(slices.Clone(one.suspects), s.isSettled) // a timer may hold the old list
		switch {
		case len(one.suspects) > 0:
			kept = append(kept, one)
		case len(s.abandoned) == 0 && len(s.harmless) < mostStrays: // else it may have answered an abandoned request
			s.harmless[one.description] = true
		}
	}
	s.unexplained = kept
}

func (s *strays) isSettled(id jsonrpc.ID) bool { return s.tap.waiting[id] == nil }

func (s *strays) patienceWith(one stray) time.Duration {
	if len(s.abandoned) > 0 || one.hasCode(jsonrpc.CodeMethodNotFound) {
		return doubtfulWait
	}
	return sureWait
}

// failAfter ends the requests, unless one of them is settled in the meantime.
func (s *strays) failAfter(wait time.Duration, ids []jsonrpc.ID, causes []stray) {
	time.AfterFunc(wait, func() {
		s.tap.mu.Lock()
		defer s.tap.mu.Unlock()
		if slices.ContainsFunc(ids, s.isSettled) {
			return
		}
		for _, id := range ids {
			s.tap.waiting[id].failWith(causes)
		}
	})
}

func (x *exchange) failWith(causes []stray) {
	x.note(func(f *facts) {
		f.fault, f.aside = faultOf(causes), ""
		if x.handshake { // the refusal may name a revision to try
			f.refusal = causes[0].refusal
		}
	})
	x.abort()
}
