package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

// program judges what a command may do to guarded files beyond what the shell analysis lists.
func (p *protector) program(c *shell.Command) {
	name, args := c.Program(), c.Args[1:]
	switch {
	case c.Wrapper || listers.Has(name):
	case name == "ln" || name == "link":
		p.operands(c) // a link is a second way in, for this line or a later one
	case slices.ContainsFunc(argv.Texts(args), inPlace.Has):
		p.operands(c)
	case hookManagers.Has(name) && len(args) > 0 && args[0].Text == "uninstall":
		p.broke(&changeGitHooks, c.Source)
	case argv.Names("grep rg ag").Has(name) && len(c.Files) == 0 && filepath.Base(c.Dir.Text) == ".gitvow":
		folder := located(c, c.Dir, shell.Reads)
		folder.Recursive = true
		p.file(folder)
	default:
		p.named(c)
	}
}

const (
	inPlace      argv.Names = "--in-place --inplace --write"
	hookManagers argv.Names = "husky lefthook pre-commit prek"
)

// operands judges every argument that could be a path as one that the command changes.
func (p *protector) operands(c *shell.Command) {
	for _, operand := range argv.Split(c.Args[1:], "").Operands {
		p.file(located(c, operand, shell.Writes))
	}
}

// named judges the arguments of a program that is not known to leave them alone. So
// that running a linter on a policy asks nothing, only the denying rules apply.
func (p *protector) named(c *shell.Command) {
	if talkers.Has(c.Program()) {
		return
	}
	for _, arg := range c.Args[1:] {
		if !strings.Contains(arg.Text, "gitvow") && !strings.Contains(c.Dir.Text, "gitvow") {
			continue
		}
		arg.Text = arg.Text[strings.LastIndexAny(arg.Text, "=@")+1:]
		file := located(c, arg, shell.Reads)
		listed := slices.ContainsFunc(c.Files, func(f shell.File) bool {
			return filepath.Clean(f.Path.Text) == filepath.Clean(file.Path.Text)
		})
		prose := strings.Contains(arg.Text, " ") && !arg.Unknown && !filepath.IsAbs(arg.Text)
		if listed || prose || strings.HasPrefix(arg.Text, "-") {
			continue
		}
		file.Recursive = true
		inner := protector{Scene: p.Scene, userDir: p.userDir}
		inner.file(file)
		if analyze.Command(c).Level > risk.Read && c.Tool() != "python" && c.Tool() != "node" {
			file.Access, file.Recursive = shell.Writes, false
			inner.file(file)
		}
		for _, m := range inner.matches {
			if m.Action == verdict.Deny {
				m.Part = c.Source
				p.add(m)
			}
		}
	}
}

// talkers take patterns and prose, and the shell analysis lists the files that they do read.
const talkers argv.Names = "grep egrep fgrep rg ag sed awk gh export local declare mkdir pushd"

// located returns an argument as a file of its command.
func located(c *shell.Command, arg argv.Word, access shell.Access) scene.File {
	arg = c.Abs(arg)
	file := scene.File{File: shell.File{Path: arg, Access: access}, Command: c}
	if !arg.Unknown {
		file.Real = scene.Resolve(arg.Text)
	}
	return file
}
