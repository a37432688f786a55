package journal

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// Any argument of a program that gitvow does not know may be a password,
// so the log keeps only those that are plainly something else.

// mostDoubtful bounds the searches of one line. With more, it keeps only the name of the program.
const mostDoubtful = 100

// withoutBareSecrets takes the doubtful arguments out of kept, which is what is left of a call's line.
// Each goes wherever it stands, since it may have come from a variable.
func withoutBareSecrets(kept string, s *scene.Scene) string {
	line := s.Call.Command
	var taken []string
	for _, c := range s.Script.Commands {
		if c.Script != "" || c.Indirect {
			continue
		}
		for _, arg := range unknownArguments(c) {
			secret := doubtfulPart(c, arg)
			isParameter := s.Call.Dialect == call.PowerShell && isOptionName(strings.ToLower(arg.Text))
			if secret == "" || isParameter || slices.Contains(taken, secret) {
				continue
			}
			taken = append(taken, secret)
			bare := c.Program() + " " + redact.Mark
			switch {
			case len(taken) > mostDoubtful:
				return bare
			case withoutWord(line, secret) != line:
				kept = withoutWord(kept, withoutKnownSecrets(secret))
			case strings.Contains(line, c.Source): // the line spells it in pieces, or with escapes
				kept = withoutSource(kept, c.Source, bare, taken)
			default:
				return bare
			}
		}
	}
	return kept
}

// withoutSource replaces a command that may already have lost some words.
func withoutSource(kept, source, bare string, taken []string) string {
	source = withoutKnownSecrets(source)
	for _, secret := range taken {
		source = withoutWord(source, withoutKnownSecrets(secret))
	}
	if !strings.Contains(kept, source) && !strings.Contains(kept, bare) {
		return bare
	}
	return strings.ReplaceAll(kept, source, bare)
}

func withoutKnownSecrets(text string) string { return redact.Text(withoutContents(text)) }

// withoutWord replaces a word wherever it is not a part of a longer one. It may follow a short option.
func withoutWord(text, word string) string {
	const edges = " \t\r\n\"'`\\;&|<>(){},="
	var out strings.Builder
	done := 0
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return out.String() + text[done:]
		}
		start, end := from+at, from+at+len(word)
		followsOption := start >= len(" -p") && text[start-3:start-1] == " -"
		begins := start == 0 || followsOption || strings.IndexByte(edges, text[start-1]) >= 0
		ends := end == len(text) || strings.IndexByte(edges, text[end]) >= 0
		if begins && ends {
			out.WriteString(text[done:start] + redact.Mark)
			done = end
		}
		from = end
	}
}

// unknownArguments returns those of a command's arguments that go to a program which gitvow does not know.
func unknownArguments(c shell.Command) []argv.Word {
	if len(c.Args) < 2 {
		return nil
	}
	if script, runs := shell.ScriptOf(c); runs {
		c.Args = script
	}
	if len(c.Args) < 2 || rules.Knows(c.Tool()) {
		return nil
	}
	return c.Args[1:]
}

// doubtfulPart returns the end of an argument that may be a secret, or "".
func doubtfulPart(c shell.Command, arg argv.Word) string {
	const upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	text := arg.Text
	name, value, assigns := strings.Cut(text, "=")
	isOption := isOptionName(name)
	isName := isOption || strings.Trim(name, upperCase) == "" || redact.Common(name)
	switch {
	case isOption && !assigns && strings.HasPrefix(name, "--"):
		return ""
	case assigns && isName && strings.Trim(value, "=") != "":
		text = value
	case strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--"):
		isBundle := len(text) <= len("-xvf")
		if isBundle || redact.Common(text) {
			return ""
		}
		text = text[len("-p"):]
	}
	isReference := arg.Unknown && strings.IndexAny(text, "$`") == 0
	isAddress := strings.Contains(text, "://") && !strings.Contains(text, " ")
	isMark := text == redact.Mark || text == Omitted
	if isReference || isAddress || isMark || redact.Common(text) || rules.Knows(text) || namesFile(c, text) {
		return ""
	}
	return text
}

func isOptionName(word string) bool {
	return strings.HasPrefix(word, "-") && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}

// namesFile reports whether a word is a file that exists, or a path that starts in a folder that does.
func namesFile(c shell.Command, word string) bool {
	const longest = 1 << 10
	if len(word) > longest || strings.Contains(word, "\n") {
		return false
	}
	if argv.Names("./* ../* ~/* *.json *.yaml *.yml *.txt *.md *.csv *.log *.sql").Has(word) {
		return true
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(word, "/"), "/")
	if path.IsAbs(word) {
		first = "/" + first
	}
	file := c.Abs(argv.Word{Text: first})
	_, err := gitx.Lstat(file.Text)
	return err == nil && !file.Unknown
}
