package commit

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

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
	repeatsPick, err := h.repeatsSpent(ctx, progress)
	if err != nil {
		return err
	}
	if h.Git.Automatic() && !repeatsPick && len(progress.Merging) == 0 && len(progress.Folding) == 0 {
		return nil // a clean pick keeps its message, whatever the policy says today
	}
	if err := h.sweepDrafts(ctx); err != nil {
		return err
	}
	d, decided, err := h.draft().Load()
	if err != nil {
		return err
	}
	// Read before the card, because any other commit that is tried meanwhile overwrites the file.
	editor, m, err := h.openMessage(file, source)
	if err != nil {
		return err
	}
	if !decided || h.Git.ID == "" {
		t := try{Hook: h, progress: progress, message: m, repeatsPick: repeatsPick}
		d, err = t.decide(ctx, source)
		if err != nil {
			return err
		}
		d.Editor = editor
	}
	return h.write(ctx, d, m, file)
}

// decide works out everything about the commit, asking a person if need be.
func (t *try) decide(ctx context.Context, source []string) (d draft, err error) {
	t.objects = t.Repo.Objects()
	defer t.objects.Close()
	t.preCommitHook = sync.OnceValue(func() string { return t.Repo.HookName("pre-commit") })
	t.policy, err = t.loadPolicy()
	if err != nil {
		return d, err
	}
	if err := t.read(ctx, source); err != nil {
		return d, err
	}
	if err := t.findItems(ctx); err != nil {
		return d, err
	}
	if err := t.ask(ctx); err != nil {
		return d, err
	}
	if err := t.noteReworks(ctx); err != nil {
		return d, err
	}
	t.warnOfVerify(ctx)
	return draft{
		ID: t.Git.ID, Head: t.progress.Head, At: time.Now().UTC(), Stamp: t.stamp(), Closes: t.closes(),
		Parent: t.content.parent, MayAmend: t.mayAmend,
		Providers: len(t.policy.Providers()) > 0 && slices.ContainsFunc(gitx.Paths(t.content.changes), t.carded),
	}, nil
}

// loadPolicy lets a person commit the removal of the policy, which is otherwise
// a broken one. That commit is the last to go by it.
func (t *try) loadPolicy() (*policy.Policy, error) {
	p, err := t.Gate.Policy(t.Repo)
	broken, is := errors.AsType[*policy.Error](err)
	if !is || t.Agent != nil {
		return p, err
	}
	changes, stagedErr := t.Repo.Staged(t.progress.Head)
	removesIt := func(c gitx.Change) bool { return !c.New.Exists() && t.Repo.Abs(c.Path) == broken.File }
	if slices.ContainsFunc(changes, removesIt) {
		return t.Gate.PolicyAt(t.Repo, t.progress.Head)
	}
	return nil, errors.Join(err, stagedErr)
}

func (h Hook) openMessage(file string, source []string) (editor, trailer.Message, error) {
	template := slices.Contains(source, "template")
	// Git says ":" when it opens no editor, but a person may have chosen that one.
	e := editor{Opens: os.Getenv("GIT_EDITOR") != ":" || len(source) == 0 || source[0] == "" || template}
	if e.Opens {
		var err error
		e.Comment, err = h.Repo.CommentSetting()
		if err != nil {
			return e, trailer.Message{}, err
		}
	}
	m, err := e.read(file)
	if template {
		e.Template = m.Written()
	}
	return e, m, err
}
