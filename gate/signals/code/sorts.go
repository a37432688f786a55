package code

import (
	"strings"

	"gitvow/gate/argv"
)

// Imports reports whether a statement only brings in names.
func (s *Statement) Imports(language *Language) bool {
	first := s.Tokens.Text(0)
	switch {
	case s.Parent != nil && !language.Indented:
		return false // in a class, "use" mixes in a trait
	case language == JavaScript && s.Tokens.Text(1) == "(":
		return false
	}
	return language.Imports.Has(first)
}

// Logs reports whether a statement only writes to a log. Those that also end the program do more.
func (t Tokens) Logs() bool {
	const loggers argv.Names = "log logs *logger *logging slog klog glog console tracing zap logrus _log"
	const levels argv.Names = "trace* debug* info* warn* error* exception log* print* critical notice verbose"
	const macros argv.Names = "trace debug info warn error println eprintln"
	if macros.Has(t.Text(0)) && t.Text(1) == "!" {
		return true
	}
	isLogger := false
	for at := 0; at < len(t) && t[at].Kind == Name; at += 2 {
		name := strings.ToLower(strings.TrimPrefix(t[at].Text, "$"))
		if isLogger && levels.Has(name) {
			return !t[at : len(t)-1].Has("Fatal* Panic* ;")
		}
		isLogger = isLogger || loggers.Has(name)
		if !argv.Names(". :: -> ?.").Has(t.Text(at + 1)) {
			break
		}
	}
	return false
}

// Flatten returns a statement's tokens and those of all that stand in it.
func (s *Statement) Flatten() Tokens {
	var all Tokens
	s.Walk(func(part *Statement) bool {
		all = append(all, part.Tokens...)
		return true
	})
	return all
}

// IsKey reports whether a colon follows a token at once, as in "only: all".
func (t Tokens) IsKey(at int) bool { return t.Text(at+1) == ":" && t.touches(at) }

// IsSymbol reports whether a token is written as in Ruby's ":all".
func (t Tokens) IsSymbol(at int) bool {
	return t.Text(at-1) == ":" && t.touches(at-1) && !t.endsKey(at-1)
}

func (t Tokens) endsKey(colon int) bool {
	return colon > 0 && t[colon-1].Kind == Name && t.touches(colon-1)
}

func (t Tokens) touches(at int) bool { return int(t[at].offset)+len(t[at].Text) == int(t[at+1].offset) }

// IsDocstring reports whether a statement is Python's documentation.
func (s *Statement) IsDocstring(language *Language) bool {
	return language == Python && len(s.Tokens) == 1 && strings.HasPrefix(s.Tokens[0].Text, `"""`)
}

// Declares reports whether a statement of JavaScript's, exported or not, declares a name with one of some keywords.
func (t Tokens) Declares(keywords argv.Names) bool {
	if t.Text(0) == "export" {
		t = t[1:]
	}
	return len(t) > 1 && t[1].Kind == Name && t[:1].Has(keywords)
}
