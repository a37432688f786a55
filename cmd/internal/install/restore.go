package install

import (
	"slices"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Restore puts back the agents' hook files that a person installed in a worktree, which "git clean -x" deletes.
// It reports each, and each that it leaves because the file is there without the hooks. Usually it reports nothing.
func Restore(repo *gitx.Repo, home string) Report {
	if displacedByLFS(repo) {
		_ = Ensure(repo, home) // without post-commit, the next commit finishes this one's work
	}
	lost := lostClients(repo, home)
	if len(lost) == 0 {
		return nil
	}
	var report Report
	for _, c := range lost {
		path := c.repoPaths(repo, home)[0]
		if !disk.Exists(path) && restore(c, repo, home) == nil {
			report.Add(Warn, "Restart it if it is running. To do without them, run 'gitvow uninstall'.",
				"%s: put back gitvow's hooks in %s, which was deleted", c.Title, shown(path, home, repo))
		} else {
			report.failed(c.Title, c.lostFrom(repo, home))
		}
	}
	return report
}

func restore(c *client, repo *gitx.Repo, home string) error {
	program, err := Running()
	if err != nil {
		return err
	}
	_, err = start(Options{Home: home, Program: program}, repo, func(r *run) error { return r.installInRepo(c, repo) })
	return err
}

// lostClients returns those that a person installed in a worktree, and that have no hooks there now.
func lostClients(repo *gitx.Repo, home string) []*client {
	r := run{Options: Options{Home: home}}
	record, _, _ := r.repositories().At(repo.Root).Load() // a damaged one names none
	return slices.DeleteFunc(allClients(), func(c *client) bool {
		if !slices.Contains(record.Agents, c.self.Agent) || len(c.repoPaths(repo, home)) == 0 {
			return true
		}
		return slices.ContainsFunc(c.paths(repo, home), c.hasHooksIn) || c.provider(home) != ""
	})
}

func (c *client) lostFrom(repo *gitx.Repo, home string) error {
	return problem{
		"gitvow's hooks are gone from " + shown(c.repoPaths(repo, home)[0], home, repo) + ", so it is unguarded",
		"Run 'gitvow install --agent " + string(c.self.Agent) + "', or uninstall that agent if you meant this.",
	}
}
