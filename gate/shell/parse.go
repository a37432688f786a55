package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Parse reduces a line of Bash.
func Parse(line string, env Env) Script {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return Script{Err: err}
	}
	source := func(node syntax.Node) string { return line[node.Pos().Offset():node.End().Offset()] }
	var script Script
	for node := range syntax.Preorder(file) {
		if simple, ok := node.(*syntax.CallExpr); ok {
			command := Command{Source: source(simple), Dir: Word{Text: env.Dir}}
			for _, arg := range simple.Args {
				command.Args = append(command.Args, Word{Text: source(arg), Unknown: arg.Lit() == ""})
			}
			script.Commands = append(script.Commands, command)
		}
	}
	return script
}
