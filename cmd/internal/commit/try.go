package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/ledger"
	"gitvow/cmd/internal/lists"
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
	// repeatsPick says that a cherry-pick brings back a change whose answers are spent.
	repeatsPick bool

	method  method
	content content
	// mayAmend is as in draft.
	mayAmend bool
	// replaced is what the commits that this one replaces have recorded.
	replaced record
	// repeated holds the spent answers of a commit that is being picked once more.
	repeated []findings.Answer
	// quotable holds the decisions of other commits that this one may repeat:
	// those that a reset has undone or its message quotes.
	quotable []findings.Answer
	// reusable holds those of the quotable ones that are not spent, and so can settle a finding.
	reusable []findings.Answer
	entries  ledger.Entries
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
	t.method.amend, t.mayAmend, err = t.amends(ctx, source)
	if err != nil {
		return err
	}
	if err := t.readAnswers(ctx); err != nil {
		return err
	}
	if !t.cardsAll() {
		if err := t.ledger().CatchUp(t.policy); err != nil {
			return err
		}
	}
	t.entries, err = t.ledger().Read()
	if err != nil || t.needsNoTrailers() {
		return err
	}
	t.content, err = t.readContent(t.progress, t.method)
	return err
}

// readAnswers reads what other commits have recorded that this one may take over.
func (t *try) readAnswers(ctx context.Context) (err error) {
	t.replaced, err = t.readRecord(ctx, just(replaced(t.progress, t.method)...))
	if err != nil {
		return err
	}
	if t.repeatsPick {
		t.repeated, t.replaced.answers = t.replaced.answers, nil
		t.method.automatic, t.progress.Picking = false, ""
	} else if len(t.progress.Squashing) > 0 {
		t.replaced.answers, err = t.unspent(ctx, t.replaced.answers, t.progress.Head, time.Time{})
		if err != nil {
			return err
		}
	}
	tips, err := t.undoneTips()
	if err != nil {
		return err
	}
	undone, undoneErr := t.reopenUndone(ctx, tips)
	squashed, squashedErr := t.squashedByReset(ctx, tips)
	if err := errors.Join(undoneErr, squashedErr); err != nil {
		return err
	}
	known := stamp{Answers: t.replaced.answers, Quoted: undone}
	offered := trailer.Given(t.progress.Offered)
	quoted, err := t.backed(ctx, slices.Concat(known.unknown(t.message), known.unknown(offered)))
	if err != nil {
		return err
	}
	// Where a rebase has stopped for an edit, a new commit is not git's replay. It may be a part of the stopped one.
	var split record
	if t.progress.Picked && !t.method.amend && t.progress.Picking != "" {
		split, err = t.readRecord(ctx, just(t.progress.Picking))
		if err != nil {
			return err
		}
		t.progress.Picking = ""
	}
	unspent, err := t.unspent(ctx, slices.Concat(quoted, split.answers), t.progress.Head, time.Time{})
	t.quotable, t.reusable = slices.Concat(undone, quoted), slices.Concat(undone, squashed, unspent)
	return err
}

// needsNoTrailers spares a person's commit the reading of a large index when no content could matter.
func (t *try) needsNoTrailers() bool {
	known := len(t.entries.Open) + len(t.entries.Touched) + len(t.replaced.answers) + len(t.quotable) + len(t.reusable)
	return !t.cardsAll() && known == 0 && !t.store().MayHaveAnswers()
}

// amends goes by git's command line or, where that cannot be seen, by what an amend keeps of HEAD.
// One that keeps nothing shows only afterwards, so maybe says that HEAD has trailers to lose.
func (t *try) amends(ctx context.Context, source []string) (surely, maybe bool, err error) {
	if t.Git.Subcommand != "" || t.progress.Head == "" {
		return t.Git.Amends(), false, nil
	}
	if slices.Equal(source, []string{"commit", "HEAD"}) {
		return true, false, nil
	}
	const tooRecentToTell = 2 * time.Second
	head, err := t.commitAt(ctx, "HEAD")
	if err != nil {
		return false, false, err
	}
	keepsDate := strings.HasPrefix(os.Getenv("GIT_AUTHOR_DATE"), fmt.Sprintf("@%d ", head.At.Unix()))
	if keepsDate && time.Since(head.At) > tooRecentToTell {
		return true, false, nil
	}
	return false, strings.Contains(head.Message, trailer.Prefix), nil
}

