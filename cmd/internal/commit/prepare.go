package commit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"gitvow/cmd/internal/commit/message"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// prepare is prepare-commit-msg, the one hook that runs for every way of
// committing, sees the final content and can still stop the commit. source is
// git's word for where the message came from, and for "commit" the commit.
func (h Hook) prepare(ctx context.Context, file string, source []string) error {
	progress, err := h.Repo.Progress()
	if err != nil {
		return err
	}
	if h.Git.Automatic() && len(progress.Merging) == 0 && len(progress.Folding) == 0 {
		return nil // a clean pick keeps its message, whatever the policy says today
	}
	if err := h.sweepDrafts(ctx, progress.Head); err != nil {
		return err
	}
	d, decided, err := h.draft().Load()
	if err != nil {
		return err
	}
	if !decided || h.Git.ID == "" {
		if d, err = h.decide(ctx, progress, file, source); err != nil {
			return err
		}
	}
	if err := h.write(ctx, &d, file); err != nil {
		return err
	}
	return h.keep(d)
}

// decide settles everything about the commit, asking a person if need be.
func (h Hook) decide(ctx context.Context, progress gitx.Progress, file string, source []string) (draft, error) {
	d := draft{ID: h.Git.ID, Head: progress.Head, At: time.Now().UTC()}
	t := try{Hook: h, progress: progress, objects: h.Repo.Objects()}
	t.preCommitHook = sync.OnceValue(func() string { return h.Repo.HookName("pre-commit") })
	defer t.objects.Close()
	var err error
	if d.Editor, t.message, err = h.openMessage(file, source); err != nil {
		return d, err
	}
	if t.policy, err = h.Gate.Policy(h.Repo); err != nil {
		return d, err
	}
	if err := t.read(ctx, source); err != nil {
		return d, err
	}
	if err := t.weigh(ctx); err != nil {
		return d, err
	}
	if err := t.ask(ctx); err != nil {
		return d, err
	}
	d.Stamp, d.Settles = t.stamp(), t.settles()
	return d, nil
}

func (h Hook) openMessage(file string, source []string) (editor, message.Message, error) {
	template := slices.Contains(source, "template")
	// Git says ":" when it opens no editor, but a person may have chosen that one.
	e := editor{Opens: os.Getenv("GIT_EDITOR") != ":" || len(source) == 0 || source[0] == "" || template}
	if e.Opens {
		var err error
		if e.Comment, err = h.Repo.CommentSetting(); err != nil {
			return e, message.Message{}, err
		}
	}
	m, err := e.read(file)
	if template {
		e.Template = m.Written()
	}
	return e, m, err
}

// try is one attempt at a commit.
type try struct {
	Hook
	progress gitx.Progress
	objects  *gitx.Objects
	policy   *policy.Policy
	message  message.Message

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
	}
	if t.method.amend, err = t.amends(ctx, source); err != nil {
		return err
	}
	if t.content, err = t.readContent(t.progress, t.method); err != nil {
		return err
	}
	if t.legacy, err = t.readLegacy(ctx, just(t.content.replaces...)); err != nil {
		return err
	}
	if t.quotable, err = t.reopenUndone(ctx); err != nil {
		return err
	}
	backed, err := t.backed(ctx, stamp{Answers: t.legacy.answers, Quoted: t.quotable}.unknown(t.message))
	if err != nil {
		return err
	}
	t.quotable = append(t.quotable, backed...)
	t.ledger, err = t.readLedger()
	return err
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
		s.Sessions = append([]string{cmp.Or(t.Session, string(t.Agent.Agent))}, s.Sessions...)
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
