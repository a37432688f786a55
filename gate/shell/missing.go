package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
	"gitvow/gitx"
)

// maxStrandings bounds how often the rest of a line is followed a second time.
const maxStrandings = 4

// afterMissingFolder follows the statements after a cd to a folder that is not there, from where the shell would then
// still be. The folder may yet appear, so they are followed there as well, by the caller.
func (r *reader) afterMissingFolder(from argv.Word, f frame, rest func()) {
	if !r.env.Live || f.place != Here || r.strandings >= maxStrandings {
		return
	}
	if !r.isMissing(r.dir) || from.Unknown || !isFolder(from.Text) {
		return
	}
	r.strandings++
	r.subshell(func() stream {
		r.dir = from
		rest()
		return stream{}
	})
}

// goesOnAfterFailure reports whether a statement is a cd, alone or in a list, with no || to catch its failure.
func goesOnAfterFailure(stmt *syntax.Stmt) bool {
	switch node := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return len(node.Args) > 0 && argv.Names("cd pushd").Has(node.Args[0].Lit())
	case *syntax.BinaryCmd:
		parts := links(node)
		caught := slices.ContainsFunc(parts, func(part link) bool { return part.op == syntax.OrStmt })
		return !caught && slices.ContainsFunc(parts, func(part link) bool { return goesOnAfterFailure(part.stmt) })
	}
	return false
}

// isMissing reports whether a folder is not there, no command so far may have made it, and the shell would not stop.
func (r *reader) isMissing(dir argv.Word) bool {
	madeByMktemp := strings.Contains(dir.Text, "XXX")
	if dir.Unknown || dir.Glob || madeByMktemp || isFolder(dir.Text) || !r.spend(len(r.commands)*stepCost) {
		return false
	}
	outermost := dir.Text
	for parent := path.Dir(outermost); parent != outermost && !isFolder(parent); parent = path.Dir(parent) {
		outermost = parent
	}
	namesIt := func(arg argv.Word) bool { return strings.Contains(arg.Text, path.Base(outermost)) }
	return !slices.ContainsFunc(r.commands, func(c Command) bool {
		switch c.Tool() {
		case "", "cd", "pushd", "echo", "ls":
			return false
		case "set":
			return argv.Split(c.Args[1:], "").Has("-e") || slices.Contains(argv.Texts(c.Args), "errexit")
		}
		return slices.ContainsFunc(c.Args[1:], namesIt)
	})
}

func isFolder(name string) bool {
	info, err := gitx.Stat(name)
	return err == nil && info.IsDir()
}