func (t *try) findItems(ctx context.Context) error {
	w := itemFinder{Flow: t.Flow, policy: t.policy, objects: t.objects, parent: t.content.parent, entries: t.entries}
	w.beside, w.merge = t.content.beside, t.content.merge
	w.recorded = byFinding(slices.Concat(t.replaced.answers, t.reusable))
	agents, err := w.ledger().AgentsFiles(w.entries, w.objects, t.content.changes)
	if err != nil {
		return err
	}
	// What an amended or repeated commit was carded for is in this one too.
	cardedBefore := t.repeated
	if t.content.amended != nil {
		cardedBefore = t.replaced.answers
	}
	held := lists.SetOf(gitx.Paths(t.content.changes))
	for _, answer := range cardedBefore {
		agents[findings.Parse(answer.Finding).PathAmong(held.Has)] = true
	}
	t.carded = func(path string) bool { return t.cardsAll() || agents[path] }
	w.carded = t.carded
	var commands []findings.Finding
	if !t.content.replay {
		commands = t.entries.Commands()
	}
	items, err := w.items(ctx, t.content.changes, commands)
	carried := t.carried()
	t.items = lists.Where(items, func(it item) bool { return !carried(it.Finding) })
	return err
}

// carried returns a test for the findings that an amend leaves as they were when they were answered.
func (t *try) carried() func(findings.Finding) bool {
	wasAnswered := findingsOf(lists.Where(t.replaced.answers, answered))
	amended := t.content.amended
	return func(f findings.Finding) bool {
		unchanged := len(amended) == 0
		if f.Path != "" {
			unchanged = !amended[f.Path]
		}
		return amended != nil && unchanged && wasAnswered[f.Text] && f.Kind != findings.KindCommand
	}
}

// noteReworks has each accept of exactly an item's change say which declined changes it fixes.
func (t *try) noteReworks(ctx context.Context) error {
	var fixes []audit.Fix
	for _, it := range t.items {
		if len(it.cover) == 1 && it.cover[0].Change == it.Change {
			fixes = append(fixes, audit.Fix{Finding: it.Finding, Answer: &it.cover[0]})
		}
	}
	return audit.NoteReworks(ctx, t.Repo, t.policy, t.content.parent, fixes)
}

func (t *try) stamp() stamp {
	s := stamp{Sessions: t.replaced.sessions, Agent: t.replaced.agent, OnlySessions: t.Agent != nil, Quoted: t.quotable}
	ownWork := !t.content.replay || len(t.content.changes) > 0
	if t.Agent != nil && ownWork {
		s.Sessions = append([]string{t.agentSession()}, s.Sessions...)
		s.Agent = string(t.Agent.Agent)
	}
	for _, it := range t.items {
		if it.Finding.Kind != findings.KindCommand { // each run of a command keeps its own answer
			s.Void = append(s.Void, it.Finding.Text)
		}
	}
	for _, answer := range t.replaced.answers {
		if findings.Parse(answer.Finding).PathAmong(t.content.amended.Has) != "" {
			s.Void = append(s.Void, answer.Finding)
		}
	}
	for _, answer := range t.repeated {
		s.Void = append(s.Void, answer.Finding)
	}
	void := lists.SetOf(s.Void)
	s.Answers = lists.Where(t.replaced.answers, func(a findings.Answer) bool { return !void[a.Finding] })
	for _, it := range t.items {
		s.Answers = append(s.Answers, it.recording()...)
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

// closes returns what the ledger need no longer hold once the commit is made.
func (t *try) closes() []closing {
	var closes []closing
	inItem := lists.SetBy(t.items, func(it item) string { return it.Finding.Text })
	for _, it := range t.items {
		closes = append(closes, closing{Finding: it.Finding.Text, Path: it.Finding.Path})
	}
	held := lists.SetOf(lists.Where(gitx.Paths(t.content.changes), t.carded))
	for _, finding := range t.entries.Open {
		// The commit's content has just been checked afresh. That replaces the findings that
		// earlier edits raised in its files, and those about providers that failed meanwhile.
		superseded := held[finding.Path]
		if finding.Path == "" && finding.Kind != findings.KindCommand {
			superseded = len(held) > 0
		}
		if superseded && !inItem[finding.Text] {
			closes = append(closes, closing{Finding: finding.Text, Path: finding.Path})
		}
	}
	for _, path := range t.entries.Touched {
		if held[path] {
			closes = append(closes, closing{Path: path})
		}
	}
	return closes
}
