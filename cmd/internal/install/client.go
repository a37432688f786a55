package install

import (
	"path/filepath"
	"runtime"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// client is an agent's spec, with what installing does with it.
type client struct {
	// Spec and Setup describe the hook files, which may be those of a client that this one shares them with.
	*agents.Spec
	*agents.Setup
	// self is the client itself.
	self    *agents.Spec
	windows bool
}

func clientOf(spec *agents.Spec) *client {
	c := &client{Spec: spec, Setup: &spec.Setup, self: spec, windows: runtime.GOOS == "windows"}
	if owner := spec.Setup.Shares; owner != nil {
		// It looks for the files in their usual places, and has its own ways of not running them.
		files, own := *owner, spec.Setup
		files.Title = spec.Title
		c.Spec, c.Setup = &files, &files.Setup
		c.FolderVariable, c.HomeVariable, c.Managed, c.Comments = "", "", agents.SystemPaths{}, own.Comments
		c.ObeysLocks, c.Typed = own.ObeysLocks, own.Typed
		c.OffSettings, c.Probe, c.ProbeDecision, c.Shell = own.OffSettings, own.Probe, own.ProbeDecision, own.Shell
	}
	return c
}

// named returns the clients with those names, or all of them for none.
func named(names []call.Agent) []*client {
	var clients []*client
	for _, spec := range agents.Clients() {
		if len(names) == 0 || slices.Contains(names, spec.Agent) {
			clients = append(clients, clientOf(spec))
		}
	}
	return clients
}

func allClients() []*client { return named(nil) }

// chosen returns the named clients or else those on this machine and those installed earlier, and the default one
// if there is none.
func chosen(names, earlier []call.Agent, home string) []*client {
	if len(names) > 0 {
		return named(names)
	}
	found := slices.DeleteFunc(allClients(), func(c *client) bool {
		return !slices.Contains(earlier, c.self.Agent) && !c.present(home)
	})
	if len(found) == 0 {
		return []*client{clientOf(agents.Default)}
	}
	return found
}

// present reports whether the client is on this machine.
func (c *client) present(home string) bool {
	own := &c.self.Setup
	hasFolder := own.Folder != "" && disk.Exists(own.UserFolder(home))
	inHome := func(folder string) bool { return disk.Exists(filepath.Join(home, folder)) }
	onPath := func(name string) bool { return Program(name).exists() }
	return hasFolder || slices.ContainsFunc(own.Signs, inHome) ||
		onPath(string(c.self.Agent)) || slices.ContainsFunc(own.Commands, onPath)
}

func (c *client) userPath(home string) string { return filepath.Join(c.UserFolder(home), c.UserFile) }

// repoPaths returns the files in a worktree from which the client reads hooks, the one to write first.
func (c *client) repoPaths(repo *gitx.Repo, home string) []string {
	var paths []string
	for _, rel := range c.RepoFiles {
		// In a home that is itself a repository, that file is the user's.
		if path := repo.Abs(rel); gitx.Resolve(path) != gitx.Resolve(c.userPath(home)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// paths returns every file from which the client reads hooks in repo, which may be nil.
func (c *client) paths(repo *gitx.Repo, home string) []string {
	if repo == nil {
		return []string{c.userPath(home)}
	}
	return append([]string{c.userPath(home)}, c.repoPaths(repo, home)...)
}
