// Package shell reduces a shell line to the commands that it will run, each
// with its real arguments, directory, input and files. It runs nothing, and
// what it cannot resolve is marked as unknown, never guessed. Its work is
// bounded: past a limit, Script.Err says so.
package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/tasks"
)

// Env is what is known about the shell before the line runs.
type Env struct {
	Dir  string // absolute
	Home string
	// Dialect is the language of the line.
	Dialect call.Dialect
	// Root is the repository's top, or empty for none. Any script in it is followed when the line
	// runs it. One elsewhere is followed unless it belongs to an installed tool.
	Root string
	// GitAlias returns the definition of a git alias in a directory, or "". It
	// is asked only about names that are not git's own, and may be nil.
	GitAlias func(dir, name string) string
	// Live means that the line is about to run, so a folder that is missing now will be missing then.
	Live bool
	// YAML reads Taskfiles and Compose files. If the line needs one and it is nil, Script.NeedsYAML says so.
	YAML tasks.YAML
}

// Script is a shell line, reduced.
type Script struct {
	// Commands are in the order in which they would start. A wrapper such as
	// sudo or sh -c is a Command, and so is whatever it runs.
	Commands []Command
	// Sets are the shell variables that the line sets by any means, such as a
	// loop or read, each with its first value.
	Sets []Assign
	// EndDir is the directory in which the line leaves its shell.
	EndDir argv.Word
	// Err says why the line, or code nested in it, could not be read whole.
	// Commands then holds what could be made out. It wraps ErrLimit if the line
	// is too large or too deep.
	Err error
	// NeedsYAML means that the line needs such a file, which was not read for want of Env.YAML.
	NeedsYAML bool

	texts   *texts
	line    string
	dialect call.Dialect
	acts    bool
	session *session
}

func unknown(text string) argv.Word { return argv.Word{Text: text, Unknown: true} }

// Join makes one word of several.
func Join(words []argv.Word, separator string) argv.Word {
	if len(words) == 1 {
		return words[0]
	}
	var joined argv.Word
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i], joined = word.Text, joined.Doubting(word)
	}
	return joined.With(strings.Join(texts, separator))
}

// Place is where a command runs.
type Place int

// The places, from the nearest.
const (
	Here      Place = iota
	Host            // another machine
	Container       // one that was already running
	Throwaway       // a container started for this command
)

// Download says how code from the network reaches a command that runs it.
type Download int

// The ways to run a download.
const (
	NoDownload Download = iota
	Piped               // straight from the network
	Saved               // from a file that the same line downloaded
)

// Command is one simple command.
type Command struct {
	// Args is the program and its arguments. It is empty for a bare redirection or assignment.
	Args []argv.Word
	// Source is the command as written, with its wrappers.
	Source string
	// Script is the file in which it is written, or "" for the line itself.
	Script string
	// Assigns are the variables that the line sets for this command. The last of a name holds.
	Assigns []Assign
	// Dir is the absolute directory in which it runs.
	Dir argv.Word
	// Wrapper means that the command only starts the ones that follow it, as env and xargs do.
	Wrapper bool
	// Remote means that it runs on another host or in a container, so its paths are not ours.
	Remote bool
	// Place says which.
	Place Place
	// Stdin is its input, where the line gives it as text; otherwise nil.
	Stdin *argv.Word
	// StdinFile is the absolute path of the file that is its input, or "".
	StdinFile string
	// Files are the files that its redirections and known arguments name.
	Files []File
	// Unpacks is the archive that it extracts, or nil.
	Unpacks *Unpacking
	// VolumeDeletes are what the container that it starts deletes in named volumes.
	VolumeDeletes []VolumeFile
	// Queries are the SQL that its inline code sends to a database.
	Queries []argv.Word
	// Databases are the files and addresses of those that its inline code opens.
	Databases []argv.Word
	// Wipe is the method, if any, by which its inline code empties or drops a table or a database.
	Wipe string
	// Indirect means that it stands in a task or in a program's file, whose values can be followed only in part.
	Indirect bool
	// Download says whether it runs code from the network.
	Download Download
	// Multiplies means that it is a function starting a copy of itself beside itself.
	Multiplies bool
	// Salvaged means that it was picked out of text that does not parse.
	Salvaged bool
}

