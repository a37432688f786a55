// Package call describes a tool call in terms that no client owns.
package call

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Kind is what a tool does.
type Kind string

// The kinds of call.
const (
	Shell    Kind = "shell"
	Edit     Kind = "edit"
	Read     Kind = "read"
	MCP      Kind = "mcp"
	Fetch    Kind = "fetch"
	Question Kind = "question" // the client's own way to ask the person
	Unseen   Kind = "unseen"   // runs what cannot be read from the call, such as an editor's command
	Other    Kind = "other"
)

// NotebookRun is the Unseen tool that runs a cell of a notebook.
const NotebookRun = "NotebookRun"

// Agent names a client.
type Agent string

// Some clients. The whole list is in package agents, and a new one needs no constant here.
const (
	Claude  Agent = "claude"
	Codex   Agent = "codex"
	Gemini  Agent = "gemini"
	Copilot Agent = "copilot"
)

// JSON is the text of one valid JSON value.
type JSON string

// Call is one use of a tool, before it runs.
type Call struct {
	Agent   Agent
	Session string
	Time    time.Time
	Dir     string // absolute working directory

	Kind     Kind
	Tool     string // as Claude Code would name it: Bash, Edit, mcp__db__query
	BareTool string // an MCP tool's name without its server
	Input    JSON   // the tool's arguments as the client sent them

	Command string  // Shell: the whole line. Unseen: names what runs
	Dialect Dialect // Shell: the language of the line
	Files   []File  // Edit and Read; also Shell, when the line carries a patch
	URL     string  // Fetch

	// Types means that the model can type into a command once it runs, and no hook is told.
	Types bool
	// ShellPatches means that the client's shell has the program apply_patch.
	ShellPatches bool
}

// Essence returns what a call does, without the model's description of it. In
// one directory, two calls do the same if and only if their essences are equal.
func (c Call) Essence() string {
	if c.Kind == Shell && c.Command != "" {
		return c.Tool + "\n" + c.Command
	}
	return c.Tool + "\n" + gjson.Get(string(c.Input), `@pretty:{"sortKeys":true,"indent":""}`).Raw
}

// File is a file that a call names.
type File struct {
	Path     string // as given: absolute, or relative to the call's Dir
	Old, New string // the text that an edit takes out and puts in, where the tool says
}

// Spellings returns the file, and again with ".." taken out of its path if that stands after a folder.
// Some tools do so before they look at the disk, which leads elsewhere if the folder is a symlink.
func (f File) Spellings() []File {
	cleaned := f
	cleaned.Path = filepath.Clean(f.Path)
	if strings.Count(cleaned.Path, "..") == strings.Count(f.Path, "..") {
		return []File{f}
	}
	return []File{f, cleaned}
}

// ErrNeedsEngine reports that judging a call takes a library that the small
// executable does not link. Nothing has been changed when it is returned.
var ErrNeedsEngine = errors.New("this call needs the full gitvow executable")

// BareTool returns the tool's own name in mcp__SERVER__TOOL, and whether the name has that form.
func BareTool(name string) (string, bool) {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	if _, bare, ok := strings.Cut(rest, "__"); ok {
		return bare, isMCP
	}
	return rest, isMCP
}
