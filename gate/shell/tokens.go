package shell

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

type tokenKind int

const (
	nameToken tokenKind = iota
	stringToken
	commandToken // `…` in Ruby, Perl and PHP
	markToken    // one character of punctuation, or a line's end
)

// token is a piece of Python, JavaScript, Ruby, Perl or PHP. They are alike enough
// for one reader to tell calls from the strings and comments that mention them.
type token struct {
	kind tokenKind
	text string
	// template means that a string has expressions inside it.
	template bool
	// indent is, for a line's end, how far the next line is indented.
	indent int
}

func (t token) is(mark string) bool { return t.kind == markToken && t.text == mark }

func isNameByte(c byte) bool {
	isDigit := '0' <= c && c <= '9'
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return c == '_' || c == '$' || c >= 0x80 || isDigit || isLetter
}

func tokenize(code, language string) []token {
	var tokens []token
	scripted := argv.Names("ruby perl php").Has(language)
	comment := "#"
	if !scripted && language != "python" {
		comment = "//"
	}
	for code != "" {
		c, size := code[0], 1
		switch {
		case c == ' ' || c == '\t' || c == '\r':
		case strings.HasPrefix(code, comment):
			line, _, _ := strings.Cut(code, "\n")
			size = len(line)
		case comment == "//" && strings.HasPrefix(code, "/*"):
			inside, _, _ := strings.Cut(code, "*/")
			size = min(len(inside)+len("*/"), len(code))
		case language == "php" && strings.HasPrefix(code, "->"), language == "php" && strings.HasPrefix(code, "::"):
			tokens, size = append(tokens, token{kind: markToken, text: "."}), 2
		case c == '\n':
			indent := len(code) - 1 - len(strings.TrimLeft(code[1:], " \t"))
			tokens = append(tokens, token{kind: markToken, text: "\n", indent: indent})
		case c == '"' || c == '\'' || c == '`':
			var literal token
			literal, size = readString(code, scripted)
			if last := len(tokens) - 1; language == "python" && last >= 0 && tokens[last].kind == nameToken && argv.Names("f r b rf fr rb").Has(tokens[last].text) {
				literal.template = strings.Contains(tokens[last].text, "f") && strings.Contains(literal.text, "{")
				tokens = tokens[:last]
			}
			tokens = append(tokens, literal)
		case scripted && len(code) > 2 && argv.Names("%x qx").Has(code[:2]) && strings.ContainsAny(code[2:3], "({[/"):
			command, _, _ := strings.Cut(code[3:], string(")}]/"[strings.IndexByte("({[/", code[2])]))
			tokens = append(tokens, token{kind: commandToken, text: command, template: strings.ContainsAny(command, "$#")})
			size = min(len(command)+4, len(code))
		case isNameByte(c):
			for size < len(code) && isNameByte(code[size]) {
				size++
			}
			tokens = append(tokens, token{kind: nameToken, text: code[:size]})
		default:
			tokens = append(tokens, token{kind: markToken, text: code[:1]})
		}
		code = code[size:]
	}
	return tokens
}

// readString reads the literal at the start of code and returns its length.
func readString(code string, scripted bool) (token, int) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(code) && !strings.HasPrefix(code[end:], quote) {
		if code[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end, len(code))
	literal := token{kind: stringToken, text: unescape(code[len(quote):end])}
	if scripted && quote == "`" {
		literal.kind = commandToken
	}
	isTemplate := quote == "`" && strings.Contains(literal.text, "${")
	interpolates := scripted && quote != "'" && plain.Mentions(literal.text, "#{", "$")
	literal.template = isTemplate || interpolates
	return literal, min(end+len(quote), len(code))
}

// arguments splits the tokens after a function's name, with or without brackets.
func arguments(tokens []token) [][]token {
	if opensBracket(tokens) {
		tokens = tokens[1:]
	}
	var args [][]token
	for {
		for len(tokens) > 0 && tokens[0].is("\n") {
			tokens = tokens[1:]
		}
		arg := firstArgument(tokens)
		if len(arg) > 0 {
			args = append(args, arg)
		}
		if len(arg) == len(tokens) || !tokens[len(arg)].is(",") {
			return args
		}
		tokens = tokens[len(arg)+1:]
	}
}

// firstArgument returns the expression with which tokens begin.
func firstArgument(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.kind != markToken:
		case strings.ContainsAny(t.text, "([{"):
			depth++
		case depth > 0 && strings.ContainsAny(t.text, ")]}"):
			depth--
		case depth == 0 && strings.ContainsAny(t.text, ")]},;:\n"):
			return tokens[:i]
		}
	}
	return tokens
}

// receiver returns the expression before a method's dot.
func receiver(before []token) []token {
	end := len(before) - 1
	if end < 1 || !before[end].is(".") {
		return nil
	}
	start, depth := end, 0
	for ; start > 0; start-- {
		switch t := before[start-1]; {
		case t.is(")"):
			depth++
		case t.is("(") && depth > 0:
			depth--
		case depth == 0 && !t.is(".") && t.kind != nameToken,
			depth == 0 && !t.is(".") && !before[start].is(".") && !before[start].is("("):
			return before[start:end]
		}
	}
	return before[:end]
}

func mentions(tokens []token, words argv.Names) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return words.Has(t.text) })
}

func opensBracket(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	return tokens[0].is("(") || tokens[0].is("[")
}
