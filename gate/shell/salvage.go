package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/call"
)

// parseCost is what starting the parser adds to the work.
const parseCost = 512

// salvage follows what can be made out of code that does not parse. good holds
// the statements before the error. A shell runs those on earlier lines before it
// meets the error, so they count in full.
func (r *reader) salvage(good []*syntax.Stmt, f frame) {
	rest := f.code
	for len(good) > 0 {
		end := min(int(good[len(good)-1].End().Offset()), len(f.code))
		if after := strings.TrimLeft(f.code[end:], " \t;"); strings.HasPrefix(after, "\n") {
			rest = after
			break
		}
		good = good[:len(good)-1]
	}
	r.list(good, f)
	f.salvaged = f.dialect != call.Zsh // much that the parser refuses is good Zsh
	for line := range strings.Lines(strings.ReplaceAll(rest, "\\\n", "")) {
		line = strings.TrimSpace(line)
		if f.dialect == call.Zsh {
			line = longFor(line)
		}
		if line != "" && !r.attempt(line, f) {
			r.salvageLine(line, f)
		}
	}
}

// salvageLine reads a line both as if its open quote were closed and as if it had no quotes or brackets.
func (r *reader) salvageLine(line string, f frame) {
	_ = r.attempt(line+`"`, f) || r.attempt(line+`'`, f)
	for _, separator := range [...]string{"&&", "||", "$(", "(", ")", "`", "{ ", " }"} {
		line = strings.ReplaceAll(line, separator, ";")
	}
	for piece := range strings.SplitSeq(line, ";") {
		words := strings.Fields(piece)
		for len(words) > 0 && syntax.IsKeyword(words[0]) {
			words = words[1:]
		}
		piece = strings.Trim(strings.Join(words, " "), `|&<>\ `)
		if piece == "" || r.attempt(piece, f) {
			continue
		}
		piece = without(piece, `"'\`)
		_ = r.attempt(piece, f) || r.attempt(without(piece, "<>{}[]$&|"), f)
	}
}

func without(text, characters string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(characters, c) {
			return -1
		}
		return c
	}, text)
}

// attempt follows code if it parses. It reports whether there is no point in trying another reading.
func (r *reader) attempt(code string, f frame) bool {
	if !r.spend(parseCost + len(code)) {
		return true
	}
	stmts, err := parse(code, f.dialect)
	if err == nil {
		f.code = code
		r.list(stmts, f)
	}
	return err == nil
}
