package shell

import (
	"strings"

	"gitvow/gate/argv"
)

func (s *snippet) literal(t token) argv.Word {
	text := t.text
	if t.template {
		home := s.env.Home
		text = strings.NewReplacer("$ENV{HOME}", home, "#{Dir.home}", home, "#{ENV['HOME']}", home, "${process.env.HOME}", home, "${os.homedir()}", home).Replace(text)
		text = s.interpolate(text)
		if strings.ContainsAny(text, "{$") {
			return unknown(strings.NewReplacer("${", "${", "#{", "${", "{", "${").Replace(text))
		}
	}
	return argv.Word{Text: text, Unknown: s.doubts.Unknown && strings.ContainsAny(text, "$`")}
}

// interpolate fills in each {name}, ${name} and #{name} whose value is known.
func (s *snippet) interpolate(template string) string {
	var out strings.Builder
	for piece := range strings.SplitAfterSeq(template, "}") {
		before, name, _ := strings.Cut(strings.TrimSuffix(piece, "}"), "{")
		if value, ok := s.values[name]; ok && !value.Unknown && s.spend(len(value.Text)) {
			piece = strings.TrimRight(before, "$#") + value.Text
		}
		out.WriteString(piece)
	}
	return out.String()
}

// format evaluates Python's "… %s" % value and "… {}".format(value).
func (s *snippet) format(expression []token) (argv.Word, bool) {
	if len(expression) < 3 || expression[0].kind != stringToken {
		return argv.Word{}, false
	}
	mark, rest := "%s", expression[2:]
	if expression[2].text == "format" {
		mark, rest = "{}", expression[3:]
	} else if !expression[1].is("%") {
		return argv.Word{}, false
	}
	text := s.literal(expression[0])
	for _, arg := range arguments(rest) {
		value := s.evaluate(arg)
		if !s.spend(len(text.Text) + len(value.Text)) {
			return unknown("$_"), true
		}
		text = text.Doubting(value).With(strings.Replace(text.Text, mark, value.Text, 1))
	}
	return text, true
}

// pathGlue are the names that may stand between the parts of a path without changing it.
const pathGlue argv.Names = "os path posix pathlib Path PurePath Pathname File Dir Deno process env environ ENV $ENV getenv get require node:os node:path " +
	"join resolve expanduser expand_path expandvars abspath realpath normpath absolute str new tempfile fs glob rglob sorted list split"

// evaluate returns the path or command that an expression spells with literals, known variables and the home folder.
func (s *snippet) evaluate(expression []token) argv.Word {
	var value argv.Word
	separator := ""
	s.spend(len(expression))
	if formatted, ok := s.format(expression); ok {
		return formatted
	}
	for i, t := range expression {
		var part argv.Word
		isMember := i > 0 && expression[i-1].is(".")
		switch known, isVariable := s.values[t.text]; {
		case t.is("+"), t.is(".") && argv.Names("perl php").Has(s.in.tool):
			separator = ""
			continue
		case t.is("%"), t.is("[") && i == 0:
			return unknown("$_")
		case t.kind == markToken, t.kind == stringToken && i > 1 && expression[i-2].text == "require":
			continue
		case t.text == "HOME", t.kind == nameToken && !isVariable && argv.Names("home homedir").Has(t.text):
			part.Text = s.env.Home
		case t.kind != nameToken:
			part = s.literal(t)
			if strings.HasPrefix(part.Text, "~") && mentions(expression, "expanduser expand_path glob") {
				part.Text = s.env.Home + part.Text[1:]
			}
		case isVariable && !isMember && !known.Unknown, isVariable && !isMember && !pathGlue.Has(t.text):
			part = known
		case argv.Names("mkdtemp mkdtempSync mktmpdir tempdir TemporaryDirectory").Has(t.text):
			return argv.Word{Text: tempDir + "/tmp.XXXXXXXXXX"}
		case argv.Names("tmpdir gettempdir").Has(t.text):
			part.Text = tempDir
		case argv.Names("getcwd cwd pwd").Has(t.text):
			part = s.in.Dir
		case t.text == "rglob":
			part = argv.Word{Text: "**", Glob: true}
		case argv.Names("environ env ENV $ENV getenv").Has(t.text) && !mentions(expression, "HOME"), !pathGlue.Has(t.text):
			part = unknown("$" + strings.TrimPrefix(t.text, "$"))
		default:
			continue
		}
		if !s.spend(len(value.Text) + len(part.Text)) {
			return unknown("$_")
		}
		value, separator = Join([]argv.Word{value, part}, separator), "/"
	}
	isGlobbed := mentions(expression, "glob") && isPattern(value.Text)
	value.Glob = value.Glob || isGlobbed
	return value
}
