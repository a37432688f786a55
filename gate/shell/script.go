// Package shell reduces a shell line to the commands that it will run, each
// with its real arguments, directory, input and files. It runs nothing, and
// what it cannot resolve is marked as unknown, never guessed.
package shell

// Env is what is known about the shell before the line runs.
type Env struct {
	Dir  string // absolute
	Home string
	// Root bounds the scripts that are read and followed when the line runs
	// them. It is the repository's top, or empty for none.
	Root string
}

// Script is a shell line, reduced.
type Script struct {
	// Commands are in the order in which they would start. A wrapper such as
	// sudo or sh -c is a Command, and so is whatever it runs.
	Commands []Command
	// Err says why the line, or code nested in it, could not be read whole.
	// Commands then holds what could be made out.
	Err error
}

// Word is one argument after quoting and expansion.
type Word struct {
	// Text is the value. A part that could not be resolved stands as written: "$UNSET/*".
	Text string
	// Unknown means that some part could not be resolved.
	Unknown bool
	// Glob means that Text holds unquoted pattern characters, left unexpanded.
	Glob bool
}

// Command is one simple command.
type Command struct {
	// Args is the program and its arguments. It is empty for a bare redirection or assignment.
	Args []Word
	// Source is the command as written, with its wrappers.
	Source string
	// Assigns are the variables that the line sets for this command.
	Assigns []Assign
	// Dir is the absolute directory in which it runs.
	Dir Word
	// Wrapper means that the command only starts the ones that follow it, as env and xargs do.
	Wrapper bool
	// Remote means that it runs on another host or in a container, so its paths are not ours.
	Remote bool
	// Stdin is its input, where the line gives it as text; otherwise nil.
	Stdin *Word
	// Files are the files that its redirections and known arguments name.
	Files []File
}

// Assign is one variable in a command's environment.
type Assign struct {
	Name  string
	Value Word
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
	Path      Word
	Access    Access
	Recursive bool // everything below it too
	Redirect  bool // named by a redirection, not an argument
}
