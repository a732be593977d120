package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// ErrPending is what an approver returns to make a call wait. The call
// then fails with the code [Pending], and its [Error] has a [Plan].
var ErrPending = errors.New("the call is waiting for approval, and has not run")

const planVersion = 1

// Plan is a call that waits for approval. encoding/json stores it, and [Executor.Resume] runs it. It holds
// nothing of [Call.Auth]. It is the program's own state: keep it where no client can change it, and resume it once.
type Plan struct {
	Version int    `json:"version"`
	Toolkit string `json:"toolkit"`
	Slug    string `json:"slug"`
	CallID  string `json:"callId"`
	// Session, User, Account and Arguments are those that will run, after the input modifiers.
	// A bound value that is named as credentials are is replaced by its digest.
	Session   string          `json:"session,omitzero"`
	User      string          `json:"user,omitzero"`
	Account   string          `json:"account,omitzero"`
	Arguments json.RawMessage `json:"arguments"`
	// OriginalUser and OriginalAccount are set where a hook changed the user or the account.
	OriginalUser    *string `json:"originalUser,omitzero"`
	OriginalAccount *string `json:"originalAccount,omitzero"`
	// BaseURL is a digest of the call's custom base URL, if it has one.
	BaseURL   string `json:"baseUrl,omitzero"`
	FromModel bool   `json:"fromModel,omitzero"`
	// Declared says that the schema declared every key of the arguments. It must still do so when the call runs.
	Declared bool `json:"declared,omitzero"`
}

// plan is for a call that began with first.
func (c *Call) plan(first target) *Plan {
	p := &Plan{
		Version: planVersion, Toolkit: c.Tool().Toolkit(), Slug: c.Tool().Slug(), CallID: c.ID,
		Session: c.Session, User: c.User, Account: c.Account, Arguments: c.args.withoutCredentials(),
		BaseURL: digest([]byte(c.Auth.BaseURL)), FromModel: c.FromModel,
		Declared: c.args.contract.Check(c.args.text, codec.Closed) == nil,
	}
	if first.user != c.User {
		p.OriginalUser = &first.user
	}
	if first.account != c.Account {
		p.OriginalAccount = &first.account
	}
	return p
}

// withoutCredentials gives a copy of the text with a digest in place of each bound key, token, secret or password.
func (a *arguments) withoutCredentials() []byte {
	text := slices.Clone(a.text)
	for _, b := range a.settings.bindings {
		name := suggest.Fold(b.path)
		if slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			text, _ = b.set(text, a.contract.Schema, []byte(`"[bound `+digest(b.value)+`]"`)) // it was set once already
		}
	}
	return text
}

var credentialEndings = []string{"key", "token", "secret", "password", "credential", "credentials", "auth", "authorization", "cookie"}

// digest tells values apart without showing them. It is empty for nothing.
func digest(value []byte) string {
	if len(value) == 0 {
		return ""
	}
	hash := fnv.New64a()
	_, _ = hash.Write(value)                        // it never fails
	return strconv.FormatUint(hash.Sum64()>>24, 36) // too few bits to give a credential away
}

// Resume runs a call that has waited, in any process, with exactly the plan's arguments.
//
// It takes every step again, so that hooks set their credentials and gates can still refuse, but no hook changes the arguments
// a second time, and an approver's [ErrPending] now counts as consent. It fails if the executor is another
// user's, or if the arguments no longer fit the schema or the bound values. An error is an [*Error].
func (ex *Executor) Resume(ctx context.Context, tool *Tool, plan *Plan, opts ...Option) (*Result, error) {
	plan = new(*cmp.Or(plan, &Plan{}))
	call := ex.newCall(tool, slices.Clone(plan.Arguments), opts)
	call.resumed, call.FromModel = plan, plan.FromModel
	call.ID, call.Session = cmp.Or(plan.CallID, call.ID), plan.Session
	call.User, call.Account = *cmp.Or(plan.OriginalUser, &plan.User), *cmp.Or(plan.OriginalAccount, &plan.Account)
	return call.run(ctx, (*Call).acceptPlan)
}

func (c *Call) acceptPlan() error {
	s, plan := c.settings, c.resumed
	switch {
	case plan.Version != planVersion:
		return Errorf(Misconfigured, "the plan is missing, or has version %d; this executor reads version %d", plan.Version, planVersion)
	case !c.Tool().SameAs(&Tool{Spec: Spec{Toolkit: plan.Toolkit, Slug: plan.Slug, Input: c.Tool().Spec.Input}}):
		return Errorf(Misconfigured, "the plan is for %q of toolkit %q", plan.Slug, plan.Toolkit)
	case s.user != "" && s.user != c.User && s.user != plan.User, s.account != "" && s.account != c.Account && s.account != plan.Account:
		return Errorf(Unauthorized, "the plan is for another user or account")
	}
	c.args.set(c.original)
	if err := c.args.validate(); err != nil {
		return err
	}
	if !sameJSON(c.original, c.args.withoutCredentials()) {
		return Errorf(Unauthorized, "the plan was made with other bound values")
	}
	if plan.Declared {
		return c.args.contract.Check(c.args.text, codec.Closed)
	}
	return nil
}

// checkPlannedTarget fails unless the hooks have again chosen the user, account and base URL that were approved.
// Putting those in afterwards would pair them with credentials that were chosen for others.
func (c *Call) checkPlannedTarget() error {
	plan := c.resumed
	if c.User != plan.User || c.Account != plan.Account || digest([]byte(c.Auth.BaseURL)) != plan.BaseURL {
		return Errorf(Unauthorized, "the hooks now choose another user, account or base URL than was approved; resume with the hooks and context values that made the plan")
	}
	c.ID, c.Session = cmp.Or(plan.CallID, c.ID), plan.Session
	return nil
}
