package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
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

// qualifiersOf returns what follows the opening bracket of a pattern's qualifiers, or "".
func qualifiersOf(word *syntax.Word) string {
	if len(word.Parts) == 0 {
		return ""
	}
	switch last := word.Parts[len(word.Parts)-1].(type) {
	case *syntax.Lit:
		if qualifiers, opens := strings.CutPrefix(last.Value, "("); opens && len(word.Parts) > 1 {
			return qualifiers
		}
	case *syntax.ExtGlob: // as Bash's parser has it, where Zsh's gave up on brackets inside
		return last.Pattern.Value
	}
	return ""
}

// runQualifiers follows the code that a pattern's qualifiers run for each file, as in *(e:'CODE':) and *(+NAME).
func (r *reader) runQualifiers(qualifiers string, f frame) {
	for rest := qualifiers; len(rest) > 1 && rest[0] != ':'; { // after which come modifiers
		letter, next := rest[0], rest[1:2]
		rest = rest[1:]
		isDelimiter := !syntax.ValidName("_"+next) && !strings.ContainsAny(next, "|)")
		switch {
		case letter == '+' && syntax.ValidName(next):
			end := strings.IndexFunc(rest+" ", func(c rune) bool { return !syntax.ValidName("_" + string(c)) })
			r.evaluate(argv.Word{Text: rest[:end]}, f)
			rest = rest[end:]
		case strings.IndexByte("eugfP", letter) >= 0 && isDelimiter:
			var argument string
			argument, rest = cutDelimited(rest)
			if letter == 'e' {
				r.evaluate(argv.Word{Text: "eval " + argument}, f)
			}
		}
	}
}

// cutDelimited returns what stands between a text's first character and its unquoted match, and what follows.
func cutDelimited(text string) (inside, after string) {
	closing := text[0]
	if pair := strings.IndexByte("[{<", closing); pair >= 0 {
		closing = "]}>"[pair]
	}
	var quote byte
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == closing:
			return text[1:i], text[i+1:]
		case c == '"' || c == '\'':
			quote = c
		}
	}
	return "", ""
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
