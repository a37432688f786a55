package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// client is what installing needs to know about one agent.
type client struct {
	agent call.Agent
	title string
	// folderVariable moves the client's folder, which is otherwise ~/.<agent>.
	folderVariable string
	userFile       string   // in the client's folder
	repoFile       string   // in a worktree
	otherRepoFiles []string // the client reads hooks from these too
	managed        systemPaths

	inherits bool // in a linked worktree, it also reads the main worktree's repoFile
	merges   bool // it runs a handler once, however many files hold it
	comments bool // its JSON may hold comments
	flat     bool // an event lists handlers, not groups of them, and the file has a version
	events   []event
	handler  func(Program, event) handler

	// trust and distrust, if set, follow the writing and the removal of a hooks file.
	trust, distrust func(r *run, c *client, hooksFile string) error

	switches []offSwitch
	// obstacle, if set, returns what else keeps the client from running a hooks file. repo may be nil.
	obstacle func(c *client, repo *gitx.Repo, home, hooksFile string) error
	// probe is a payload for the first event, with verbs for the folder and the command.
	probe string
	// decision is where the answer to probe says "deny".
	decision string
}

// event is a moment at which a client runs the hook.
type event struct {
	name    string
	gates   bool // the call must not run unless the hook did
	matcher string
	timeout time.Duration
}

// offSwitch is a setting that turns every hook off.
type offSwitch struct {
	repoFiles []string // each overrides those before it, and the user's settings.json
	key, off  string   // a gjson path, and the JSON there that means off
	name      string   // for people, where key is not
}

// handler is one hook in a client's settings. Each client uses some of the fields.
type handler struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type"`
	Command    string   `json:"command,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int64    `json:"timeout,omitempty"`
	TimeoutSec int64    `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

var clients = []*client{&claude, &codex, &gemini, &copilot}

// Agents lists the agents that can be installed.
func Agents() []string {
	var names []string
	for _, c := range clients {
		names = append(names, string(c.agent))
	}
	return names
}

// named returns the clients among agents, or all of them for none.
func named(agents []call.Agent) []*client {
	return slices.DeleteFunc(slices.Clone(clients), func(c *client) bool {
		return len(agents) > 0 && !slices.Contains(agents, c.agent)
	})
}

// chosen returns the named clients or else those on this machine, and Claude Code if there is none.
func chosen(agents []call.Agent, home string) []*client {
	if len(agents) > 0 {
		return named(agents)
	}
	if found := slices.DeleteFunc(named(nil), func(c *client) bool { return !c.present(home) }); len(found) > 0 {
		return found
	}
	return []*client{&claude}
}

func (c *client) present(home string) bool {
	return disk.Exists(c.folder(home)) || Program(c.agent).exists()
}

func (c *client) folder(home string) string {
	name := "." + string(c.agent)
	switch moved := os.Getenv(c.folderVariable); {
	case !filepath.IsAbs(moved):
		return filepath.Join(home, name)
	case c.agent == call.Gemini: // its variable stands in for the home, not the folder
		return filepath.Join(moved, name)
	default:
		return moved
	}
}

func (c *client) userPath(home string) string { return filepath.Join(c.folder(home), c.userFile) }

// repoPaths returns the files in a worktree from which the client reads hooks, the one to write first.
func (c *client) repoPaths(repo *gitx.Repo, home string) []string {
	var paths []string
	for _, rel := range append([]string{c.repoFile}, c.otherRepoFiles...) {
		// In a home that is itself a repository, that file is the user's.
		if path := repo.Abs(rel); gitx.Resolve(path) != gitx.Resolve(c.userPath(home)) {
			paths = append(paths, path)
		}
	}
	return paths
}

const notRun = "gitvow could not run. If it was moved or removed, a person must run gitvow install again."

// guarded returns a shell command that runs the hook and, if that fails, says so
// with complaint. It blocks only a tool call: blocking a prompt or the end of a
// turn would trap the person. The inner sh suits login shells such as fish.
func guarded(p Program, e event, complaint string, args ...string) string {
	status := 1
	if e.gates {
		status = 2
	}
	return fmt.Sprintf("%s || sh -c %s %s", hookLine(p, append(args, e.name)...), quote(fmt.Sprintf("%s; exit %d", complaint, status)), marker)
}

const complainOnStderr = "echo " + notRun + " >&2"

func hookLine(p Program, args ...string) string {
	return p.word() + " " + strings.Join(p.hookArgs(args...), " ")
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }

// paths returns every file from which the client reads hooks in repo, which may be nil.
func (c *client) paths(repo *gitx.Repo, home string) []string {
	if repo == nil {
		return []string{c.userPath(home)}
	}
	return append([]string{c.userPath(home)}, c.repoPaths(repo, home)...)
}
