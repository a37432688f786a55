package install

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// marker ends every shell line that gitvow writes into someone else's file.
const marker = "# gitvow"

// The hook gives up by itself after 50 seconds, and must do so before its client
// does: most clients run the call when a hook times out.
const (
	callTimeout = time.Minute
	holdTimeout = 10 * time.Minute // a request may wait for the phone
)

// client is an agent's spec, with what installing does with it.
type client struct {
	*agents.Spec
	*agents.Setup
}

// handler is one hook in a client's settings.
type handler agents.Handler

func clientOf(spec *agents.Spec) *client { return &client{spec, &spec.Setup} }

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

// chosen returns the named clients or else those on this machine, and the default one if there is none.
func chosen(names []call.Agent, home string) []*client {
	if len(names) > 0 {
		return named(names)
	}
	found := slices.DeleteFunc(allClients(), func(c *client) bool { return !c.present(home) })
	if len(found) == 0 {
		return []*client{clientOf(agents.Default)}
	}
	return found
}

func (c *client) present(home string) bool {
	return disk.Exists(c.UserFolder(home)) || Program(c.Agent).exists()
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

// matcher returns what selects every call at an event.
func (c *client) matcher(e agents.EventName) string {
	if e.Moment.HasCall() {
		return c.AnyTool
	}
	return ""
}

// handler returns what makes the client run p at an event.
func (c *client) handler(p Program, e agents.EventName) handler {
	args := p.hookArgs("--agent", string(c.Agent), e.Name)
	if c.Spec == agents.Default {
		args = p.hookArgs(e.Name)
	}
	line := p.word() + " " + strings.Join(args, " ")

	// A failure blocks only a tool call: blocking a prompt or the end of a turn would trap the person.
	const complain = "echo " + agents.NotRun + " >&2"
	onFailure := complain + "; exit 1"
	if e.Moment == agents.BeforeTool {
		onFailure = cmp.Or(c.RefuseUnrun, complain) + "; exit 2"
	}
	command := agents.HookCommand{
		Moment: e.Moment, Timeout: callTimeout, Args: args,
		Line:    line + " " + marker,
		Guarded: line + " || sh -c " + quote(onFailure) + " " + marker, // the inner sh suits login shells such as fish
	}
	switch e.Moment {
	case agents.Permission:
		command.Timeout = holdTimeout
	case agents.SessionEnd:
		command.Timeout = 0 // a longer one would let the hook hold up the client's exit
	}
	hasOwnName := p.name() == fullName || p.name() == smallName
	if hasOwnName && p.word() == filepath.ToSlash(string(p)) {
		command.Program = p.word()
	}
	return handler(c.Handler(command))
}

// paths returns every file from which the client reads hooks in repo, which may be nil.
func (c *client) paths(repo *gitx.Repo, home string) []string {
	if repo == nil {
		return []string{c.userPath(home)}
	}
	return append([]string{c.userPath(home)}, c.repoPaths(repo, home)...)
}
