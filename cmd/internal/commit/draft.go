package commit

import (
	"cmp"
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
	// MayAmend says that the commit was taken for a new one, but may turn out to replace Head and its trailers.
	MayAmend bool `json:"may_amend,omitempty"`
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

// saveDraft saves it only if it leaves the later hooks anything to do.
func (h Hook) saveDraft(d draft) error {
	if !d.Editor.Opens && len(d.Closes) == 0 && len(d.Stamp.Answers) == 0 && !d.Providers && !d.MayAmend {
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
		stamped := d.Stamp.on(m)
		h.tellOfRemoved(m, stamped, d.Stamp)
		m = stamped
	}
	if there, err := d.Editor.read(file); err != nil || there.String() != m.String() {
		// In place, as git writes it: in a shared repository its owner and mode must stay.
		if err := os.WriteFile(file, []byte(m.String()), 0o644); err != nil {
			return err
		}
	}
	return h.saveDraft(d)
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
	if d.MayAmend && head.Parent() != d.Head {
		d, err = h.asAmend(ctx, d)
		if err != nil {
			return err
		}
	}
	// History now holds this very message, so only what was backed before the commit may stay.
	text, mixed, err := h.messageOf(ctx, head, d)
	if err != nil {
		return err
	}
	m := trailer.Given(text)
	stamped := d.Stamp.on(m)
	if mixed || stamped.String() != m.String() {
		id, err := h.Repo.RewordHead(strings.TrimLeft(stamped.String(), "\n"), h.Git.SigningKey())
		if err != nil {
			h.say("this commit landed without its trailers. Run 'git commit --amend --no-edit' to add them.")
			return errors.Join(err, h.discard(d))
		}
		if mixed {
			h.say("this commit is now %s, with its message in UTF-8 like its trailers.", id.Short())
		} else {
			h.say("corrected the trailers of this commit, which is now %s.", id.Short())
		}
		h.tellOfRemoved(m, stamped, d.Stamp)
	}
	return errors.Join(
		h.close(d), h.discard(d), h.sweepDrafts(ctx), h.store().Prune(time.Now()), providers.ClearCache(h.Repo),
	)
}

// asAmend corrects a draft if HEAD has turned out to replace the commit that it was to follow. The
// draft's own answers lead on from that commit, so they join that one's as they would in a squash.
func (h Hook) asAmend(ctx context.Context, d draft) (draft, error) {
	former, formerErr := h.withChanges(ctx, d.Head)
	made, madeErr := h.withChanges(ctx, "HEAD")
	old, recordErr := h.readRecord(ctx, just(d.Head))
	if err := errors.Join(formerErr, madeErr, recordErr); err != nil || !slices.Equal(former.Parents, made.Parents) {
		return d, err
	}
	before, after := lists.SetOf(gitx.Paths(former.Changes)), lists.SetOf(gitx.Paths(made.Changes))
	stillHeld := func(a findings.Answer) bool {
		path := findings.Parse(a.Finding).PathAmong(before.Has)
		return path == "" || after[path]
	}
	d.Parent = made.Parent()
	d.Stamp.Sessions = slices.Concat(d.Stamp.Sessions, old.sessions)
	d.Stamp.Agent = cmp.Or(d.Stamp.Agent, old.agent)
	d.Stamp.Answers = lists.Where(slices.Concat(old.answers, d.Stamp.Answers), stillHeld)
	return d, nil
}

// tellOfRemoved names the decisions that have left a message with nothing in their place, such as an example.
func (f Flow) tellOfRemoved(before, after trailer.Message, s stamp) {
	kept, outdated := lists.SetOf(after.Decisions()), lists.SetOf(s.Void)
	recorded := findingsOf(answersIn(after))
	superseded := func(a findings.Answer) bool { return outdated[a.Finding] || recorded[a.Finding] }
	var removed []string
	for _, line := range before.Decisions() {
		if kept[line] {
			continue
		}
		line = f.readable(line)
		if !slices.ContainsFunc(answersIn(trailer.Given(line)), superseded) {
			removed = append(removed, shortLine(line))
		}
	}
	if len(removed) > 0 {
		f.say("left out of the message, because it reads as a decision and none was made for this commit:\n%s"+
			"To keep such a line as an example, start it with '> '.", list(removed))
	}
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
