package install

import (
	"path/filepath"
	"strings"

	"gitvow/gate/paths"
	"gitvow/gitx"
)

// applyIn makes an edit of a file that may lie in repo's worktree. A tracked
// file changes only with consent, and any other is kept out of commits.
func (r *run) applyIn(repo *gitx.Repo, e edit, purpose string) (changed bool, err error) {
	path := gitx.Resolve(e.path)
	tracked, err := tracks(repo, path)
	if err != nil {
		return false, err
	}
	if tracked {
		if pending, err := e.pending(); !pending {
			return false, err
		}
		if err := r.ask(r.shown(path)+" is tracked by git", "Change it, "+purpose+"?"); err != nil {
			return false, err
		}
		r.report.Add(Warn, "Commit it, or the next checkout undoes the change.",
			"Changed the tracked file %s", r.shown(path))
	}
	if changed, err = r.apply(e); err != nil || tracked {
		return changed, err
	}
	return changed, r.hide(repo, path)
}

// undoIn is the reverse of applyIn. It leaves alone a tracked file that came with its hooks in it.
func (r *run) undoIn(repo *gitx.Repo, e edit) (changed bool, err error) {
	path := gitx.Resolve(e.path)
	if applied, _ := e.applied(); applied && !r.receipt(e).Exists() {
		if tracked, err := tracks(repo, path); err != nil || tracked {
			r.report.Add(Warn, "If nobody on the team uses them, remove them and commit that.",
				"Left gitvow's hooks in the tracked file %s", r.shown(path))
			return false, err
		}
	}
	if changed, err = r.undo(e); err != nil {
		return false, err
	}
	return changed, r.unhide(repo, path)
}

// hide lists a file in info/exclude, unless git would never commit it anyway.
func (r *run) hide(repo *gitx.Repo, path string) error {
	repo = holder(repo, path)
	rel, ok := committable(repo, path)
	if !ok {
		return nil
	}
	if ignored, err := repo.Ignored(rel); err != nil || ignored {
		return err
	}
	_, err := r.apply(exclusion(repo, rel))
	return err
}

func (r *run) unhide(repo *gitx.Repo, path string) error {
	repo = holder(repo, path)
	rel, ok := committable(repo, path)
	if !ok {
		return nil
	}
	_, err := r.undo(exclusion(repo, rel))
	return err
}

// holder returns the repository whose commits could hold a file that repo uses.
// Hooks and settings may come from a submodule, or be linked in from elsewhere.
func holder(repo *gitx.Repo, path string) *gitx.Repo {
	if !paths.Within(path, repo.CommonDir) {
		if other, err := gitx.Find(filepath.Dir(path)); err == nil {
			return other
		}
	}
	return repo
}

func tracks(repo *gitx.Repo, path string) (bool, error) { return holder(repo, path).Tracks(path) }

func committable(repo *gitx.Repo, path string) (rel string, ok bool) {
	rel, inside := repo.Rel(path)
	return rel, inside && !paths.Within(path, repo.CommonDir) && !strings.HasPrefix(rel, ".git/")
}

// exclusion goes at the top, so that several can be taken out in any order
// and leave the file as it was, with or without its last newline.
func exclusion(repo *gitx.Repo, rel string) edit {
	block := marker + "\n/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(rel) + "\n"
	return blockEdit(filepath.Join(repo.CommonDir, "info", "exclude"), block, func(content []byte) ([]byte, error) {
		return append([]byte(block), content...), nil
	})
}
