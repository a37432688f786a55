package logic

import (
	"slices"

	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// Place is what a file's path says that its code is for.
type Place int

// The places, from the one where least counts.
const (
	Elsewhere Place = iota // it is read only for what moves into it or out of it
	Browser                // it enforces nothing, but keeps credentials and sends people on
	Beside                 // it carries what others decide, as a client does, or may be about something else
	Server                 // all of it counts
)

// keepWhatCounts takes out of a part the steps that do not count in its place.
func (o *outline) keepWhatCounts() {
	switch place := o.side.file.Place; {
	case place == Browser && !NamesRight(o.name):
		o.root.keep(countsInBrowser)
	case place == Beside && !o.decidesByName():
		o.root.keep(countsBeside)
	}
}

// keep leaves the steps that count with all that stands in them, and those that they stand in. It reports whether
// any is left.
func (s *step) keep(counts func(*step) bool) bool {
	s.children = slices.DeleteFunc(s.children, func(child *step) bool { return !counts(child) && !child.keep(counts) })
	return len(s.children) > 0
}

// decidesByName reports whether a part is called like a guard, or like a list of rights.
func (o *outline) decidesByName() bool {
	words := rules.Words(o.name)
	if o.kind == function {
		return guards.Decides(o.name) || NamesRight(o.name)
	}
	isConstant := o.kind == value && o.holder == nil && !endsWith(words, "schema contract")
	return isConstant && has(words, accessWords+" "+listWords+" user users")
}

// countsInBrowser reports whether a step handles a credential, tests an address or sends someone to one, gives a
// verdict, or is a function that asks for a right.
func countsInBrowser(s *step) bool {
	isFunction := s.words[:min(2, len(s.words))].Has("function")
	asksForRight := isFunction && NamesRight(s.words.Text(s.words.Index("function")+1))
	handles := s.kind != header && mentions(s.words, browserWords)
	testsAddress := s.kind == branch && mentions(s.words, "safe* url href protocol host hostname")
	return s.isVerdict() || asksForRight || handles || testsAddress
}

// countsBeside reports whether a step tests a right, refuses, gives one, or handles a secret or a protection.
func countsBeside(s *step) bool {
	const deciding = accessWords + " " + listWords + " auth authoriz* authenticat* can deny denied require* guard* " +
		"member* tenant* trust* public anonymous state issuer audience"
	switch s.kind {
	case header:
		return false
	case branch, mark:
		return mentions(s.words, protectingWords+" "+deciding)
	}
	isSwitchedOn := s.words.Has("true True") && mentions(s.words, deciding)
	givesRight := isSwitchedOn || mentions(s.words, "admin superuser staff")
	isGuard := func(token code.Token) bool { return isName(token) && guards.Decides(token.Text) }
	refuses := calls(s.words, isGuard) || slices.ContainsFunc(s.words, isRefusal)
	return s.isVerdict() || givesRight || refuses || mentions(s.words, protectingWords)
}

func (s *step) isVerdict() bool {
	return s.kind == exit && len(s.words) == 2 && s.words.Has("true false True False")
}
