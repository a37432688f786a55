package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/call"
)

// OnlyCommands reports whether the line does nothing but run its
// Commands. A function definition, a test, arithmetic and a loop's variable
// all act on the shell without being a command.
func (s Script) OnlyCommands() bool {
	if s.dialect == call.PowerShell || s.dialect == call.Cmd {
		return !s.acts && s.Err == nil
	}
	file, err := Syntax(s.line, call.Bash)
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl, *syntax.TestClause, *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.LetClause,
			*syntax.ForClause, *syntax.CaseClause, *syntax.CoprocClause:
			return false
		case *syntax.ExtGlob: // Zsh reads a pattern's qualifiers there, and *(e:CODE:) and *(+NAME) run code
			if s.dialect == call.Zsh {
				return false
			}
		case *syntax.ParamExp:
			if node.Exp != nil || node.Index != nil || node.Slice != nil {
				return false
			}
		}
	}
	return true
}
