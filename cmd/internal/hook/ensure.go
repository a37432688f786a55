package hook

import (
	"os"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// ensure makes git run gitvow's hooks in a worktree. Finding out takes the full
// executable and several runs of git, so the session keeps the answer for as long
// as none of the files that it depends on changes.
func (r responder) ensure(repo *gitx.Repo) error {
	searchPath := os.Getenv("PATH")
	cache := disk.Cache[struct{}]{
		Path: r.session.Path("hooks-" + disk.Name(repo.Root+"\x00"+searchPath)),
		Key:  []string{"hooks 1"},
	}
	if _, ensured := cache.Load(); ensured {
		return nil
	}
	files, err := r.flows.Ensure(r.gate, repo)
	if err != nil {
		return err
	}
	inputs := make([]disk.Input, len(files))
	for i, path := range files {
		inputs[i] = disk.StampInput(path)
	}
	cache.Save(struct{}{}, inputs...)
	return nil
}
