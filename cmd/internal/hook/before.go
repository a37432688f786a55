package hook

import (
	"context"
	"errors"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ledger"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// answerCall judges a call, and passes on what has happened since the last one.
func (r responder) answerCall(ctx context.Context) (agents.Reply, error) {
	notice, err := r.missedCards()
	if err != nil {
		return agents.Reply{}, err
	}
	reply, refused := r.refuseForNotes()
	if !refused {
		reply, err = r.judge(ctx)
	}
	if err != nil {
		return reply, err
	}
	return r.withNews(reply, notice), nil
}

func (r responder) judge(ctx context.Context) (agents.Reply, error) {
	s := scene.Of(r.inTerminal(), r.gate.Home)
	s.CheckHooks = r.ensure
	ruling, err := r.ruleOnAll(ctx, s)
	if err != nil {
		return agents.Reply{}, err
	}
	v := ruling.Verdict
	unsettled, err := r.unsettled(ctx, s, v)
	if err != nil {
		return agents.Reply{}, err
	}
	if v.Action != verdict.Deny && r.asksForCard() {
		r.awaitAnswers()
		if reply, err := r.flows.Ask(r.gate, r.event); err != nil || reply.Dialog != nil {
			return reply, err
		}
	}
	var commits []session.Commit
	if v.Action != verdict.Deny {
		if commits, err = commitsOf(s); err != nil {
			return agents.Reply{}, err
		}
	}
	reply, err := r.carryOut(s, v, commits)
	// The log holds the verdict from before the session's approvals and grants, which a replay does not have.
	if !r.probe && !errors.Is(err, call.ErrNeedsEngine) {
		_ = journal.Of(r.gate.Home).Append(s, v) // a full disk must not stop the work that could free it
	}
	if unsettled != "" && reply.Action >= verdict.Confirm {
		reply.Reason += "\n" + unsettled
	}
	return r.withWayOut(s, ruling, reply), err
}

// carryOut lifts what the person has already approved, and prepares for a call that may then run.
func (r responder) carryOut(s *scene.Scene, v verdict.Verdict, commits []session.Commit) (agents.Reply, error) {
	if v.Action == verdict.Deny {
		return replyOf(v), nil
	}
	hooks, err := r.gitHooks(s)
	if err != nil {
		return agents.Reply{}, err
	}
	if err := r.adopt(s, v); err != nil {
		return agents.Reply{}, err
	}
	v, askedOnce := r.askOnce(s, v)
	v = r.granted(s, v)
	if v.Action == verdict.Allow {
		askedOnce = nil // revoking the grant must bring the question back
	}
	v = r.keep(s, v)
	refusal, requested, err := r.request(v)
	if err != nil || refusal != "" {
		return agents.Reply{Action: verdict.Deny, Reason: replyOf(v).Reason + "\n" + refusal}, err
	}
	if requested {
		v = verdict.Verdict{Findings: v.Findings}
	}
	v = r.record(v)
	if r.cannotAsk(v) {
		return agents.Reply{Action: verdict.Deny, Reason: replyOf(v).Reason + "\nThe call did not run. The person must fix that first."}, nil
	}
	if len(s.Call.Files) > 0 && s.Call.Kind != call.Read && s.Repo != nil {
		r.touch(s)
	}
	if r.event.Subagent != nil && s.Repo != nil {
		r.watchSubagent(s)
	}
	if commits != nil {
		_ = notePresence(r.session, r.event) // without it, the commit still stops once
		r.awaitAnswers()
	}
	for _, commit := range commits {
		commit.BySubagent = r.event.Subagent != nil
		_ = r.session.ExpectCommit(commit) // verify also finds one that misses its card
	}
	r.followTerminal(s)
	r.noteAsked(askedOnce, !requested)
	r.notePrompt()
	reply := replyOf(v)
	reply.GitHooks = hooks
	return reply, nil
}

// cannotAsk reports whether a verdict is a confirm that the client cannot be trusted to put to the person.
func (r responder) cannotAsk(v verdict.Verdict) bool {
	return v.Action == verdict.Confirm && !r.event.Abilities().Asks
}

// adopt sets up the git hooks wherever the session raises its first finding,
// since the person or a script may commit there.
func (r responder) adopt(s *scene.Scene, v verdict.Verdict) error {
	for _, raised := range v.Findings {
		root := raised.Repo.Root
		known := r.session.Worktrees().At(root)
		if known.Exists() {
			continue
		}
		if s.Repo == nil || root != s.Repo.Root || r.strayedInto(s.Repo) {
			// Any other failure is told at the end of the turn, and refuses the agent's own commit.
			if err := r.ensure(raised.Repo); errors.Is(err, call.ErrNeedsEngine) {
				return err
			}
			_ = known.Save(root) // only widens the sweep at the end of the turn
		}
	}
	return nil
}

// strayedInto reports whether an installed gitvow has yet to set up the repository that the session works in:
// it did not start there.
func (r responder) strayedInto(repo *gitx.Repo) bool {
	return disk.Exists(session.InstallDir(r.gate.Home)) && !session.HasGitHooks(repo)
}

// record keeps a call's findings for the commit. One that cannot be kept cannot wait, so the person is asked now.
func (r responder) record(v verdict.Verdict) verdict.Verdict {
	for _, raised := range v.Findings {
		raised.Finding.Subagent = r.event.Subagent != nil
		if err := ledger.Of(raised.Repo).Record(raised.Finding); err != nil {
			v.Action = verdict.Confirm
			v.Matches = slices.Insert(slices.Clip(v.Matches), 0, verdict.Match{
				Rule: "finding-not-recorded", Action: verdict.Confirm, Layer: verdict.Protection,
				Part:   raised.Finding.Text,
				Reason: raised.Finding.Reason + ", and that cannot be kept for the commit: " + err.Error(),
			})
		}
	}
	return v
}

// touch notes an edit that no rule flagged, since its content may yet raise a finding at the commit.
func (r responder) touch(s *scene.Scene) {
	touch := ledger.Of(s.Repo).Touch
	if r.event.Subagent != nil {
		touch = ledger.Of(s.Repo).TouchBySubagent
	}
	for _, file := range s.Files() {
		if rel, inside := s.Repo.Rel(file.Real); inside && file.Command == nil {
			_ = touch(rel) // the sweep notes it again
		}
	}
}

// watchSubagent begins a subagent's turn in a worktree, at its first call there that may change files unseen.
func (r responder) watchSubagent(s *scene.Scene) {
	if s.Call.Kind != call.Shell && s.Call.Kind != call.MCP {
		return
	}
	l, subagent := ledger.Of(s.Repo), *r.event.Subagent
	if l.Watches(s.Call.Session, subagent) {
		return
	}
	// After a failure, its next call tries again.
	if err := r.session.Delegated().At(s.Repo.Root).Save(s.Repo.Root); err == nil {
		_ = l.BeginSubagent(s.Call.Session, subagent)
	}
}
