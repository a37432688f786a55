package python

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// translation is a Python expression in the dialects of the two engines.
type translation struct {
	linear, backtracking string
	// approximate means that linear matches more than the expression does, and serves only to find required words.
	approximate bool
	// sensitive means that the expression has a class or anchor that Go reads as ASCII, or more narrowly.
	sensitive bool
	// posix means that it has a class such as [[:alpha:]], which only Go's engine knows.
	posix bool
}

type translator struct {
	translation
	rest    string
	verbose bool
	atom    int      // where the last atom starts in backtracking
	open    []group  // the groups not yet closed
	names   []string // of the capturing groups so far; empty for an unnamed one
}

type group struct {
	start  int    // in backtracking
	closer string // in linear
}

var syntaxes = sync.OnceValue(func() (s struct{ repeat, flags, named, unicode, reference *regexp.Regexp }) {
	s.repeat = regexp.MustCompile(`^(?:[*+?]|\{(?:\d+|\d*,\d*)\})[?+]?`)
	s.flags = regexp.MustCompile(`^\(\?([aiLmsux]*)(-[imsx]+)?([:)])`)
	s.named = regexp.MustCompile(`^\(\?(?:P?<(\w+)>|P=(\w+)\))`)
	s.unicode = regexp.MustCompile(`^\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
	s.reference = regexp.MustCompile(`^\\[1-9]\d?(?:\D|$)`)
	return s
})

func translate(expression string) (translation, error) {
	const maxLength = 16 << 10
	if len(expression) > maxLength {
		return translation{}, fmt.Errorf("it is longer than %d KB", maxLength>>10)
	}
	t := translator{rest: expression}
	for t.rest != "" {
		if err := t.step(); err != nil {
			return translation{}, err
		}
	}
	if len(t.open) > 0 {
		return translation{}, errors.New("missing closing )")
	}
	return t.translation, nil
}

// emit consumes size bytes and writes what they mean in each dialect.
func (t *translator) emit(size int, linear, backtracking string) {
	t.rest = t.rest[size:]
	t.linear += linear
	t.backtracking += backtracking
}

func (t *translator) copy(size int) { t.emit(size, t.rest[:size], t.rest[:size]) }

func (t *translator) step() error {
	first, size := utf8.DecodeRuneInString(t.rest)
	if strings.ContainsRune("*+?{", first) {
		if repeat := syntaxes().repeat.FindString(t.rest); repeat != "" {
			t.repeat(repeat)
			return nil
		}
	}
	switch {
	case t.verbose && strings.ContainsRune(" \t\r\n\v\f", first):
		t.emit(size, "", "")
		return nil
	case t.verbose && first == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
		return nil
	case first == '(':
		return t.openGroup()
	case first == ')':
		return t.closeGroup()
	}
	t.atom = len(t.backtracking)
	switch first {
	case '\\':
		return t.escape(false)
	case '[':
		return t.class()
	}
	t.sensitive = t.sensitive || first == '$'
	t.copy(size)
	return nil
}

func (t *translator) repeat(written string) {
	repeat := strings.Replace(written, "{,", "{0,", 1)
	if greedy := repeat[:len(repeat)-1]; greedy != "" && strings.HasSuffix(repeat, "+") { // possessive
		t.approximate = true
		t.backtracking = t.backtracking[:t.atom] + "(?>" + t.backtracking[t.atom:]
		t.emit(len(written), greedy, greedy+")")
		return
	}
	t.emit(len(written), repeat, repeat)
}

func (t *translator) escape(inClass bool) error {
	escaped, size := utf8.DecodeRuneInString(t.rest[1:])
	switch code := syntaxes().unicode.FindString(t.rest); {
	case size == 0:
		return errors.New(`it ends in a lone \`)
	case code != "":
		point, _ := strconv.ParseInt(code[2:], 16, 32) // too large a number saturates, and is refused as a code point
		t.emit(len(code), fmt.Sprintf(`\x{%x}`, point), fmt.Sprintf(`\x{%x}`, point))
	case escaped == 'Z' && !inClass:
		t.emit(2, `\z`, `\z`)
	case escaped == 'b' && inClass:
		t.emit(2, `\x08`, `\x08`)
	case escaped == '_' || escaped == '<' || escaped == '>' || escaped == '\'' || escaped >= utf8.RuneSelf: // each stands for itself
		t.emit(1+size, string(escaped), string(escaped))
	case !inClass && syntaxes().reference.MatchString(t.rest):
		digits := len(t.rest) - 1 - len(strings.TrimLeft(t.rest[1:], "0123456789"))
		t.reference(1+digits, t.rest[1:1+digits])
	case strings.ContainsRune("pPx", escaped) && strings.HasPrefix(t.rest[2:], "{") && strings.Contains(t.rest, "}"):
		t.copy(strings.Index(t.rest, "}") + 1)
	default:
		t.sensitive = t.sensitive || strings.ContainsRune("wWdDsSbB", escaped)
		t.copy(1 + size)
	}
	return nil
}

func (t *translator) reference(size int, number string) {
	t.approximate, t.atom = true, len(t.backtracking)
	t.emit(size, `(?s:.*)`, `\k<`+number+`>`)
}

func (t *translator) class() error {
	t.copy(len(t.rest) - len(strings.TrimPrefix(t.rest[1:], "^")))
	for first := true; t.rest != ""; first = false {
		name, _, posix := strings.Cut(t.rest, ":]")
		switch r, size := utf8.DecodeRuneInString(t.rest); {
		case r == ']' && !first:
			t.copy(1)
			return nil
		case r == '\\':
			if err := t.escape(true); err != nil {
				return err
			}
		case posix && len(name) > 2 && strings.HasPrefix(name, "[:") && strings.Trim(name[2:], "abcdefghijklmnopqrstuvwxyz") == "":
			t.posix = true
			t.copy(len(name) + 2)
		case r == '[' || r == ']':
			t.emit(1, `\`+string(r), `\`+string(r))
		default:
			t.copy(size)
		}
	}
	return errors.New("missing closing ]")
}

func (t *translator) openGroup() error {
	opened := group{start: len(t.backtracking), closer: ")"}
	named, flags := syntaxes().named.FindStringSubmatch(t.rest), syntaxes().flags.FindStringSubmatch(t.rest)
	switch {
	case strings.HasPrefix(t.rest, "(?#"):
		_, t.rest, _ = strings.Cut(t.rest, ")")
		return nil
	case named != nil && named[2] != "":
		index := slices.Index(t.names, named[2])
		if index < 0 {
			return fmt.Errorf("there is no group named %s", named[2])
		}
		t.reference(len(named[0]), strconv.Itoa(index+1))
		return nil
	case named != nil: // without its name, which would make the backtracking engine number it last
		t.names = append(t.names, named[1])
		t.emit(len(named[0]), "(", "(")
	case flags != nil:
		t.flags(flags[0], flags[1], flags[2], flags[3])
		if flags[3] == ")" {
			return nil
		}
	case !strings.HasPrefix(t.rest, "(?"):
		t.names = append(t.names, "")
		t.copy(1)
	default: // a lookaround, an atomic group or a conditional: nothing in it is surely part of the match
		t.approximate, opened.closer = true, "){0}(?s:.*))"
		opener := len(t.rest) - len(strings.TrimPrefix(t.rest[2:], "<"))
		if strings.HasPrefix(t.rest, "(?(") {
			opener = max(strings.Index(t.rest, ")"), 2)
		}
		opener = min(opener+1, len(t.rest))
		t.emit(opener, "(?:(?:", t.rest[:opener])
	}
	t.open = append(t.open, opened)
	return nil
}

// flags writes "(?on-off:" or "(?on-off)" with only the flags that both engines have.
func (t *translator) flags(written, on, off, end string) {
	staysVerbose := t.verbose && !strings.Contains(off, "x")
	t.verbose = staysVerbose || strings.Contains(on, "x")
	shared := strings.NewReplacer("a", "", "L", "", "u", "", "x", "")
	kept := shared.Replace(on) + strings.TrimSuffix(shared.Replace(off), "-")
	text := ""
	if kept != "" || end == ":" {
		text = "(?" + kept + end
	}
	t.emit(len(written), text, text)
}

func (t *translator) closeGroup() error {
	if len(t.open) == 0 {
		return errors.New("unexpected )")
	}
	closed := t.open[len(t.open)-1]
	t.open, t.atom = t.open[:len(t.open)-1], closed.start
	t.emit(1, closed.closer, ")")
	return nil
}
