package commit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/commit/message"
	"gitvow/cmd/internal/githook"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
	"gitvow/providers"
)

// draft is what prepare-commit-msg has decided, for the later hooks of the same git command.
type draft struct {
	ID      string        `json:"id"`
	Head    gitx.ObjectID `json:"head,omitempty"`
	At      time.Time     `json:"at"`
	Editor  editor        `json:"editor,omitzero"`
	Stamp   stamp         `json:"stamp"`
	Settles []settlement  `json:"settles,omitempty"`
}

// settlement is an open finding, or without one a touched file, that a commit deals with.
type settlement struct {
	Finding string `json:"finding,omitempty"`
	Path    string `json:"path,omitempty"`
}

func (f Flow) drafts() disk.Table[draft] {
	return disk.Table[draft]{Dir: filepath.Join(f.Repo.GitDir, filepath.FromSlash(githook.Pending))}
}

func (h Hook) draft() disk.File[draft] { return h.drafts().At(h.Git.ID) }

// keep saves the draft if it leaves the later hooks anything to do.
func (h Hook) keep(d draft) error {
	if !d.Editor.Opens && len(d.Settles) == 0 {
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

// write stamps the message file, unless git is going to refuse the message: trailers would defeat that.
// It notes in the draft which of the decisions that the message quotes are backed.
func (h Hook) write(ctx context.Context, d *draft, file string) error {
	m, err := d.Editor.read(file)
	if err != nil {
		return err
	}
	quoted, err := h.backed(ctx, d.Stamp.unknown(m))
	if err != nil {
		return err
	}
	d.Stamp.Quoted = append(d.Stamp.Quoted, quoted...)
	stamped := m.With(nil)
	if written := m.Written(); len(written) > 0 && !slices.Equal(written, d.Editor.Template) {
		stamped = d.Stamp.on(m)
	}
	if stamped.String() == m.String() {
		return nil
	}
	return disk.Replace(file, []byte(stamped.String()), 0o644, disk.Quick)
}

// finishMessage is commit-msg, the first hook to see what was typed in the editor.
func (h Hook) finishMessage(ctx context.Context, file string) error {
	d, found, err := h.draft().Load()
	if !found {
		return err
	}
	if err := h.write(ctx, &d, file); err != nil {
		return err
	}
	return h.keep(d)
}

// land is post-commit. It completes the trailers if they missed the message, as
// they do when --no-verify skips commit-msg after an editor, and closes what they record.
func (h Hook) land(ctx context.Context) error {
	d, found, err := h.draft().Load()
	if !found {
		return err
	}
	head, err := h.head(ctx)
	if err != nil {
		return err
	}
	// History now holds this very message, so only what was backed before the commit may stay.
	m := message.Given(head.Message)
	stamped := d.Stamp.on(m)
	if stamped.String() != m.String() {
		id, err := h.Repo.RewordHead(strings.TrimLeft(stamped.String(), "\n"))
		if err != nil {
			h.say("this commit landed without its trailers. Run 'git commit --amend --no-edit' to add them.")
			return errors.Join(err, h.discard(d))
		}
		h.say("corrected the trailers of this commit, which is now %s.", id.Short())
	}
	return errors.Join(h.close(d), h.discard(d), h.sweepDrafts(ctx, head.ID), h.store().Prune(time.Now()), providers.ClearCache(h.Repo))
}

// sweepDrafts finishes for the git commands that never reached post-commit:
// a merge, an abandoned message, a process killed just after it had committed.
func (f Flow) sweepDrafts(ctx context.Context, head gitx.ObjectID) error {
	const longestEdit = 24 * time.Hour
	drafts, err := f.drafts().All()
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
	l, err := f.readLegacy(ctx, just(head))
	recorded := spellings(l.answers)
	if err != nil || slices.ContainsFunc(d.Stamp.Answers, func(a findings.Answer) bool { return !recorded[spelling(a)] }) {
		return err
	}
	return f.close(d)
}

// close takes off the ledger what a commit has settled. A file stays on it
// while more of its change is left in the worktree or in a stash.
func (f Flow) close(d draft) error {
	var paths []string
	for _, s := range d.Settles {
		if s.Path != "" {
			paths = append(paths, s.Path)
		}
	}
	unfinished := set{}
	if len(paths) > 0 {
		dirty, dirtyErr := f.Repo.Dirty(paths...)
		stashed, stashErr := f.Repo.Stashed()
		if err := errors.Join(dirtyErr, stashErr); err != nil {
			return err
		}
		unfinished = setOf(slices.Concat(dirty, stashed))
	}
	var settled, closed []string
	for _, s := range d.Settles {
		settled = append(settled, s.Finding)
		if s.Finding != "" && !unfinished[s.Path] {
			closed = append(closed, s.Finding)
		}
	}
	finished := where(paths, func(path string) bool { return !unfinished[path] })
	return errors.Join(f.store().Close(closed...), f.store().Forget(finished...), f.withdraw(setOf(settled)))
}
