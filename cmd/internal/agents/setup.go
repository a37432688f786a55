package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Setup is where a client keeps its hooks, and what can keep it from running them. Paths are slash-separated.
type Setup struct {
	Folder string // the client's own, below the home
	// FolderVariable moves that folder. HomeVariable moves the home in which the client looks for it.
	FolderVariable, HomeVariable string

	UserFile  string      // holds the user's hooks, in the client's folder
	RepoFiles []string    // hold a worktree's; install writes the first
	Managed   SystemPaths // holds those that an organisation pushes
	// Plugin is the gjson path in UserFile that is true while gitvow's plugin supplies the hooks.
	Plugin string

	Inherits bool   // in a linked worktree, it also reads the first of the main worktree's RepoFiles
	Merges   bool   // it runs a handler once, however many files hold it
	Comments bool   // its JSON may hold comments
	Flat     bool   // an event lists handlers, not groups of them, and the file has a version
	AnyTool  string // the matcher that selects every tool, if it needs one
	// Handler returns the entry that runs a command.
	Handler func(HookCommand) Handler
	// RefuseUnrun is a shell command that refuses a call with NotRun, if the client would not show standard error.
	RefuseUnrun string

	Trust       Trust
	OffSettings []OffSetting
	// Probe is a payload for the first event, with verbs for the folder and the command as JSON.
	Probe string
	// ProbeDecision is the gjson path at which the answer to Probe says "deny".
	ProbeDecision string

	// Guarded are the files and folders in the client's folder, or a project's of the same name, that decide which
	// hooks run. GuardedInRepo are the others in a project, and each of GuardedVariables may name one more.
	Guarded, GuardedInRepo, GuardedVariables []string
	// OffCommands are the client's own commands that can turn gitvow off. Each is a call.Switch's Subcommands.
	OffCommands [][]string
}

// SystemPaths is one file's place on each system.
type SystemPaths struct {
	Linux, Darwin, Windows string
}

// Here returns the place on this system.
func (p SystemPaths) Here() string {
	switch runtime.GOOS {
	case "darwin":
		return p.Darwin
	case "windows":
		return p.Windows
	}
	return p.Linux
}

// Trust is what a person must trust before a client runs hooks. Package install
// reads and writes each kind of record, with libraries that the hook does without.
type Trust int

// The kinds of trust.
const (
	TrustNothing Trust = iota
	TrustHooks         // each hook, by its hash in config.toml
	TrustFolders       // the project, in trustedFolders.json
)

// OffSetting is a setting that turns every hook off.
type OffSetting struct {
	RepoFiles []string // each overrides those before it, and the user's settings.json
	Key, Off  string   // a gjson path, and the JSON there that means off
	Name      string   // for people, where Key is not
}

// NotRun is what a registered command says when it cannot start gitvow.
const NotRun = "gitvow could not run. If it was moved or removed, a person must run gitvow install again."

// HookCommand is the way to start the hook at one event, in each form that a client's settings may take.
type HookCommand struct {
	Moment  Moment
	Timeout time.Duration // zero for the client's own

	Line    string // for a shell
	Guarded string // for a shell; if the hook cannot run, it says so, and before a tool it refuses the call
	// Program and Args need no shell. Program is empty unless, given to one without Args, it would still run the hook.
	Program string
	Args    []string
}

func (c HookCommand) seconds() int64 { return int64(c.Timeout / time.Second) }

// Handler is one hook in a client's settings. Each client uses some of the fields.
type Handler struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type"`
	Command    string   `json:"command,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int64    `json:"timeout,omitempty"`
	TimeoutSec int64    `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

// UserFolder returns the client's folder for the user whose home is given.
func (s *Setup) UserFolder(home string) string {
	if moved := s.movedFolder(os.Getenv); moved != "" {
		return moved
	}
	return filepath.Join(home, s.Folder)
}

// movedFolder returns the client's folder if a variable has moved it, and otherwise "".
func (s *Setup) movedFolder(getenv func(string) string) string {
	if folder := getenv(s.FolderVariable); filepath.IsAbs(folder) {
		return folder
	}
	if home := getenv(s.HomeVariable); filepath.IsAbs(home) {
		return filepath.Join(home, s.Folder)
	}
	return ""
}
