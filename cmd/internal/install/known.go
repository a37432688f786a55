package install

import (
	"path/filepath"
	"slices"

	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// repository records a worktree that has gitvow's git hooks, so that the user's
// install can take over its agents, hand them back, and leave nothing behind.
type repository struct {
	Root      string `json:"root"`
	CommonDir string `json:"common_dir"`
	// Agents are those that a person installed here. With none, Ensure added the git hooks.
	Agents []call.Agent `json:"agents,omitempty"`
}

func (r *run) repositories() disk.Table[repository] {
	return disk.Table[repository]{Dir: filepath.Join(r.stateDir(), "repositories")}
}

// remember records a worktree, after change, unless that is nil, has had its list of agents.
func (r *run) remember(repo *gitx.Repo, change func([]call.Agent) []call.Agent) error {
	file := r.repositories().At(repo.Root)
	record, _, _ := file.Load() // a damaged one is written afresh
	record.Root, record.CommonDir = repo.Root, repo.CommonDir
	if change != nil {
		record.Agents = change(record.Agents)
	}
	return file.Save(record)
}

type knownRepo struct {
	*gitx.Repo
	agents []call.Agent
}

// known returns the recorded worktrees that still exist. One that was removed
// has left its git hooks in the main worktree, which then stands in for it.
func (r *run) known() []knownRepo {
	records, _ := r.repositories().All() // one that is damaged only goes without tidying
	var known []knownRepo
	for _, record := range records {
		if repo, ok := gitx.At(record.Root); ok {
			known = append(known, knownRepo{repo, record.Agents})
		} else if repo, ok := gitx.At(filepath.Dir(record.CommonDir)); ok && repo.CommonDir == record.CommonDir {
			if config, _ := readGitConfig(repo); config.program() != "" {
				known = append(known, knownRepo{Repo: repo})
			}
		} else if repo, err := gitx.Open(record.CommonDir, record.Root); err == nil && disk.Exists(record.Root) {
			known = append(known, knownRepo{repo, record.Agents}) // it is used through GIT_DIR
		}
	}
	return known
}

// wanted reports whether a person installed gitvow in a worktree of repo, or of a repository above it.
func wanted(repo *gitx.Repo, known []knownRepo) bool {
	return slices.ContainsFunc(known, func(other knownRepo) bool {
		return paths.Within(repo.CommonDir, other.CommonDir) && len(other.agents) > 0
	})
}
