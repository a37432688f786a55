package code

import (
	"slices"

	"gitvow/gate/argv"
)

const (
	// BranchWords begin a condition.
	BranchWords argv.Names = "if elif elsif elseif unless"
	// Members stand between a thing and the name of its member.
	Members argv.Names = ". ?. &. -> ?-> ::"
)

// Branch is the head of a statement that does something only under a condition.
type Branch struct {
	Condition Tokens
	Negated   bool   // written with "unless"
	Inline    Tokens // what it does, if that stands in the statement itself
}

// Branch returns the statement as a branch, if it is one.
func (s *Statement) Branch(language *Language) (Branch, bool) {
	t := s.Tokens
	at := t.Index(BranchWords)
	if at < 0 || t.Text(at-1) == "." || t.Text(at+1) == ":" {
		return Branch{}, false
	}
	b, rest := Branch{Negated: t[at].Text == "unless"}, t[at+1:]
	if leads := at == 0 || t[at-1].Text == "else"; !leads {
		b.Condition, b.Inline = rest, t[:at]
		return b, language == Ruby && t[at-1].Text != "="
	}
	end := conditionEnd(language, rest)
	b.Condition = rest[:end]
	if len(rest[end:]) > 1 || rest[end:].Has("return continue break") {
		b.Inline = rest[end:]
	}
	return b, true
}

func conditionEnd(language *Language, t Tokens) int {
	switch language {
	case Go, Rust:
		if t.Text(len(t)-1) == "{" {
			return len(t) - 1
		}
		return len(t.Before("{"))
	case Python:
		return len(t.Before(":"))
	case Ruby:
		return len(t.Before("then"))
	}
	return min(t.Closing(0)+1, len(t))
}

// Before returns the run up to the first of some separators that stands in no bracket.
func (t Tokens) Before(separators argv.Names) Tokens {
	for at := 0; at < len(t); at = t.Closing(at) + 1 {
		if t[at].Kind != String && separators.Has(t[at].Text) {
			return t[:at]
		}
	}
	return t
}

// Declaring are the words that may come before the name of a new variable.
const Declaring argv.Names = "const let var val mut final bool boolean Boolean"

// Assignment returns the variable that a statement sets, and its value. Of several variables it is the first.
func (t Tokens) Assignment() (variable string, value Tokens) {
	sign := t.Index("= :=")
	if sign < 1 || t[:sign].Has("( . -> "+BranchWords) {
		return "", nil
	}
	first := slices.IndexFunc(t, func(k Token) bool { return !Declaring.Has(k.Text) })
	return t[first].Text, t[sign+1:]
}
