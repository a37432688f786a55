package commit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// try is one attempt at a commit.
type try struct {
	Hook
	progress gitx.Progress
	objects  *gitx.Objects
	policy   *policy.Policy
	message  trailer.Message

	method  method
	content content
	legacy  legacy
	// quotable holds the decisions of other commits that this one may repeat: those that a reset has undone or its message quotes.
	quotable []findings.Answer
	ledger   ledger
	carded   func(path string) bool
	items    []item
	putUpAt  time.Time // when the card went up

	preCommitHook func() string // its name, or "" for none
}

// cardsAll reports whether the commit is carded for all that it holds.
func (t *try) cardsAll() bool { return t.Agent != nil || t.policy.Decisions.Review == policy.ReviewAll }

func (t *try) read(ctx context.Context, source []string) (err error) {
	t.method = method{
		automatic:  t.Git.Automatic(),
		revert:     t.Git.Subcommand == "revert" || t.progress.Reverting || os.Getenv("GIT_REFLOG_ACTION") == "revert",
		ownsRevert: t.cardsAll(),
		sideBranch: len(t.progress.Merging) > 0 && t.onSideBranch(t.policy),
	}
	if t.method.amend, err = t.amends(ctx, source); err != nil {
		return err
	}
	if t.legacy, err = t.readLegacy(ctx, just(replaced(t.progress, t.method)...)); err != nil {
		return err
	}
	if t.quotable, err = t.reopenUndone(ctx); err != nil {
		return err
	}
	known := stamp{Answers: t.legacy.answers, Quoted: t.quotable}
	backed, err := t.backed(ctx, slices.Concat(known.unknown(t.message), known.unknown(trailer.Given(t.progress.Offered))))
	if err != nil {
		return err
	}
	t.quotable = append(t.quotable, backed...)
	if t.ledger, err = t.readLedger(); err != nil || t.needsNoTrailers() {
		return err
	}
	t.content, err = t.readContent(t.progress, t.method)
	return err
}

// needsNoTrailers spares a person's commit the reading of a large index when no content could matter.
func (t *try) needsNoTrailers() bool {
	known := len(t.ledger.open) + len(t.ledger.touched) + len(t.legacy.answers) + len(t.quotable)
	return !t.cardsAll() && known == 0 && !t.store().MayHaveAnswers()
}

// amends goes by git's command line or, where that cannot be seen, by what an amend keeps of HEAD.
func (t *try) amends(ctx context.Context, source []string) (bool, error) {
	if t.Git.ID != "" || t.progress.Head == "" {
		return t.Git.Amends(), nil
	}
	if slices.Equal(source, []string{"commit", "HEAD"}) {
		return true, nil
	}
	const tooRecentToTell = 2 * time.Second
	head, err := t.head(ctx)
	if err != nil {
		return false, err
	}
	return strings.HasPrefix(os.Getenv("GIT_AUTHOR_DATE"), fmt.Sprintf("@%d ", head.At.Unix())) && time.Since(head.At) > tooRecentToTell, nil
}

func (t *try) weigh(ctx context.Context) error {
	w := weighing{Flow: t.Flow, policy: t.policy, objects: t.objects, ledger: t.ledger}
	w.recorded = byFinding(slices.Concat(t.legacy.answers, t.quotable))
	agents, err := w.agentsFiles(t.content.changes)
	if err != nil {
		return err
	}
	if t.content.amended != nil { // what the amended commit was carded for is still in it
		held := setOf(pathsOf(t.content.changes))
		for _, answer := range t.legacy.answers {
			agents[fileOf(answer.Finding, held)] = true
		}
	}
	t.carded = func(path string) bool { return t.cardsAll() || agents[path] }
	w.carded = t.carded
	var commands []findings.Finding
	if !t.content.replay {
		commands = t.ledger.commands()
	}
	items, err := w.items(ctx, t.content.changes, commands)
	carried := t.carried()
	t.items = where(items, func(it item) bool { return !carried(it.Finding) })
	return err
}

// carried returns a test for the findings that an amend leaves as they were when they were answered.
func (t *try) carried() func(findings.Finding) bool {
	answered := set{}
	for _, answer := range t.legacy.answers {
		answered[answer.Finding] = answered[answer.Finding] || trailer.Answered(answer.Choice)
	}
	amended := t.content.amended
	return func(f findings.Finding) bool {
		unchanged := len(amended) == 0 || f.Path != "" && !amended[f.Path]
		return amended != nil && unchanged && answered[f.Text] && f.Kind != findings.KindCommand
	}
}

func (t *try) stamp() stamp {
	s := stamp{Sessions: t.legacy.sessions, OnlySessions: t.Agent != nil, Quoted: t.quotable}
	if t.Agent != nil && (!t.content.replay || len(t.content.changes) > 0) {
		s.Sessions = append([]string{t.agentSession()}, s.Sessions...)
	}
	for _, it := range t.items {
		if it.Finding.Kind != findings.KindCommand { // each run of a command keeps its own answer
			s.Void = append(s.Void, it.Finding.Text)
		}
	}
	for _, answer := range t.legacy.answers {
		if fileOf(answer.Finding, t.content.amended) != "" {
			s.Void = append(s.Void, answer.Finding)
		}
	}
	void := setOf(s.Void)
	s.Answers = where(t.legacy.answers, func(a findings.Answer) bool { return !void[a.Finding] })
	for _, it := range t.items {
		s.Answers = append(s.Answers, it.cover...)
	}
	return s
}

// agentSession names the committing session. Where the shell does not, the
// hook may have, when it recorded one of the commit's findings.
func (t *try) agentSession() string {
	raisedBy := ""
	for _, it := range t.items {
		raisedBy = cmp.Or(it.Finding.Session, raisedBy)
	}
	return cmp.Or(t.Session, raisedBy, string(t.Agent.Agent))
}

// settles returns what the ledger need no longer hold once the commit is made.
func (t *try) settles() []settlement {
	var settles []settlement
	inItem := set{}
	for _, it := range t.items {
		inItem[it.Finding.Text] = true
		settles = append(settles, settlement{Finding: it.Finding.Text, Path: it.Finding.Path})
	}
	held := setOf(where(pathsOf(t.content.changes), t.carded))
	for _, finding := range t.ledger.open {
		// The content speaks for whatever was raised about it, or about checking it, on the way.
		superseded := held[finding.Path] || finding.Path == "" && finding.Kind != findings.KindCommand && len(held) > 0
		if superseded && !inItem[finding.Text] {
			settles = append(settles, settlement{Finding: finding.Text, Path: finding.Path})
		}
	}
	for _, path := range t.ledger.touched {
		if held[path] {
			settles = append(settles, settlement{Path: path})
		}
	}
	return settles
}
