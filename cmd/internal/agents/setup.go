package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Setup is where a client keeps its hooks, and what can keep it from running them. Paths are slash-separated.
type Setup struct {
	// Shares is the client whose hook files serve this one, which has none. Installing either installs both.
	Shares *Spec
	// Signs are the folders below the home, and Commands the programs, that show the client
	// to be on this machine. Its Folder and its Agent's name always do.
	Signs, Commands []string

	Folder string // the client's own, below the home; one in .config follows XDG_CONFIG_HOME
	// FolderVariable moves that folder. HomeVariable moves the home in which the client looks for it.
	FolderVariable, HomeVariable string

	UserFile  string      // holds the user's hooks, in the client's folder
	RepoFiles []string    // hold a worktree's; install writes the first
	Managed   SystemPaths // holds those that an organisation pushes
	// MoreManaged is a glob, beside Managed, for more such files. Each overrides those before it.
	MoreManaged string
	// Locks holds an organisation's other settings, for a client that keeps them apart from its hooks.
	Locks SystemPaths
	// Plugin is the gjson path in UserFile that is true while gitvow's plugin supplies the hooks.
	Plugin string

	Inherits bool   // in a linked worktree, it also reads the first of the main worktree's RepoFiles
	Merges   bool   // it runs a handler once, however many files hold it
	Comments bool   // its JSON may hold comments
	Flat     bool   // an event lists handlers, not groups of them, and the file has a version
	AnyTool  string // the matcher that selects every tool, if it needs one
	// SkipsLinks means that it ignores a project's hook file if that, or its folder, is a symlink.
	SkipsLinks bool
	// Handler returns the entry that runs a command.
	Handler func(HookCommand) Handler
	// Script, for a client whose hooks are JavaScript, is its part of the whole file that install writes.
	Script *string
	// Shell runs its commands: a program, LoginShell, or "" for sh.
	Shell string
	// RefuseUnrun is a shell command that refuses a call with NotRun, if the client would not show standard error.
	RefuseUnrun string

	Trust       Trust
	OffSettings []OffSetting
	// ObeysLocks means that an organisation can allow only its own hooks, in the ways that Claude Code has.
	ObeysLocks bool
	// Typed are the usual settings for whose sake it drops a whole file, hooks and all, if one has another type.
	Typed []TypedSettings
	// Probe is a payload for the first event, with verbs for the folder and the command as JSON.
	Probe string
	// ProbeDecision is the gjson path at which the answer to Probe says "deny", unless that is a Refusal.
	ProbeDecision string

	// Guarded are the files and folders in the client's folder, or a project's of the same name, that decide which
	// hooks run. GuardedInRepo are the others in a project, and each of GuardedVariables may name one more.
	Guarded, GuardedInRepo, GuardedVariables []string
	// GuardedInHome are those elsewhere below the user's home. A * in these or GuardedInRepo is any part of a name.
	GuardedInHome []string
	// Transcripts are globs, in the client's folder, for the records of its sessions that gitvow reads.
	Transcripts []string
	// OffCommands are the client's own commands that can turn gitvow off. Each is a call.Switch's Subcommands.
	OffCommands [][]string
	// OffFlags and OffVariables start the client without its hooks.
	OffFlags, OffVariables []string
	// RepoOffVariable starts it without a project's hooks.
	RepoOffVariable string
}

// LoginShell stands for the shell in the user's account.
const LoginShell = "$SHELL"

// quietBash is the environment in which Bash reads no start-up file, whose output would spoil the hook's answer.
// At the top level it reads .bashrc if its input is a socket, as it is under Node.
func quietBash() map[string]string { return map[string]string{"BASH_ENV": "", "SHLVL": "1"} }

// ByStatusFlag has the hook refuse a call with a Refusal, which no stray output can spoil.
const ByStatusFlag = "--by-status"

// ProbeVariable is set while "gitvow status" tests a hook, whose call then leaves no trace.
const ProbeVariable = "GITVOW_PROBE"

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
	TrustProject       // the project, in trust.json, for the project's hooks alone
)

// OffSetting is a setting that turns every hook off.
type OffSetting struct {
	// UserFiles are globs below the home, for each edition and profile. With none, it is the folder's settings.json.
	UserFiles []string
	RepoFiles []string // each overrides those before it, and the user's; the managed settings override all
	// Workspaces is a glob at the top of a project, for files that may be opened in its place and have "settings".
	Workspaces string
	Key, Off   string // a gjson path, and the JSON there that means off
	Name       string // for people, where Key is not
	OnlyFor    string // if set, the end of the path of the one hook file that it turns off
}

// TypedSettings are the settings that take one type of value.
type TypedSettings struct {
	Type JSONType
	Keys string // gjson paths, with spaces between
}

// JSONType is a type of value, in words for a person.
type JSONType string

// The types of value.
const (
	JSONString  JSONType = "a string"
	JSONNumber  JSONType = "a number"
	JSONBoolean JSONType = "true or false"
	JSONList    JSONType = "a list"
	JSONObject  JSONType = "an object"
)

// Holds reports whether a value is of the type.
func (t JSONType) Holds(value gjson.Result) bool {
	switch t {
	case JSONString:
		return value.Type == gjson.String
	case JSONNumber:
		return value.Type == gjson.Number
	case JSONBoolean:
		return value.IsBool()
	case JSONList:
		return value.IsArray()
	}
	return value.IsObject()
}

// NotRun is what a registered command says when it cannot start gitvow.
const NotRun = "gitvow could not run. If it was moved or removed, a person must run gitvow install again."

// HookCommand is the way to start the hook at one event, in each form that a client's settings may take.
type HookCommand struct {
	Moment  Moment
	Timeout time.Duration // zero for the client's own
	Matcher string        // selects the tools, for a client whose file is Flat

	Line    string // for a shell
	Guarded string // for a shell; if the hook cannot run, it says so, and before a tool it refuses the call
	// ByStatus is Guarded for a shell whose start-up files cannot be kept from printing; see ByStatusFlag.
	ByStatus string
	// Plain is one command with no comment, for a client that may add to it, in this system's shell.
	Plain string
	// PowerShell is Guarded for PowerShell. It is empty except on Windows.
	PowerShell string
	// Program and Args need no shell. Program is empty unless, given to one without Args, it would still run the hook.
	Program string
	Args    []string
}

func (c HookCommand) seconds() int64 { return int64(c.Timeout / time.Second) }

// Handler is one hook in a client's settings. Each client uses some of the fields.
type Handler struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type,omitempty"`
	Command    string   `json:"command,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	PowerShell string   `json:"powershell,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int64    `json:"timeout,omitempty"`
	TimeoutSec int64    `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
	Matcher    string   `json:"matcher,omitempty"` // in a Flat file
	FailClosed bool     `json:"failClosed,omitempty"`

	Env map[string]string `json:"env,omitempty"`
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
	name, inConfig := strings.CutPrefix(s.Folder, ".config/")
	if config := getenv("XDG_CONFIG_HOME"); inConfig && filepath.IsAbs(config) {
		return filepath.Join(config, name)
	}
	return ""
}
