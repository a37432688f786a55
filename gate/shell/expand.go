package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
	"gitvow/gate/call"
)

// quoting is the context in which part of a word stands.
type quoting int

const (
	bare quoting = iota
	inQuotes
	inDocument
)

// expander turns written words into arguments.
type expander struct {
	*reader
	frame   frame
	splits  bool // unquoted expansions are split at white space
	done    []argv.Word
	pieces  []argv.Word // of the argument under way
	started bool
}

// fields expands words as the arguments of a command.
func (r *reader) fields(words []*syntax.Word, f frame) []argv.Word {
	e := expander{reader: r, frame: f, splits: true, done: make([]argv.Word, 0, len(words))}
	for _, word := range words {
		if f.dialect == call.Zsh {
			r.runQualifiers(qualifiersOf(word), f)
		}
		for _, parts := range r.braces(word) {
			e.parts(parts, bare)
			e.finish()
		}
	}
	return e.done
}

// word expands a word that stays whole, as the value of an assignment does.
func (r *reader) word(word *syntax.Word, f frame) argv.Word {
	if word == nil {
		return argv.Word{}
	}
	e := expander{reader: r, frame: f}
	e.parts(word.Parts, bare)
	return e.take()
}

func (e *expander) add(piece argv.Word) {
	if !e.spend(len(piece.Text) + stepCost) {
		piece = unknown("$_")
	}
	e.pieces, e.started = append(e.pieces, piece), true
}

func (e *expander) literal(text string) { e.add(e.frame.literal(text)) }

func (e *expander) take() argv.Word {
	word := Join(e.pieces, "")
	e.pieces, e.started = e.pieces[:0], false
	return word
}

func (e *expander) finish() {
	if e.started {
		e.done = append(e.done, e.take())
	}
}

func (e *expander) parts(parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.lit(part.Value, q, i == 0, len(parts) == 1)
		case *syntax.SglQuoted:
			if part.Dollar {
				e.literal(unescape(part.Value))
			} else {
				e.literal(part.Value)
			}
		case *syntax.DblQuoted:
			e.started = e.started || len(part.Parts) == 0
			e.parts(part.Parts, inQuotes)
		case *syntax.ParamExp:
			e.values(e.parameter(part, e.frame), q)
		case *syntax.CmdSubst:
			e.values([]argv.Word{e.substitute(part)}, q)
		case *syntax.ProcSubst:
			e.serial++
			pipe := argv.Word{Text: "/dev/fd/" + strconv.Itoa(60+e.serial)}
			e.texts.write(pipe, e.capture(part.Stmts, e.frame).Word)
			e.add(pipe)
		case *syntax.ArithmExp:
			e.substitutions(part, e.frame)
			e.add(someNumber())
		case *syntax.ExtGlob:
			e.add(extendedGlob(part))
		default:
			e.add(unknown(e.frame.source(part)))
		}
	}
}

// extendedGlob widens a pattern such as !(a|b) to a plain one.
func extendedGlob(glob *syntax.ExtGlob) argv.Word {
	if glob.Op == syntax.GlobExcept {
		return argv.Word{Text: "*", Glob: true}
	}
	first, _, _ := strings.Cut(glob.Pattern.Value, "|")
	return argv.Word{Text: first + "*", Glob: true}
}

func (e *expander) substitute(node *syntax.CmdSubst) argv.Word {
	out := e.capture(node.Stmts, e.frame).Word
	out.Text = strings.TrimRight(out.Text, "\n")
	if out.Unknown && out.Text == "" {
		out.Text = e.frame.source(node)
	}
	return out
}

func (e *expander) lit(text string, q quoting, first, only bool) {
	switch q {
	case inQuotes:
		e.literal(dropBackslashes(text, "$`\\\""))
	case inDocument:
		e.literal(dropBackslashes(text, "$`\\"))
	case bare:
		if e.frame.dialect == call.Zsh {
			text = zshLiteral(text, first, only)
		}
		if first {
			text = e.tilde(text, only)
		}
		e.add(argv.Word{Text: dropBackslashes(text, ""), Glob: isPattern(text)})
	}
}

