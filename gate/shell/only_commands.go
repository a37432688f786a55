package shell

import (
	"mvdan.cc/sh/v3/syntax"
)

// OnlyCommands reports whether a line does nothing but run the commands that
// Parse lists. A function definition, a test, arithmetic and a loop's variable
// all act on the shell without being a command.
func OnlyCommands(line string) bool {
	file, err := Syntax(line)
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl, *syntax.TestClause, *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.LetClause,
			*syntax.ForClause, *syntax.CaseClause, *syntax.CoprocClause:
			return false
		case *syntax.ParamExp:
			if node.Exp != nil || node.Index != nil || node.Slice != nil {
				return false
			}
		}
	}
	return true
}
