package install

import (
	"fmt"
	"path/filepath"

	"gitvow/gate/paths"
	"gitvow/gitx"
)

// travels reports whether git may take one of the user's files to other machines:
// a repository tracks it, or it is linked into one that does not ignore it.
func travels(path, home string) bool {
	resolved := gitx.Resolve(path)
	repo, err := gitx.Find(filepath.Dir(resolved))
	if err != nil {
		return false
	}
	if tracked, _ := repo.Tracks(resolved); tracked { // a repository that git cannot read takes nothing anywhere
		return true
	}
	if paths.Within(gitx.Resolve(home), repo.Root) {
		return false // most of a home that is a repository stays untracked
	}
	rel, inside := committable(repo, resolved)
	ignored, err := repo.Ignored(rel)
	return inside && err == nil && !ignored
}

// userEdit returns the edit of a client's user file. One that travels
// names gitvow through PATH, and changes only with consent.
func (r *run) userEdit(c *client) (edit, error) {
	path, fastest := c.userPath(r.Home), r.Program.fastest()
	if !travels(path, r.Home) {
		return c.settingsEdit(path, fastest), nil
	}
	situation := fmt.Sprintf("%s is kept in git, as %s", r.shown(path), r.shown(gitx.Resolve(path)))
	program := Program(fastest.name())
	if !program.is(fastest) {
		program = fullName
	}
	if !Program(fullName).is(r.Program) {
		return edit{}, problem{
			situation + ", so it can name gitvow only through PATH, where this one is not",
			"Put gitvow on PATH, or run 'gitvow install' in each repository.",
		}
	}
	e := c.settingsEdit(path, program)
	if pending, err := e.pending(); !pending {
		return e, err
	}
	question := "Change it, so that " + c.Title + " needs gitvow on PATH on every machine that has the file?"
	return e, r.ask(situation, question)
}