// tilde expands a leading ~, also after the "=" of an operand such as of=~/x, and returns the rest.
func (e *expander) tilde(text string, only bool) string {
	if name, value, ok := strings.Cut(text, "=~"); ok && syntax.ValidName(name) {
		e.add(argv.Word{Text: name + "="})
		text = "~" + value
	}
	user, _, slash := strings.Cut(text, "/")
	userGoesOn := !slash && !only
	if !strings.HasPrefix(text, "~") || userGoesOn {
		return text
	}
	switch name := user[1:]; name {
	case "":
		home, _ := e.lookup("HOME")
		e.add(Join(home, ""))
	case "+":
		e.add(e.dir)
	case "root":
		e.add(argv.Word{Text: "/root"})
	default:
		if !syntax.ValidName(name) {
			e.add(unknown(user))
			break
		}
		e.add(argv.Word{Text: path.Join(path.Dir(e.env.Home), name)})
	}
	return text[len(user):]
}

// values adds the result of an expansion. Several values are several arguments, as in "$@".
func (e *expander) values(values []argv.Word, q quoting) {
	if !e.splits {
		e.add(Join(values, " "))
		return
	}
	for i, value := range values {
		if i > 0 {
			e.finish()
		}
		if q != bare || e.staysWhole(value) {
			e.add(value)
			continue
		}
		value = e.separate(value)
		if strings.TrimLeft(value.Text, blanks) != value.Text {
			e.finish()
		}
		for j, field := range splitBlanks(value) {
			if j > 0 {
				e.finish()
			}
			becomesPattern := !field.Unknown && isPattern(field.Text)
			field.Glob = field.Glob || becomesPattern
			e.add(field)
		}
		if strings.TrimRight(value.Text, blanks) != value.Text {
			e.finish()
		}
	}
}

// staysWhole reports whether Zsh is handed a file whose name has a space. It splits no variable unless it is set up
// to, which cannot be seen from here. So any other value is split, as the line's author expects.
func (e *expander) staysWhole(value argv.Word) bool {
	return e.frame.dialect == call.Zsh && strings.Contains(value.Text, " ") && e.hasFile(under(e.dir, value))
}

// separate turns the separators that the line has put in IFS into spaces.
func (e *expander) separate(value argv.Word) argv.Word {
	if ifs, ok := e.visible("IFS"); ok && !value.Unknown && len(ifs.values) == 1 && len(ifs.values[0].Text) < sniffSize {
		for _, separator := range ifs.values[0].Text {
			value.Text = strings.ReplaceAll(value.Text, string(separator), " ")
		}
	}
	return value
}

const blanks = " \t\n"

// splitBlanks splits a value at white space, keeping each unresolved $(…) whole.
func splitBlanks(value argv.Word) []argv.Word {
	var fields []argv.Word
	open := 0
	marked := value.Unknown && strings.ContainsAny(value.Text, "$`")
	for text := range strings.FieldsFuncSeq(value.Text, func(c rune) bool {
		if value.Unknown && c == '(' {
			open++
		} else if c == ')' && open > 0 {
			open--
		}
		atBreak := c == 0 || strings.ContainsRune(blanks, c)
		return open == 0 && atBreak
	}) {
		field := value.With(text)
		if marked && !strings.ContainsAny(text, "$`") {
			field.Unknown, field.Fetched = false, false
		}
		fields = append(fields, field)
	}
	return fields
}

// isPattern reports whether unquoted text would be matched against file names.
func isPattern(text string) bool {
	bracket := false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			bracket = true
		case ']':
			if bracket {
				return true
			}
		}
	}
	return false
}

// dropBackslashes removes the backslash before the given characters, or before any if none is given.
func dropBackslashes(text, before string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		escapes := text[i] == '\\' && i+1 < len(text)
		if escapes && before != "" {
			escapes = strings.IndexByte(before, text[i+1]) >= 0
		}
		if escapes {
			i++
		}
		out = append(out, text[i])
	}
	return string(out)
}

// unescape resolves C's escapes, as $'…' and printf do.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		base, digits, most := 8, after, 3
		if width := strings.IndexByte("xuU", after[0]); width >= 0 {
			base, digits, most = 16, after[1:], 2<<width
		}
		code, length := leadingNumber(digits[:min(most, len(digits))], base)
		if length > 0 {
			out.WriteRune(code)
			text = digits[length:]
			continue
		}
		if i := strings.IndexByte(`abefnrtv\'"`, after[0]); i >= 0 {
			out.WriteByte("\a\b\x1b\f\n\r\t\v\\'\""[i])
		} else {
			out.WriteString(`\` + after[:1])
		}
		text = after[1:]
	}
}

func leadingNumber(digits string, base int) (value rune, length int) {
	for length = len(digits); length > 0; length-- {
		if parsed, err := strconv.ParseUint(digits[:length], base, 31); err == nil {
			return rune(parsed), length
		}
	}
	return 0, 0
}
