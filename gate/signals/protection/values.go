package protection

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// valueAfter returns the run of tokens that is the value of the name at a position. It is empty if there is none.
func (s statement) valueAfter(at int) (from, to int) {
	t := s.Tokens
	from = at + 1
	if t.Text(from) == "]" {
		from++
	}
	isString, next := t[at].Kind == code.String, t.Text(from)
	isOption := isString && s.takesSettings(at)
	isOption = isOption || strings.HasPrefix(t.Text(at), "CURLOPT_")
	switch {
	case t.Text(at-1) == "case", next == ":" && t[:at].Has("?"), next == "?:" && s.language == code.JavaScript:
		return 0, 0
	case next == ":" && argv.Names("bool boolean Boolean").Has(t.Text(from+1)):
		if t.Text(from+2) != "=" {
			return 0, 0
		}
		from += 3
	case next == "{" && t.Text(from+1) == "get": // a property of C#'s with its default
		from = t.Closing(from) + 2
	case argv.Names("= := : => ||= ??= ?? ?:").Has(next):
		from++
	case next == "(" && !isString && !s.declares(at):
		end := t.Closing(from)
		argument := t[from+1 : end]
		if end == len(t) || len(argument.Split(",")) != 1 || s.value(argument, senseOf(t.Text(at))) == computed {
			return 0, 0
		}
		return from + 1, end
	case next == "," && isOption && t[:at].Has("("):
		from++ // a header, an option, or a variable with its default
		if fallback := t[from:].Index("default"); fallback >= 0 {
			from += fallback + 2
		}
	case s.language == code.Ruby && at == 0 && len(t) == 2:
	default:
		return 0, 0
	}
	for to = from; to < len(t) && !argv.Names(", ; ) ] }").Has(t.Text(to)); {
		to = t.Closing(to) + 1
	}
	return min(from, len(t)), min(to, len(t))
}

// takesSettings reports whether a string is given to a call that sets or reads something by its name.
func (s statement) takesSettings(at int) bool {
	const words argv.Names = "set* get* put add* append insert* header* env* getenv config* option* flag* bool* " +
		"string* var define default* fetch property setting* pref* ini"
	callees := s.Tokens[:at]
	for i, token := range callees {
		if callees.Text(i+1) == "(" && slices.ContainsFunc(rules.Words(token.Text), words.Has) {
			return true
		}
	}
	return false
}

// value judges the tokens that a name of some sense is set to.
func (s statement) value(run code.Tokens, name sense) value {
	if len(run) == 0 {
		return computed
	}
	star := func(t code.Token) bool { return t.Kind == code.String && valueOf(t.Value()) == wildcard }
	if name.has(hosts) && slices.ContainsFunc(run, star) && !run.Has("== === != !==") {
		return wildcard
	}
	if run.Has("func -> => lambda") {
		return s.callback(run, name)
	}
	// A field or a schema has its default, as in Field(default=True) and z.boolean().default(true).
	if at := run.Index("default Default"); at > 0 && at+3 < len(run) && argv.Names(") ,").Has(run.Text(at+3)) {
		run = run[at+2 : at+3]
	}
	if len(run) == 3 && run.Text(0) == "{" { // an attribute in JSX
		run = run[1:2]
	}
	if len(run) == 4 && argv.Names("Some Bool ptr Ptr").Has(run.Text(0)) {
		run = run[2:3]
	}
	for i, token := range run[:len(run)-1] {
		isSymbol := i == 0 && token.Text == ":"
		if token.Kind != code.Name && !argv.Names(". ::").Has(token.Text) && !isSymbol {
			return computed
		}
	}
	last := run[len(run)-1]
	v := valueOf(last.Value())
	isMember := isUpper(last.Text[0]) && len(run) > 1 && name.has(cookieFlag|secure|tls)
	isConstant := last.Kind != code.Name || isMember ||
		argv.Names("true false True False TRUE FALSE None nil null").Has(last.Text) || run.Text(0) == ":"
	isCount := last.Kind == code.Number && !name.has(tls|cookie|headers|unsafe)
	if last.Kind == code.Number && name.has(headers) && last.Text != "0" { // how long HSTS holds
		return on
	}
	if !isConstant || isCount || v == wildcard {
		return computed
	}
	return v
}

// callback judges a function that is to verify something: it is off if all it does is to say yes.
func (s statement) callback(run code.Tokens, name sense) value {
	if !name.has(verifies | allows) {
		return computed
	}
	if run.Text(len(run)-1) == "{" && len(s.Children) == 1 {
		run = s.Children[0].Tokens
	}
	end := len(run) - 1
	for end > 0 && argv.Names("} ;").Has(run.Text(end)) {
		end--
	}
	agrees := run.Text(end) == "true" && argv.Names("return => ->").Has(run.Text(end-1)) && !run.Has("if")
	switch {
	case !agrees:
		return computed
	case name.has(allows) && name.has(hosts):
		return wildcard
	case name.has(allows):
		return on
	}
	return off
}

// fallbackOf returns what a switch that is read from the environment is when nobody sets it.
func fallbackOf(run code.Tokens) value {
	if !run.Has("env ENV environ getenv Getenv") || run.Has("! not && || and or ? if") {
		return computed
	}
	fallback := none
	if at := run.Index(", ??"); at >= 0 && at+1 < len(run) {
		fallback = valueOf(run[at+1].Value())
	}
	isSwitch := func(v value) bool { return v == on || v == off }
	sign := run.Index("== === != !==")
	if sign < 0 || sign != len(run)-2 {
		if isSwitch(fallback) && sign < 0 {
			return fallback
		}
		return computed
	}
	wanted := valueOf(run[sign+1].Value())
	switch isEqual := run.Text(sign)[0] == '='; {
	case !isSwitch(wanted) || fallback == computed:
		return computed
	case (fallback == wanted) == isEqual:
		return on
	}
	return off
}
