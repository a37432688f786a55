package hook

import (
	"context"
	"slices"

	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// unknownDir stands for a directory that a line has worked out as it ran.
const unknownDir = "$TERMINAL_DIRECTORY"

// terminal returns where the session's shell is, if it keeps its directory between calls and has left its start.
func (r responder) terminal() (t session.Terminal) {
	if r.event.KeepsDir {
		t, _, _ = r.session.Terminal().Load() // one that cannot be read is at its start
	}
	return t
}

// inTerminal returns the event's call in the directory where it most likely runs.
func (r responder) inTerminal() call.Call {
	c := r.event.Call
	if dir := r.terminal().Dir; dir != "" && dir != unknownDir {
		c.Dir = dir
	}
	return c
}

// ruleOnAll judges a call with the others that its tool makes, and wherever else its terminal may be: the
// person may have skipped the last cd, and a client replaces a terminal that is busy or closed with a new one.
func (r responder) ruleOnAll(ctx context.Context, s *scene.Scene) (gate.Ruling, error) {
	var others verdict.Verdict
	othersAllowed := true
	for _, c := range r.event.Also {
		c.Time = s.Call.Time
		other := scene.Of(c, r.gate.Home)
		v, err := r.gate.Judge(ctx, other)
		if err != nil {
			return gate.Ruling{}, err
		}
		othersAllowed = othersAllowed && v.Action == verdict.Allow
		others = joined(joined(others, v), r.unmarkedCommit(other))
	}
	others = joined(others, r.unmarkedCommit(s))

	t, seen := r.terminal(), []string{"", s.Call.Dir}
	for _, dir := range []string{t.Dir, t.Before, r.event.Call.Dir} {
		if !r.event.KeepsDir || slices.Contains(seen, dir) {
			continue
		}
		seen = append(seen, dir)
		v, err := r.gate.Judge(ctx, r.sceneIn(dir))
		if err != nil {
			return gate.Ruling{}, err
		}
		others = joined(others, doubtful(v, dir))
	}

	ruling, err := r.rule(ctx, s)
	if ruling.Action == verdict.Allow && !othersAllowed { // it would spare them the client's prompt too
		ruling.Action = verdict.NoOpinion
	}
	if err == nil && ruling.Action != verdict.Deny {
		ruling.Verdict = joined(ruling.Verdict, others)
	}
	return ruling, err
}

// sceneIn sets the scene for the event's line in a terminal that is in dir.
func (r responder) sceneIn(dir string) *scene.Scene {
	c := r.event.Call
	if dir == unknownDir {
		c.Command = `cd "` + unknownDir + "\"\n" + c.Command
	} else {
		c.Dir = dir
	}
	return scene.Of(c, r.gate.Home)
}

// doubtful turns a verdict about a directory where the line probably does not run into a question at most.
func doubtful(v verdict.Verdict, dir string) verdict.Verdict {
	asks := verdict.Verdict{Stakes: v.Stakes}
	where := plain.Line(dir)
	if dir == unknownDir {
		where = "a directory that gitvow could not follow"
	}
	for _, m := range v.Matches {
		if v.Action >= verdict.Confirm && m.Action >= verdict.Confirm {
			m.Action, m.Reason = verdict.Confirm, m.Reason+", if the terminal is in "+where
			m.Instead = "Start the line with cd and an absolute path."
			asks.Action, asks.Matches = verdict.Confirm, append(asks.Matches, m)
		}
	}
	return asks
}

// joined adds to a verdict what is stricter in another, and what that one must record or keep.
func joined(v, other verdict.Verdict) verdict.Verdict {
	known := len(v.Matches)
	for _, m := range other.Matches {
		same := func(ours verdict.Match) bool { return ours.Rule == m.Rule && ours.Action >= m.Action }
		if m.Action >= verdict.Confirm && !slices.ContainsFunc(v.Matches[:known], same) {
			v.Matches = append(slices.Clip(v.Matches), m)
		}
	}
	if other.Action >= verdict.Confirm {
		v.Action = max(v.Action, other.Action)
		slices.SortStableFunc(v.Matches, func(a, b verdict.Match) int { return int(b.Action - a.Action) })
	}
	v.Findings = append(slices.Clip(v.Findings), other.Findings...)
	v.Stakes = v.Stakes.With(other.Stakes)
	return v
}

// unmarkedCommit refuses a commit in a terminal that git's hooks would take for a person's, and open the card on.
func (r responder) unmarkedCommit(s *scene.Scene) verdict.Verdict {
	if !r.event.Unmarked || len(rules.Commits(s)) == 0 {
		return verdict.Verdict{}
	}
	return verdict.Verdict{Action: verdict.Deny, Matches: []verdict.Match{{
		Rule: "commit-in-task", Action: verdict.Deny, Layer: verdict.Protection, Part: s.Call.Command,
		Reason:  "commits in a terminal where gitvow cannot tell the agent from the person",
		Instead: "Run the commit with the terminal tool.",
	}}}
}

// followTerminal notes where a line that may now run leaves its terminal.
func (r responder) followTerminal(s *scene.Scene) {
	if !r.event.KeepsDir || r.probe {
		return
	}
	t, from := r.terminal(), s.Call.Dir
	if t.Dir == unknownDir {
		s, from = r.sceneIn(unknownDir), unknownDir
	}
	to := unknownDir
	if end := s.Script.EndDir; !end.Unknown {
		to = scene.Resolve(end.Text)
	}
	if to != from && s.Script.EndDir.Text != from {
		moved := session.Terminal{Dir: to, Before: from, MovedBy: r.event.ID}
		_ = r.session.Terminal().Save(moved) // the next line is judged at the start too
	}
}

// settleTerminal takes the client's word, where it gives one, for whether the last line ran.
func (r responder) settleTerminal() {
	t := r.terminal()
	if t.Before == "" || t.MovedBy != r.event.ID {
		return
	}
	if r.event.Skipped {
		t.Dir = t.Before
	}
	_ = r.session.Terminal().Save(session.Terminal{Dir: t.Dir}) // at worst a line is judged in one more place
}
