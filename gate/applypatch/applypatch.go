// Package applypatch reads the patch format of Codex's apply_patch, which Copilot shares.
//
// It finds every path that any version of the tool could touch. So it accepts
// more than they do: a patch that they refuse changes nothing, whatever is said of it.
package applypatch

import (
	"cmp"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/shell"
)

// Files returns the files that a patch adds, updates, deletes or moves, each with
// its old and new lines. A move names both, and its lines go with the destination.
func Files(patch string) []call.File {
	var files []call.File
	var current string
	var before, after strings.Builder
	finish := func() {
		if current != "" {
			files = append(files, call.File{Path: current, Old: before.String(), New: after.String()}.Spellings()...)
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		if path, ok := header(line); ok {
			finish()
			current = path
			continue
		}
		if line[0] == ' ' || line[0] == '-' {
			before.WriteString(line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			after.WriteString(line[1:])
		}
	}
	finish()
	return files
}

func header(line string) (path string, ok bool) {
	rest, marked := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	if !marked {
		return "", false
	}
	verb, path, _ := strings.Cut(rest, ":")
	path = strings.TrimSpace(path)
	return path, path != "" && namesFile(verb)
}

func namesFile(verb string) bool {
	return verb == "Add File" || verb == "Update File" || verb == "Delete File" || verb == "Move to"
}

// InScript returns the files of the patches that a shell line gives to apply_patch.
func InScript(line string, script shell.Script) []call.File {
	var files []call.File
	seen := map[string]bool{}
	add := func(command *shell.Command, patch string, onlyNew bool) {
		for _, file := range Files(patch) {
			if onlyNew && seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			if !strings.HasPrefix(file.Path, "~/") {
				file.Path = command.Abs(argv.Word{Text: file.Path}).Text
			}
			files = append(files, file)
		}
	}
	var first *shell.Command
	for i := range script.Commands {
		command := &script.Commands[i]
		if !applies(command) {
			continue
		}
		first = cmp.Or(first, command)
		add(command, patchOf(command, script), false)
	}
	if first != nil {
		// Codex takes a here-document as written, where a shell would join or expand its lines.
		add(first, line, true)
	}
	return files
}

// Unseen returns a command that applies a patch whose paths cannot be read from the line or from a file, or nil.
func Unseen(line string, script shell.Script) *shell.Command {
	for i := range script.Commands {
		command := &script.Commands[i]
		if applies(command) && Files(patchOf(command, script)) == nil && Files(line) == nil {
			return command
		}
	}
	return nil
}

func applies(command *shell.Command) bool {
	program := command.Program()
	return argv.Names("apply_patch applypatch").Has(program) && !command.Remote
}

func patchOf(command *shell.Command, script shell.Script) string {
	switch {
	case len(command.Args) > 1:
		return command.Args[1].Text
	case command.StdinFile != "":
		patch, _ := script.Content(argv.Word{Text: command.StdinFile}) // Unseen reports one that cannot be read
		return patch
	case command.Stdin != nil:
		return command.Stdin.Text
	}
	return ""
}
