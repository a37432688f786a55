package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// An error is known only by whether it denies access. How it is made, wrapped and worded decides nothing.

const (
	throwing argv.Names = "throw raise panic abort abort! bail"
	statuses argv.Names = "400 401 403 404 405 409 410 422 429 500 502 503 error4* error5* status4* status5*"
)

// failed adds a failure, if a statement with all that stands in it is one.
func (o *outline) failed(parent *step, whole func() code.Tokens) bool {
	if !mayFail(parent) && o.kind != function {
		return false
	}
	t := whole()
	if holdsCode(o.language, t) {
		return false
	}
	if t.Has("redirect* Redirect*") { // some frameworks throw one
		return false
	}
	var words code.Tokens
	switch results := t[1:].Split(","); {
	case t[:1].Has(throwing), t.Text(0) == "Err" && t.Has("?"):
	case t.Text(0) == "return" && len(results) > 0 && o.isError(results[len(results)-1], parent):
		for _, result := range results[:len(results)-1] {
			if !isZero(result) {
				return false
			}
		}
	case mayFail(parent) && answersWithError(t):
		if t.Text(0) != "return" { // by itself it may stop nothing
			words = slices.Clip(o.spell(t.Before("( :")))
		}
	default:
		return false
	}
	returnsErrors := o.language == code.Go || o.language == code.Rust
	if t.Text(0) == "return" && !returnsErrors { // a caller may take what is returned for a yes
		words = t[:1]
	}
	verb := "fail"
	if slices.ContainsFunc(t, func(k code.Token) bool { return k.Kind != code.String && isRefusal(k) }) {
		verb = "refuse"
	}
	o.add(parent, failure, slices.Concat(words, code.Tokens{word(verb)}, secretsIn(t)), t[0].Line())
	return true
}

// holdsCode reports whether a statement has a function or a block in it.
func holdsCode(language *code.Language, t code.Tokens) bool {
	arrowIsKey := language == code.PHP || language == code.Ruby
	hasArrow := t.Has("=>") && !arrowIsKey
	return hasArrow || t.Has("func function fn lambda do try finally else")
}

func isRefusal(token code.Token) bool {
	return token.Kind != code.Operator && guards.Refuses(token.Text)
}

func mayFail(parent *step) bool {
	return parent.kind == branch || parent.kind == otherwise || parent.kind == rescue
}

// isError reports whether a value is an error by its name, or by that of what makes it.
func (o *outline) isError(t code.Tokens, in *step) bool {
	if o.language == code.Go && mayBeNil(t, in) {
		return false
	}
	maker := t
	if open := t.Index("( {"); open >= 0 {
		maker = t[:open]
	}
	return !maker.Has("Is As && || == != === !== ? is instanceof") && slices.ContainsFunc(maker, namesError)
}

// mayBeNil reports whether an error of Go's is, or only wraps, one that no condition has found to be there.
func mayBeNil(t code.Tokens, in *step) bool {
	if at := t.Index("Wrap Wrapf WithStack WithMessage"); at > 0 && t.Text(at-2) == "errors" {
		t = t[min(at+2, len(t)):].Before(", )")
	}
	isVariable := len(t) == 1 && !code.IsCapitalised(t.Text(0)) && !startsWith(rules.Words(t.Text(0)), "err")
	isUnknown := isVariable || t.String() == "err"
	isTested := slices.ContainsFunc(in.words, namesError) && !in.words.Has("==")
	isUntested := isUnknown && !isTested
	return isUntested || t.String() == "nil"
}

func namesError(token code.Token) bool {
	if token.Kind != code.Name {
		return false
	}
	words := rules.Words(token.Text)
	if len(words) == 0 || argv.Names("is has with ignore").Has(words[0]) {
		return false
	}
	return slices.ContainsFunc(words, argv.Names("err error* exception").Has)
}

func isZero(t code.Tokens) bool {
	isEmpty := t.Text(len(t)-2) == "{" && t.Text(len(t)-1) == "}"
	return isEmpty || argv.Names(`nil "" 0 false None`).Has(t.String())
}

// answersWithError reports whether a statement only sends or returns a response that says no.
func answersWithError(t code.Tokens) bool {
	const reasons argv.Names = "*badrequest* *notfound* *internalservererror* *unprocessable* *conflict* " +
		"*badgateway* *serviceunavailable*"
	if t.Before("( {").Has("&& || ? == != =") {
		return false
	}
	isStatus := func(k code.Token) bool {
		words := rules.Words(k.Text)
		saysSo := has(words, statuses) || reasons.Has(strings.Join(words, ""))
		return k.Kind != code.String && saysSo
	}
	sendsStatus := t.Has("( { :") && slices.ContainsFunc(t, isStatus)
	// Any call may be given such a number or word, so the call itself must be one that answers.
	const answering argv.Names = "res resp response* reply respond render head json status send write error err http"
	called := t.Before("( :")
	namesAnswer := func(k code.Token) bool { return isRefusal(k) || isStatus(k) }
	answers := mentions(called, answering) || slices.ContainsFunc(called, namesAnswer)
	saysNo := sendsStatus || slices.ContainsFunc(t, isRefusal)
	return answers && saysNo
}

// withErrorNames spells each test for a kind of error by that kind alone, however the test is written.
func withErrorNames(condition code.Tokens) (spelt code.Tokens) {
	const asking argv.Names = "is as type err error errors exception e ex instanceof isinstance"
	for len(condition) > 0 {
		term := condition.Before("&& || and or ,")
		var kind []string
		for at, token := range term {
			isPackage := term.Text(at+1) == "." && strings.HasPrefix(term.Text(at+2), "Err")
			if !isPackage {
				kind = append(kind, rules.Words(token.Text)...)
			}
		}
		asksKind := has(kind, "is as instanceof isinstance") && has(kind, "err error exception")
		if asksKind && !term.Has("&& || and or ! not == != < > None nil null") {
			name := strings.Join(slices.DeleteFunc(kind, asking.Has), "_")
			spelt = append(spelt, word("err_"+name))
		} else {
			spelt = append(spelt, term...)
		}
		end := min(len(term)+1, len(condition))
		spelt, condition = append(spelt, condition[len(term):end]...), condition[end:]
	}
	return spelt
}

// onlyFails reports whether a block does nothing but choose an error, and ends in one.
func (s *step) onlyFails() bool {
	stops := func(s *step) bool { return s.kind == failure && argv.Names("fail refuse").Has(s.words.String()) }
	doesMore := func(child *step) bool {
		choosesError := mayFail(child) && len(child.children) == 1 && stops(child.children[0])
		return !stops(child) && !choosesError
	}
	return len(s.children) > 0 && stops(s.children[len(s.children)-1]) && !slices.ContainsFunc(s.children, doesMore)
}
