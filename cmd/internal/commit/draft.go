package commit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/trailer"
	"gitvow/gitx"
	"gitvow/providers"
)

// draft is what prepare-commit-msg has decided, for the later hooks of the same git command.
type draft struct {
	ID     string        `json:"id"`
	Head   gitx.ObjectID `json:"head,omitempty"`
	At     time.Time     `json:"at"`
	Editor editor        `json:"editor,omitzero"`
	Stamp  stamp         `json:"stamp"`
	Closes []closing     `json:"settles,omitempty"`
	Parent gitx.ObjectID `json:"parent,omitempty"` // of the commit being made
	// Providers says that they were asked, and their cached answers end with the commit.
	Providers bool `json:"providers,omitempty"`
}

// closing is an open finding, or without one a touched file, that a commit deals with.
type closing struct {
	Finding string `json:"finding,omitempty"`
	Path    string `json:"path,omitempty"`
}

func (f Flow) drafts() disk.Table[draft] {
	return disk.Table[draft]{Dir: filepath.Join(f.Repo.GitDir, filepath.FromSlash(session.DraftsDir))}
}

func (h Hook) draft() disk.File[draft] { return h.drafts().At(h.Git.ID) }

// keep saves the draft if it leaves the later hooks anything to do.
func (h Hook) keep(d draft) error {
	if !d.Editor.Opens && len(d.Closes) == 0 && len(d.Stamp.Answers) == 0 && !d.Providers {
		return h.discard(d)
	}
	return disk.Locked(h.store().Dir, func() error { return h.draft().Save(d) })
}

// discard deletes a draft and, with the last one, the folder for which the hooks' shell tests.
func (f Flow) discard(d draft) error {
	if !f.drafts().At(d.ID).Exists() {
		return nil
	}
	return disk.Locked(f.store().Dir, func() error {
		err := f.drafts().At(d.ID).Delete()
		_ = os.Remove(f.drafts().Dir) // fails while another commit is under way
		return err
	})
}

// write puts m into the message file with the draft's stamp, and keeps the draft. A
// message that git is going to refuse gets no trailers, because they would defeat that.
func (h Hook) write(ctx context.Context, d draft, m trailer.Message, file string) error {
	quoted, err := h.backed(ctx, d.Stamp.unknown(m))
	if err != nil {
		return err
	}
	d.Stamp.Quoted = append(d.Stamp.Quoted, quoted...)
	if written := m.Written(); len(written) == 0 || slices.Equal(written, d.Editor.Template) {
		m = m.With(nil)
	} else {
		m = d.Stamp.on(m)
	}
	if there, err := d.Editor.read(file); err != nil || there.String() != m.String() {
		if err := disk.Replace(file, []byte(m.String()), 0o644, disk.Quick); err != nil {
			return err
		}
	}
	return h.keep(d)
}

// finishMessage is commit-msg, the first hook to see what was typed in the editor.
func (h Hook) finishMessage(ctx context.Context, file string) error {
	d, found, err := h.draft().Load()
	if !found {
		return err
	}
	m, err := d.Editor.read(file)
	if err != nil {
		return err
	}
	return h.write(ctx, d, m, file)
}

// land is post-commit. It completes the trailers if they missed the message, as
// they do when --no-verify skips commit-msg after an editor, or were garbled by a
// commit encoding other than UTF-8, and closes what they record.
func (h Hook) land(ctx context.Context) error {
	d, found, err := h.draft().Load()
	if !found {
		return err
	}
	head, err := h.commitAt(ctx, "HEAD")
	if err != nil {
		return err
	}
	// History now holds this very message, so only what was backed before the commit may stay.
	m := trailer.Given(head.Message)
	stamped := d.Stamp.on(m)
	if stamped.String() != m.String() {
		id, err := h.Repo.RewordHead(strings.TrimLeft(stamped.String(), "\n"))
		if err != nil {
			h.say("this commit landed without its trailers. Run 'git commit --amend --no-edit' to add them.")
			return errors.Join(err, h.discard(d))
		}
		h.say("corrected the trailers of this commit, which is now %s.", id.Short())
	}
	return errors.Join(
		h.close(d), h.discard(d), h.sweepDrafts(ctx), h.store().Prune(time.Now()), providers.ClearCache(h.Repo),
	)
}

// sweepDrafts finishes for the git commands that never reached post-commit:
// a merge, an abandoned message, a process killed just after it had committed.
func (f Flow) sweepDrafts(ctx context.Context) error {
	const longestEdit = 24 * time.Hour
	drafts, err := f.drafts().All()
	if err != nil || len(drafts) == 0 {
		return err
	}
	head, err := f.Repo.CommitID("HEAD") // after the drafts, so that none is newer
	if errors.Is(err, gitx.ErrNoCommit) {
		err = nil
	} else if err != nil {
		return err
	}
	for _, d := range drafts {
		if d.Head != head {
			err = errors.Join(err, f.closeIfRecorded(ctx, d, head))
		}
		if d.Head != head || time.Since(d.At) > longestEdit {
			err = errors.Join(err, f.discard(d))
		}
	}
	return err
}

func (f Flow) closeIfRecorded(ctx context.Context, d draft, head gitx.ObjectID) error {
	if head == "" || len(d.Stamp.Answers) == 0 {
		return nil
	}
	latest, err := f.readRecord(ctx, just(head))
	recorded := spellings(latest.answers)
	missing := func(a findings.Answer) bool { return !recorded[spelling(a)] }
	if err != nil || slices.ContainsFunc(d.Stamp.Answers, missing) {
		return err
	}
	return f.close(d)
}

// close spends a commit's answers and takes off the ledger what it has settled.
// A file stays there while more of its change is left in the worktree or in a stash.
func (f Flow) close(d draft) error {
	var paths []string
	for _, s := range d.Closes {
		if s.Path != "" {
			paths = append(paths, s.Path)
		}
	}
	unfinished := lists.Set{}
	if len(paths) > 0 {
		dirty, dirtyErr := f.Repo.Dirty(paths...)
		stashed, stashErr := f.Repo.Stashed()
		if err := errors.Join(dirtyErr, stashErr); err != nil {
			return err
		}
		unfinished = lists.SetOf(slices.Concat(dirty, stashed))
	}
	var settled, closed []string
	for _, s := range d.Closes {
		settled = append(settled, s.Finding)
		if s.Finding != "" && !unfinished[s.Path] {
			closed = append(closed, s.Finding)
		}
	}
	finished := lists.Where(paths, func(path string) bool { return !unfinished[path] })
	return errors.Join(
		f.store().Spend(d.Parent, d.Stamp.Answers...),
		f.store().Close(closed...), f.ledger().Forget(finished...),
		f.waiting().Withdraw(f.Session, lists.SetOf(settled)),
	)
}