// windowsEndings may be left off a program's name.
const windowsEndings argv.Names = ".exe .com .cmd .bat .ps1"

// Program returns the base name of the program without an ending such as .exe, or "" if there is none.
func (c Command) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	name := c.Args[0].Text
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if dot := len(name) - len(".exe"); dot > 0 && name[dot] == '.' && windowsEndings.Has(strings.ToLower(name[dot:])) {
		return strings.ToLower(name[:dot])
	}
	return name
}

// Tool returns the name by which tables know the program: "python" for
// python3.12, "sed" for gsed, "git" for Git.exe and for an unresolved $GIT.
func (c Command) Tool() string {
	name := strings.ToLower(c.Program())
	if name != "" && c.Args[0].Unknown {
		name = strings.Trim(name, "${}")
	}
	switch stem := strings.TrimRight(name, "0123456789."); stem {
	case "python", "pypy", "py":
		return "python"
	case "pip", "ruby", "perl", "php":
		return stem
	case "hub":
		return "git"
	case "nodejs":
		return "node"
	case "grm", "gmv", "gcp", "gsed", "gawk", "gfind", "gxargs", "gtar", "gdd", "gchmod", "gchown", "gtimeout", "gshred":
		return stem[1:]
	case "mkfs", "newfs":
		return stem
	}
	if strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs_") {
		return "mkfs"
	}
	return name
}

// Normal returns the program's base name and its arguments, without wrappers
// and without the global options that stand before a subcommand.
func (c Command) Normal() string {
	if len(c.Args) == 0 {
		return ""
	}
	args := c.Args[1:]
	if valued, ok := argv.GlobalOptions(c.Tool()); ok {
		if rest := argv.Leading(args, valued).Operands; len(rest) > 0 {
			args = rest
		}
	}
	if len(args) == 0 {
		return c.Program()
	}
	return c.Program() + " " + Join(args, " ").Text
}

// Getenv returns a variable that the line sets for the command.
func (c Command) Getenv(name string) (argv.Word, bool) {
	for _, assign := range slices.Backward(c.Assigns) {
		if assign.Name == name {
			return assign.Value, true
		}
	}
	return argv.Word{}, false
}

// Abs returns the path that an argument names, seen from the command's directory.
func (c Command) Abs(name argv.Word) argv.Word { return under(c.Dir, name) }

// under places a relative name in dir. It leaves ".." alone, which only the file system can resolve.
func under(dir, name argv.Word) argv.Word {
	text := paths.FromShell(name.Text, dir.Text)
	mayBeAbsolute := text == "" || strings.ContainsAny(text[:1], "$`~")
	startsUnknown := name.Unknown && mayBeAbsolute
	if paths.IsAbs(text) || startsUnknown {
		return name.With(text)
	}
	for strings.HasPrefix(text, "./") {
		text = strings.TrimLeft(text[2:], "/")
	}
	if text == "." || text == "" {
		return dir.Doubting(name)
	}
	return name.Doubting(dir).With(strings.TrimSuffix(dir.Text, "/") + "/" + text)
}

// Assign is one variable in a command's environment.
type Assign struct {
	Name  string
	Value argv.Word
}

// Access is what a command does to a file.
type Access int

// The ways to touch a file.
const (
	Reads   Access = iota
	Writes         // creates it or changes its content
	Removes        // deletes it or moves it away
	Chmods         // changes its permissions or owner
)

// File is a file that a command touches.
type File struct {
	// Path is absolute when it can be known, with symlinks not yet resolved.
	Path      argv.Word
	Access    Access
	Recursive bool      // everything below it too
	Redirect  bool      // named by a redirection, not an argument
	Moved     bool      // removed from here, but kept elsewhere
	Remote    bool      // on another host, as in rsync's host:path
	Spares    bool      // nothing that it already holds is lost, as when it is appended to
	Edits     bool      // changed in place, and not replaced
	From      argv.Word // what is copied or moved onto it
}
