package policy

import (
	"errors"
	"io/fs"

	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// LoadAt returns the policy that a commit holds, taken at its word, over the
// built-in rules and beside the organisation's. No user's policy or trust plays a
// part, so it is the same for everyone. It names no program to run: its providers
// are among UntrustedProviders. A Candidate stands in for the commit's own file.
func (l Loader) LoadAt(repo *gitx.Repo, commit gitx.ObjectID) (*Policy, error) {
	var layers []Layer
	committed, err := l.textAt(repo, commit)
	if err != nil {
		return nil, err
	}
	if committed.path != "" {
		layer, err := l.parse(verdict.Repository, committed)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	l.Fresh = true
	organisation, found, err := l.Layer(verdict.Organisation, nil)
	if err != nil {
		return nil, err
	}
	if found {
		layers = append(layers, organisation)
	}
	p := Stack(nil, l.Engines, layers...)
	if layer := p.Layer(verdict.Repository); layer != nil {
		layer.Trusted = false // its overrides have been applied; its programs must not run
	}
	return p, nil
}

func (l Loader) textAt(repo *gitx.Repo, commit gitx.ObjectID) (text, error) {
	if l.Candidate != "" {
		return readText(l.Candidate)
	}
	committed, err := inRevision(repo, string(commit))
	if committed.path != "" {
		committed.path = string(commit[:min(len(commit), 12)]) + ":" + committed.path
	}
	return committed, err
}

// inRevision reads the policy that a commit holds, or with "" the index. Its path is repository-relative.
func inRevision(repo *gitx.Repo, revision string) (text, error) {
	objects := repo.Objects()
	defer objects.Close()
	var found text
	for _, path := range trackedNames() {
		content, err := objects.Read(revision+":"+path, MaxSize)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return text{}, unreadable(path, err)
		case found.path != "":
			return text{}, twins(found.path, path)
		default:
			found = text{path, string(content)}
		}
	}
	return found, nil
}

func trackedNames() []string {
	paths := make([]string, len(Names))
	for i, name := range Names {
		paths[i] = Folder + "/" + name
	}
	return paths
}

// onlyInGit accounts for a worktree without a policy file. A sparse checkout's
// is in the index, and one that was deleted is an error until that is committed.
// Git is asked only if the index, or a snapshot from earlier, hints at either.
func (l Loader) onlyInGit(repo *gitx.Repo) (text, error) {
	dir := l.Dir(verdict.Repository, repo)
	remembered := disk.Exists(l.snapshotPath(dir))
	if !remembered && !repo.MayTrack(Folder+"/", Folder+"/policy.") {
		return text{}, nil
	}
	cache, cacheUsable := l.sparseCache(repo)
	if cacheUsable {
		if indexed, ok := cache.Load(); ok {
			return indexed, nil
		}
	}
	switch path, sparse, err := repo.Tracked(trackedNames()...); {
	case err != nil:
		return withoutIndex(repo, dir, err)
	case sparse:
		indexed, err := inRevision(repo, "")
		indexed.path = repo.Abs(path)
		if err == nil && cacheUsable {
			cache.Save(indexed)
		}
		return indexed, err
	case path != "":
		return text{}, deleted(repo, path, "git restore")
	}
	switch committed, err := inRevision(repo, "HEAD"); {
	case err != nil:
		return text{}, err
	case committed.path != "" && repo.IsBare():
		return text{repo.Abs(committed.path), committed.content}, nil
	case committed.path != "":
		return text{}, deleted(repo, committed.path, "git restore --staged --worktree")
	case remembered && l.Engines.Parse == nil:
		return text{}, call.ErrNeedsEngine // only the full executable changes snapshots
	case remembered && !l.Fresh:
		_ = disk.Remove(l.snapshotPath(dir)) // left behind, it costs only time
	}
	return text{}, nil
}

// withoutIndex goes by HEAD while the index cannot be read, so that the calls that repair it can be judged.
func withoutIndex(repo *gitx.Repo, dir string, indexErr error) (text, error) {
	committed, err := inRevision(repo, "HEAD")
	if err != nil {
		return text{}, &Error{File: dir, Cause: "git cannot say whether a policy belongs here (" + indexErr.Error() + ")",
			Fix: "repair the repository, so that 'git status' works"}
	}
	if committed.path != "" {
		committed.path = repo.Abs(committed.path)
	}
	return committed, nil
}

// Expect notes that HEAD holds a policy, so that its removal is noticed even if
// that was staged before any call was judged. A large index does not show it cheaply.
func (l Loader) Expect(repo *gitx.Repo) error {
	dir := l.Dir(verdict.Repository, repo)
	if dir == "" || l.Home == "" || disk.Exists(l.snapshotPath(dir)) {
		return nil
	}
	if committed, err := inRevision(repo, "HEAD"); committed.path == "" {
		return err
	}
	return disk.WriteFile(l.snapshotPath(dir), nil, disk.Quick)
}

func deleted(repo *gitx.Repo, path, restore string) *Error {
	return &Error{File: repo.Abs(path), Cause: "is tracked by git but has been deleted",
		Fix: "bring it back with '" + restore + " " + path + "', or have a person commit its removal"}
}
