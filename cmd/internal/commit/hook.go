package commit

import (
	"context"
	"errors"
	"fmt"
	"os"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/commit/caller"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
)

// ErrStopped reports that the commit must not be made. Out has been told why.
var ErrStopped = errors.New("commit stopped")

// Hook is one run of a git hook.
type Hook struct {
	Flow
	Agent *agents.Shell // nil when a person commits
	Git   caller.Git
}

// Run handles an event with git's arguments for it, and returns nil or ErrStopped.
func (h Hook) Run(ctx context.Context, event session.GitHook, args []string) error {
	err := catchPanic(func() error {
		switch event {
		case session.PrepareCommitMsg:
			return h.prepare(ctx, args[0], args[1:])
		case session.CommitMsg:
			return h.finishMessage(ctx, args[0])
		}
		return h.land(ctx)
	})
	if err == nil || errors.Is(err, ErrStopped) {
		return err
	}
	return h.Failed(ctx, event, err)
}

// Failed tells of a failure of gitvow's own, and returns nil or ErrStopped. It
// stops an agent's commit, and a person's only under strict. Repo may be nil.
func (h Hook) Failed(ctx context.Context, event session.GitHook, err error) error {
	cause := plain.Text(err.Error())
	switch {
	case event == session.PostCommit:
		h.say("the commit is made, but its findings may come up again: %s", cause)
	case ctx.Err() != nil:
		return h.stop("commit interrupted; nothing is lost.")
	case h.Agent != nil && !h.onTrial():
		return h.stop("commit stopped, because it could not be checked: %s\n"+
			"Tell the person, and commit again once that is fixed.", cause)
	case h.wasStrict():
		return h.stop("commit stopped, because it could not be checked and the policy is strict: %s", cause)
	default:
		h.say("this commit was not checked for findings, and may lack its trailers: %s", cause)
	}
	return nil
}

func catchPanic(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error (%v); please report it", cause)
		}
	}()
	return do()
}

// onTrial reports whether the policy can be read and stops no commit.
func (h Hook) onTrial() (is bool) {
	_ = catchPanic(func() error { // one that cannot be read is no trial
		p, err := h.Gate.Policy(h.Repo)
		is = err == nil && p.Decisions.Mode == policy.Observe
		return err
	})
	return is
}

// wasStrict goes by the user's policy and the one in HEAD when the one in the worktree is what failed.
func (h Hook) wasStrict() (is bool) {
	_ = catchPanic(func() error { // a policy that cannot be read at all is not strict
		p, err := h.Gate.Policy(h.Repo)
		if err == nil {
			is = strict(p)
			return nil
		}
		user, err := h.Gate.Policy(nil)
		is = err == nil && strict(user)
		if !is {
			p, err = h.Gate.PolicyAt(h.Repo, "HEAD")
			is = err == nil && strict(p)
		}
		return err
	})
	return is
}

func (f Flow) say(format string, args ...any) { fmt.Fprintf(f.Out, "gitvow: "+format+"\n", args...) }

func (f Flow) stop(format string, args ...any) error {
	f.say(format, args...)
	return ErrStopped
}

// editor is how git will treat the message file.
type editor struct {
	Opens   bool   `json:"opens,omitempty"`
	Comment string `json:"comment,omitempty"`
	// Template holds the lines of the template that git has offered, and refuses if they come back unchanged.
	Template []string `json:"template,omitempty"`
}

func (e editor) read(file string) (trailer.Message, error) {
	text, err := os.ReadFile(file)
	if e.Opens {
		return trailer.Edited(string(text), e.Comment), err
	}
	return trailer.Given(string(text)), err
}
