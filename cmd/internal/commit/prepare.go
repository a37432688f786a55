package commit

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"gitvow/cmd/internal/commit/message"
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
