package provider

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

// Job is a call with all that another process needs to run it. encoding/json stores it.
type Job struct {
	Call Call `json:"call"`
	// ID names the call to hooks, and in a decision. It is the model's id, unless that is missing or ambiguous.
	ID string `json:"id"`
	// SideBySide says that the call only reads, and may run together with its neighbours that do.
	SideBySide bool `json:"sideBySide,omitzero"`
	// Plan is set once an approver has made the call wait, and Decision once that is answered.
	Plan     *executor.Plan `json:"plan,omitzero"`
	Decision *Decision      `json:"decision,omitzero"`
	// Hold takes the call only as far as approval, since an earlier one waits.
	Hold bool `json:"hold,omitzero"`
	// Withheld is set for a search. It names the tools that must not be found.
	Withheld []string `json:"withheld,omitzero"`
	// User and Session are for a call whose options name none. They are those of the run that waited.
	User    string `json:"user,omitzero"`
	Session string `json:"session,omitzero"`
	// Account is likewise the one that the call had when it was held.
	Account string `json:"account,omitzero"`
}

// Decision answers a call that waits.
type Decision struct {
	CallID   string `json:"callId"`
	Approved bool   `json:"approved,omitzero"`
	// Reason is what the model is told of a denial.
	Reason string `json:"reason,omitzero"`
}

// MayRun is false for a job that cannot reach the tool.
func (j Job) MayRun() bool {
	return !j.Hold && !j.Call.isRefused() && (j.Plan == nil || j.Decision != nil && j.Decision.Approved)
}

// Failed gives the job's result for a failure that the executor has not seen.
func (j Job) Failed(err *executor.Error) Result {
	result := failure(j.Call, err, NoLimit)
	if j.Plan != nil {
		result.Decided = j.ID
	}
	return result
}

// Unknown gives the result of a job that may have started, and of which nothing more was heard.
func (j Job) Unknown() Result {
	err := executor.Errorf(executor.OutcomeUnknown, "the outcome is unknown: the call was interrupted, and may or may not have taken effect; check before you call again")
	err.Ran = executor.RanUnknown
	return j.Failed(err)
}

// NotStarted gives the result of a job whose run ended first. One that has a plan goes on waiting.
func (j Job) NotStarted(cause error) Result {
	if j.Plan != nil {
		return j.waiting()
	}
	return j.Failed(canceled(cause))
}

func (j Job) waiting() Result {
	j.Hold = false
	err := notRun(executor.Pending, "the call has not run, since an earlier one is waiting for approval")
	if j.Plan != nil {
		err = PendingError(j.Plan)
	}
	result := failure(j.Call, err, NoLimit)
	result.Waiting = &j
	return result
}

// PendingError gives the error with which the executor made the plan's call wait.
func PendingError(plan *executor.Plan) *executor.Error {
	err := notRun(executor.Pending, "%w", executor.ErrPending)
	err.Tool, err.Plan = plan.Slug, plan
	return err
}

// Jobs gives a job for each call. No two have one id, and none has an id of taken.
func (s *Set) Jobs(batch Batch[Call], taken ...string) []Job {
	used := map[string]bool{"": true}
	for _, id := range taken {
		used[id] = true
	}
	jobs := make([]Job, len(batch.Calls))
	for i := range jobs {
		call := refuseUnfinished(batch, i)
		id := call.ID
		if used[id] {
			id = cmp.Or(id, "call") + "_" + rand.Text()[:12]
		}
		used[id] = true
		jobs[i] = Job{Call: call, ID: id, SideBySide: s.Parallel > 1 && s.readOnly(call)}
	}
	return jobs
}

// Do runs jobs side by side, and gives a result for each. After an error, which ends
// the run, no further one starts. A call that waits is no error: see [Result.Waiting].
func (s *Set) Do(ctx context.Context, jobs []Job, opts ...executor.Option) ([]Result, error) {
	if len(jobs) == 1 {
		result, err := s.do(ctx, jobs[0], opts)
		return []Result{result}, err
	}
	results := make([]Result, len(jobs))
	var ended atomic.Pointer[error]
	var group errgroup.Group
	group.SetLimit(max(s.Parallel, 1))
	for i, job := range jobs {
		group.Go(func() (err error) {
			if cause := ended.Load(); cause != nil {
				results[i] = job.NotStarted(*cause)
				return nil
			}
			results[i], err = s.do(ctx, job, opts)
			if err != nil {
				ended.CompareAndSwap(nil, &err)
			}
			return err
		})
	}
	return results, group.Wait()
}

var hold = wiring.Option[executor.Option](func(s *wiring.Settings) { s.Hold = true })

func (s *Set) do(ctx context.Context, job Job, opts []executor.Option) (Result, error) {
	opts = slices.Clip(opts)
	if job.Plan != nil {
		return s.resume(ctx, job, opts)
	}
	if job.User != "" || job.Session != "" || job.Account != "" {
		opts = append(opts, executor.Observe(job.fillIn))
	}
	if job.Hold {
		opts = append(opts, hold, executor.Observe(job.noteAccount))
	}
	result, err := s.Execute(s.withholdNamed(ctx, job.Withheld), job.namedCall(), opts...)
	if result.Err != nil && result.Err.Code == executor.Pending {
		job.Plan = result.Err.Plan
		return job.waiting(), nil
	}
	if job.Hold && err == nil && !job.isSettledBy(result.Err) {
		return job.waiting(), nil
	}
	result.ID = job.Call.ID
	return result, err
}

// namedCall gives the call under the id by which hooks know it.
func (j Job) namedCall() Call {
	call := j.Call
	call.ID = j.ID
	return call
}

// isSettledBy reports whether the failure of a held call stands: a denial, or a fault in what the
// model wrote. In all else, a gate or a hook may judge otherwise once the earlier call has run.
func (j Job) isSettledBy(err *executor.Error) bool {
	if err == nil {
		return false
	}
	return j.Call.isRefused() || err.Faults != nil || err.Code == executor.UnknownTool || err.Code == executor.Denied
}

// pendingPlan gives the plan under the id that a decision takes, since a hook may have given the call another.
func (j Job) pendingPlan() *executor.Plan {
	plan := *j.Plan
	plan.CallID = j.ID
	return &plan
}

// fillIn gives the call what its options have left unnamed.
func (j Job) fillIn(ctx context.Context, call *executor.Call) (context.Context, func(*executor.Result, *executor.Error)) {
	call.User, call.Session = cmp.Or(call.User, j.User), cmp.Or(call.Session, j.Session)
	if call.ID == j.ID { // a call that this one makes may be of another toolkit
		call.Account = cmp.Or(call.Account, j.Account)
	}
	return ctx, nil
}

func (j *Job) noteAccount(ctx context.Context, call *executor.Call) (context.Context, func(*executor.Result, *executor.Error)) {
	if call.ID == j.ID {
		j.Account = call.Account
	}
	return ctx, nil
}
