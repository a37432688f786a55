package install

import (
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// UninstallRepository removes the hooks from a repository's worktrees and
// submodules. The git hooks stay while an agent that was not named needs them.
// Policies, findings and answers always stay.
func UninstallRepository(repo *gitx.Repo, options Options) (Report, error) {
	return start(options, repo, func(r *run) error {
		worktrees, err := repo.Worktrees()
		if err != nil {
			return err
		}
		for _, worktree := range worktrees {
			for _, c := range named(r.Agents) {
				r.report.failed(c.Title, r.dropFromRepo(c, worktree))
			}
		}
		stillNeeded := wanted(repo, r.known()) || r.hasUserInstall()
		if len(r.Agents) == 0 || !stillNeeded {
			for _, worktree := range worktrees {
				for _, each := range append(worktree.Submodules(), worktree) {
					r.dropGit(each)
				}
			}
		}
		if slices.ContainsFunc(named(r.Agents), r.installedForUser) {
			r.report.Add(Warn, "Run 'gitvow uninstall --user' to remove that too.",
				"Your user install still covers this repository")
		}
		return nil
	})
}

func (r *run) dropFromRepo(c *client, repo *gitx.Repo) error {
	removed, err := r.uninstallFromRepo(c, repo)
	for _, path := range removed {
		r.removed(c, path)
	}
	if err != nil || !r.repositories().At(repo.Root).Exists() {
		return err
	}
	return r.remember(repo, func(installed []call.Agent) []call.Agent {
		return slices.DeleteFunc(installed, func(agent call.Agent) bool {
			return clientOf(agents.Of(agent)).Agent == c.Agent // or it shared the file
		})
	})
}

// removed reports a removal, and names any other client that it leaves unguarded.
func (r *run) removed(c *client, path string) {
	r.report.Add(OK, "", "%s: removed the hooks from %s", c.Title, r.shown(path))
	for _, other := range allClients() {
		unasked := len(r.Agents) > 0 && !slices.Contains(r.Agents, other.self.Agent)
		if other.Agent == c.Agent && unasked && other.present(r.Home) {
			r.report.Add(Warn, "To guard both again, run 'gitvow install'.", "%s: ran those hooks too", other.Title)
		}
	}
}

// uninstallFromRepo returns the files that it changed.
func (r *run) uninstallFromRepo(c *client, repo *gitx.Repo) (removed []string, err error) {
	for _, path := range c.repoPaths(repo, r.Home) {
		moveTrust := r.followHooks(c, path)
		changed, err := r.undoIn(repo, c.settingsEdit(path, ""))
		if err != nil {
			return removed, err
		}
		if changed {
			removed = append(removed, path)
			r.distrust(c, path)
			moveTrust()
		}
	}
	return removed, nil
}

func (r *run) distrust(c *client, hooksFile string) {
	if c.Trust == agents.TrustHooks {
		_, err := r.undo(trustEdit(c.configPath(r.Home), hooksFile, nil))
		r.report.failed(c.Title, err)
	}
}

func (r *run) dropGit(repo *gitx.Repo) {
	subject := "Git in " + r.shown(repo.Root)
	if r.here != nil && r.here.CommonDir == repo.CommonDir {
		subject = "Git"
	}
	changed, err := r.uninstallGit(repo)
	if !r.report.failed(subject, err) && changed {
		r.report.Add(OK, "", "%s: removed the hooks", subject)
	}
}

// UninstallUser removes the user's hooks, and the git hooks that were added on
// their behalf. A repository that has its own install keeps it.
func UninstallUser(options Options) (Report, error) {
	return start(options, nil, func(r *run) error {
		for _, c := range named(r.Agents) {
			r.report.failed(c.Title, r.uninstallForUser(c))
		}
		if r.hasUserInstall() {
			return nil
		}
		known := r.known()
		for _, repo := range known {
			if !wanted(repo.Repo, known) {
				r.dropGit(repo.Repo)
			}
		}
		if dir := gitx.Outside(r.Home).GlobalHooksDir(); dir != "" {
			r.report.failed("Git", r.uninstallShared(dir))
		}
		return nil
	})
}

func (r *run) uninstallForUser(c *client) error {
	path := c.userPath(r.Home)
	moveTrust := r.followHooks(c, path)
	if changed, err := r.undo(c.settingsEdit(path, "")); err != nil || !changed {
		return err
	}
	r.removed(c, path)
	r.distrust(c, path)
	moveTrust()
	for _, repo := range r.known() {
		if slices.Contains(repo.agents, c.self.Agent) && len(c.repoPaths(repo.Repo, r.Home)) > 0 {
			r.report.failed(c.Title, r.installInRepo(c, repo.Repo))
		}
	}
	return nil
}
