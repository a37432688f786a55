package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// zshLiteral returns unquoted text without what only Zsh reads in it: the "=" that turns a program's name into its
// path, and the qualifiers that narrow a pattern, as in *(.). Alternatives, as in *.(a|b), are widened as Bash's are.
func zshLiteral(text string, first, only bool) string {
	if first && !only && strings.HasSuffix("/"+text, "/!") { // before the "(a)" of !(a), which the parser sets apart
		return strings.TrimSuffix(text, "!") + "*"
	}
	if name, ok := strings.CutPrefix(text, "="); ok && first && strings.Trim(name, "=~") != "" {
		text = name
	}
	before, rest, _ := strings.Cut(text, "(")
	inside, after, closed := strings.Cut(rest, ")")
	if !closed || strings.HasSuffix(before, `\`) {
		return text
	}
	if one, _, several := strings.Cut(inside, "|"); several {
		return before + one + "*" + after
	}
	return before + after
}

// longFor writes "for f (a b) command", which the parser does not know, as the loop that it stands for.
func longFor(line string) string {
	before, loop, _ := strings.Cut(line, "for ")
	name, rest, _ := strings.Cut(loop, " (")
	items, body, closed := strings.Cut(rest, ") ")
	if !closed || !syntax.ValidName(name) {
		return line
	}
	head := before + "for " + name + " in " + items + "; "
	if strings.HasPrefix(body, "do ") {
		return head + body
	}
	return head + "do " + body + "\ndone"
}
