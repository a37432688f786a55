package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// branch is a statement that does something only under a condition.
type branch struct {
	statement *code.Statement
	condition code.Tokens
	negated   bool          // written with "unless"
	then      []code.Tokens // what it does itself, not under a further condition
	otherwise []code.Tokens // the same, of its "else"
	isRefusal bool          // what refuses returns, in the branch of a check
}

const exitWords argv.Names = "return raise throw abort abort! panic bail die exit fail! halt error! continue next " +
	"head redirect redirect_to notFound Err"

// branchOf returns the statement as a branch, if it is one.
func branchOf(source *code.Source, s *code.Statement) (branch, bool) {
	head, isBranch := s.Branch(source.Language)
	if !isBranch {
		return branch{}, false
	}
	b := branch{statement: s, condition: head.Condition, negated: head.Negated}
	if len(head.Inline) > 0 {
		b.then = append(b.then, head.Inline)
	}
	b.then = append(b.then, plainChildren(s)...)
	next := nextSibling(source, s)
	if next != nil && next.Tokens.Text(0) == "else" && next.Tokens.Text(1) != "if" {
		b.otherwise = append(plainChildren(next), next.Tokens)
	}
	// After a branch that leaves, a throw that follows at once is as good as its "else".
	if next != nil && argv.Names("raise throw").Has(next.Tokens.Text(0)) && b.exits() && !b.fails() {
		b.otherwise = []code.Tokens{next.Tokens}
	}
	return b, true
}

// String returns the branch's condition with its keyword.
func (b branch) String() string {
	if b.negated {
		return "unless " + b.statement.Quote(b.condition)
	}
	return "if " + b.statement.Quote(b.condition)
}

// loosening returns the operator by which a further term lets more through, or "" if that cannot be told.
// A refusal is weakened by a further demand, and a grant by a further way in.
func (b branch) loosening() string {
	switch {
	case b.fails(), b.denies(), b.refuses() && len(b.otherwise) == 0:
		return "&&"
	case b.exits() && !b.grants() && len(b.otherwise) == 0:
		return ""
	}
	return "||"
}

func plainChildren(s *code.Statement) []code.Tokens {
	var all []code.Tokens
	for _, child := range s.Children {
		child.Walk(func(inner *code.Statement) bool {
			isPlain := !inner.Tokens.Has(code.BranchWords + " else for while try switch case")
			if isPlain {
				all = append(all, inner.Tokens)
			}
			return isPlain && !opensFunction(inner.Tokens) && len(all) <= longestExit
		})
		if len(all) > longestExit {
			break
		}
	}
	return all
}

// opensFunction reports whether what stands in a statement is the body of a function that it passes on.
func opensFunction(t code.Tokens) bool { return t.Has("func function") || t.Text(len(t)-2) == "=>" }

// siblings returns the statements that stand beside one, itself included.
func siblings(source *code.Source, s *code.Statement) []*code.Statement {
	if s.Parent == nil {
		return source.Top
	}
	return s.Parent.Children
}

func nextSibling(source *code.Source, s *code.Statement) *code.Statement {
	all := siblings(source, s)
	at, _ := slices.BinarySearchFunc(all, s, byIndex)
	if at+1 < len(all) {
		return all[at+1]
	}
	return nil
}

// longestExit is the most statements that a branch can have and still be there only to leave.
const longestExit = 12

// last returns the last thing that the branch does, if anything.
func (b branch) last() code.Tokens {
	if len(b.then) == 0 {
		return nil
	}
	return b.then[len(b.then)-1]
}

func (b branch) exits() bool {
	return len(b.then) <= longestExit && slices.ContainsFunc(b.then, leaves)
}

func leaves(t code.Tokens) bool {
	isErrorMacro := strings.HasPrefix(t.Text(0), "err") && t.Text(1) == "!"
	failsValidation := t.Text(0) == "errors" && t.Text(2) == "add"
	return t.Has(exitWords) || isErrorMacro || failsValidation
}

// stops reports whether the branch leaves without doing the work in another way.
func (b branch) stops() bool {
	const longestEmptyResult = 6 // as in return nil, false
	if !b.exits() {
		return false
	}
	answers := anyName(b.then, func(n name) bool { return n.has("status render head response res json empty") })
	isText := func(t code.Token) bool { return t.Kind == code.String && t.Value() != "" }
	isEmpty := len(b.last()) <= longestEmptyResult && !slices.ContainsFunc(b.last(), isText)
	return b.fails() || b.refuses() || answers || isEmpty
}

// fails reports whether the branch leaves with an error, rather than with a result.
func (b branch) fails() bool {
	const failureWords argv.Names = "raise throw abort panic bail fail err error errors errorf exception bad invalid " +
		"400 404 422 http404 redirect found"
	return b.exits() && anyName(b.then, func(n name) bool { return n.has(failureWords) })
}

// refuses reports whether either side of the branch denies access.
func (b branch) refuses() bool {
	sendsToLogin := func(t code.Tokens) bool {
		one := []code.Tokens{t}
		return anyName(one, func(n name) bool { return n.has("redirect") }) &&
			anyName(one, func(n name) bool { return n.has("login signin") || n.says("sign in") })
	}
	for _, side := range [][]code.Tokens{b.then, b.otherwise} {
		if len(side) > longestExit {
			continue
		}
		isData := func(t code.Tokens) bool { return t.Has("= :=") && !t.Has("401 403") && !leaves(t) }
		side = slices.DeleteFunc(slices.Clone(side), isData)
		if anyName(side, name.refuses) || slices.ContainsFunc(side, sendsToLogin) {
			return true
		}
	}
	return false
}

// anyName reports whether a name, number or string in some statements passes a test. What is only logged does
// not count.
func anyName(statements []code.Tokens, test func(name) bool) bool {
	for _, t := range statements {
		if t.Logs() {
			continue
		}
		for _, token := range t {
			if token.Kind != code.Operator && test(nameOf(token.Text)) {
				return true
			}
		}
	}
	return false
}
