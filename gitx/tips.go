package gitx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Tip is a branch or an entry of the stash: a name that may be all that holds some commits.
type Tip struct {
	Branch  string   `json:"branch,omitempty"` // empty for a stash
	Commit  ObjectID `json:"commit"`
	Subject string   `json:"subject"` // a stash's is its message
}

// Authored is a commit's subject, and when it was first made.
type Authored struct {
	Subject string
	At      time.Time
}

// Main returns the top of the main worktree, which outlasts the linked ones.
// Where the git directory does not show it, it returns this worktree's.
func (r *Repo) Main() string {
	if r.GitDir != r.CommonDir && filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	return r.Root
}

// WorktreeEnding returns a linked worktree by the last parts of its path, as git worktree remove accepts it, or nil.
func (r *Repo) WorktreeEnding(parts string) *Repo {
	fields, _ := r.list("\n", "worktree", "list", "--porcelain") // git would fail to remove it too
	for _, field := range fields {
		if path, ok := strings.CutPrefix(field, "worktree "); ok && strings.HasSuffix(path, "/"+parts) {
			if found, err := Find(path); err == nil && found.GitDir != r.CommonDir {
				return found
			}
		}
	}
	return nil
}

// HeadTip returns what is checked out. Its Branch is empty if HEAD is detached.
func (r *Repo) HeadTip() (Tip, error) {
	out, err := r.run("log", "-1", "--no-show-signature", "--format=%H %s", "HEAD", "--")
	commit, subject, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	return Tip{r.Branch(), ObjectID(commit), subject}, err
}

// BranchTips returns the local branches.
func (r *Repo) BranchTips() ([]Tip, error) {
	lines, err := r.list("\n", "for-each-ref", "--format=%(objectname) %(refname) %(subject)", "refs/heads")
	var tips []Tip
	for _, line := range lines {
		commit, rest, _ := strings.Cut(line, " ")
		ref, subject, _ := strings.Cut(rest, " ")
		tips = append(tips, Tip{strings.TrimPrefix(ref, "refs/heads/"), ObjectID(commit), subject})
	}
	return tips, err
}

// StashTips returns the stash, newest first.
func (r *Repo) StashTips() ([]Tip, error) {
	if r.neverStashed() {
		return nil, nil
	}
	lines, err := r.list("\n", "stash", "list", "--no-show-signature", "--format=%H %gs")
	tips := make([]Tip, len(lines))
	for i, line := range lines {
		commit, message, _ := strings.Cut(line, " ")
		tips[i] = Tip{Commit: ObjectID(commit), Subject: message}
	}
	return tips, err
}

// neverStashed tells without starting git that the stash, which is a reflog, is empty.
func (r *Repo) neverStashed() bool {
	_, logErr := os.Lstat(filepath.Join(r.CommonDir, "logs", "refs", "stash"))
	_, tableErr := os.Lstat(filepath.Join(r.CommonDir, "reftable"))
	return errors.Is(logErr, fs.ErrNotExist) && errors.Is(tableErr, fs.ErrNotExist)
}

// StashFiles returns the files that an entry of the stash holds changes to, untracked ones included.
func (r *Repo) StashFiles(stash ObjectID) ([]string, error) {
	return r.list("\x00", "stash", "show", "--include-untracked", "--name-only", "--no-renames", "-z", string(stash))
}

// beyondOthers selects the commits that some tips hold and that no branch, tag or remote will once doomed are gone.
func beyondOthers(tips, doomed []Tip) []string {
	var args []string
	for _, tip := range tips {
		args = append(args, string(tip.Commit))
	}
	args = append(args, "--not")
	for _, tip := range doomed {
		if tip.Branch != "" {
			args = append(args, "--exclude="+tip.Branch)
		}
	}
	return append(args, "--branches", "--tags", "--remotes", "--")
}

// OnlyOn returns the commits that only some tips hold once doomed are gone, newest first.
func (r *Repo) OnlyOn(tips, doomed []Tip) ([]Authored, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	args := append([]string{"log", "--no-show-signature", "--format=%at %s"}, beyondOthers(tips, doomed)...)
	lines, err := r.list("\n", args...)
	commits := make([]Authored, len(lines))
	for i, line := range lines {
		at, subject, _ := strings.Cut(line, " ")
		seconds, _ := strconv.ParseInt(at, 10, 64) // a commit without a date is as old as can be
		commits[i] = Authored{subject, time.Unix(seconds, 0)}
	}
	return commits, err
}

// Pack hands read a pack of the objects that only a tip holds once doomed are gone. The repository is not changed.
func (r *Repo) Pack(tip Tip, doomed []Tip, read func(io.Reader) error) error {
	objects, err := r.run(append([]string{"rev-list", "--objects"}, beyondOthers([]Tip{tip}, doomed)...)...)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := r.command("pack-objects", "--quiet", "--stdout")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(objects), &stderr
	pack, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := read(pack); err != nil {
		_ = cmd.Process.Kill() // the reader's error says more than either of these
		_ = cmd.Wait()
		return err
	}
	return failure(cmd, &stderr, cmd.Wait())
}

// Revive takes in a Pack, and makes the tip's branch, which must not exist, or puts it on top of the stash.
func (r *Repo) Revive(tip Tip, pack io.Reader) error {
	unpack := r.command("unpack-objects", "-q")
	unpack.Stdin = pack
	if _, err := output(unpack); err != nil {
		return err
	}
	if _, err := r.run("rev-list", "--quiet", "--objects", string(tip.Commit), "--not", "--all", "--"); err != nil {
		return fmt.Errorf("the repository no longer has the commits that it was built on: %w", err)
	}
	args := []string{"branch", "--no-track", "--", tip.Branch, string(tip.Commit)}
	if tip.Branch == "" {
		args = []string{"stash", "store", "--message=" + tip.Subject, string(tip.Commit)}
	}
	_, err := r.run(args...)
	return err
}
