package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// An error is known by its class, status and code, on which its callers act. How it is worded or wrapped is no matter.

const (
	throwing argv.Names = "throw raise panic abort abort! bail"
	statuses argv.Names = "400 401 403 404 405 409 410 422 429 500 502 503 error4* error5* status4* status5*"
	reasons  argv.Names = "*badrequest* *notfound* *internalservererror* *unprocessable* *conflict* " +
		"*badgateway* *serviceunavailable*"
	// errorPackages are an application's own.
	errorPackages argv.Names = "grpcerror* apierror* apperror* httperror* svcerror* errorsx"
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
	case t[:1].Has(throwing), t.Text(0) == "Err" && t.Has("?"), t.Text(0)+t.Text(1) == "err!":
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
	words = slices.Concat(words, code.Tokens{word("fail")}, o.errorKind(t), secretsIn(t))
	o.add(parent, failure, words, t[0].Line())
	return true
}

// errorKind returns the words of a failure by which a caller can tell it from others.
func (o *outline) errorKind(t code.Tokens) (kind code.Tokens) {
	const plainMakers argv.Names = "Error Errorf Err error errors New Wrap Wrapf WithStack WithMessage Exception new " +
		"anyhow format"
	const ofAnyError argv.Names = tellingWords + " status code cause json body details extra"
	if o.language == code.Python {
		t = t.Before("from")
	}
	// Go's Errorf keeps only the text of what it does not wrap.
	wraps := func(token code.Token) bool { return strings.Contains(token.Text, "%w") }
	keepsCause := o.language == code.Go && t.Has("Errorf") == slices.ContainsFunc(t, wraps)
	t = o.spell(t)
	for at, token := range t {
		var tells bool
		isValue := argv.Names(": = =>").Has(t.Text(at - 1))
		switch next := t.Text(at + 1); {
		case token.Kind == code.Operator, plainMakers.Has(token.Text):
		case code.Members.Has(next): // it only leads to the error, unless that is then given details
			isNamedError := code.IsCapitalised(token.Text) && namesError(token)
			tells = isNamedError || isConstant(t, at)
		case next == ":" && t.IsKey(at), next == "=", next == "=>", t.Text(at-1)+next == ",}":
			tells = !has(rules.Words(token.Text), ofAnyError)
		case token.Kind == code.String:
			isWord := isValue && !strings.ContainsAny(token.Text, " .") && token.Text != message
			isHeading := code.IsCapitalised(token.Value()) && has(rules.Words(t.Text(at-2)), tellingWords)
			isCodeWord := isWord && !isHeading
			tells = isCodeWord || isErrorCode(token)
		case isValue && has(rules.Words(t.Text(at-2)), "status code"), t.Text(chainStart(t, at)-1) == "await":
			tells = true
		case next == "(" && mentions(t[at:at+1], "cookie* header*"):
			tells = true
		case token.Kind == code.Number, t[at : at+1].Has("true false True False"), isThrown(t, at), isConstant(t, at):
			tells = true
		case makesKind(t, at):
			tells, keepsCause = true, false
		case isRefusal(token), isStatus(token):
			tells = true
		case namesError(token):
			tells = code.IsCapitalised(token.Text) || next == "(" || keepsCause
		}
		if tells {
			kind = append(kind, token)
		}
	}
	return kind
}

// makesKind reports whether a name is that of a package's function for one kind of error, as in apierrors.Expired(…).
func makesKind(t code.Tokens, at int) bool {
	return t.Text(at+1) == "(" && t.Text(at-1) == "." && errorPackages.Has(t.Text(at-2))
}

// isThrown reports whether a name ends the path with which a thrown value begins.
func isThrown(t code.Tokens, at int) bool {
	start := chainStart(t, at)
	return argv.Names("throw raise new").Has(t.Text(start-1)) || t.Text(start-2)+t.Text(start-1) == "Err("
}

// isConstant reports whether a name is that of a constant, as in Reason.Expired or codes.NotFound.
func isConstant(t code.Tokens, at int) bool {
	if !code.IsCapitalised(t.Text(at)) {
		return false
	}
	holder := t.Text(chainStart(t, at))
	isListed := code.IsCapitalised(holder) || argv.Names("codes status http").Has(holder)
	isMember := code.Members.Has(t.Text(at-1)) && t.Text(at+1) != "("
	isVariant := t.Text(at-1) == "::"
	isListedMember := isListed && isMember
	return isListedMember || isVariant || isErrorCode(t[at])
}

// isErrorCode reports whether a word is written for a program, as invalid_grant and FORBIDDEN are.
func isErrorCode(token code.Token) bool {
	text := token.Value()
	isShouted := len(text) > 2 && text == strings.ToUpper(text)
	looksRight := isShouted || strings.Contains(text, "_")
	return looksRight && !strings.ContainsAny(text, " .:%{…")
}

func isStatus(token code.Token) bool {
	words := rules.Words(token.Text)
	saysSo := has(words, statuses) || reasons.Has(strings.Join(words, ""))
	return token.Kind != code.String && saysSo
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
	if maker.Has("Is* As && || == != === !== ? is instanceof") {
		return false
	}
	return slices.ContainsFunc(maker, namesError) || maker.Has(errorPackages)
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
	if t.Before("( {").Has("&& || ? == != =") {
		return false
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

// withErrorNames spells each of Go's tests for a type of error by that type alone, with errors.As or errors.AsType,
// and one with errors.Is as a comparison.
func withErrorNames(condition code.Tokens) (spelt code.Tokens) {
	const asking argv.Names = "as type err error errors"
	for len(condition) > 0 {
		term := condition.Before("&& ||")
		asks := term.Text(0) == "errors" && !term.Has("== !=")
		switch {
		case asks && argv.Names("As AsType").Has(term.Text(2)):
			kind := slices.DeleteFunc(rules.Words(term.String()), asking.Has)
			spelt = append(spelt, word("err_"+strings.Join(kind, "_")))
		case asks && term.Text(2) == "Is" && term.Text(5) == "," && term.Closing(3) == len(term)-1:
			spelt = slices.Concat(spelt, code.Tokens{term[4], sign("==")}, term[6:len(term)-1])
		default:
			spelt = append(spelt, term...)
		}
		end := min(len(term)+1, len(condition))
		spelt, condition = append(spelt, condition[len(term):end]...), condition[end:]
	}
	return spelt
}
