package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// declaration adds the steps of a part that has a name.
func (o *outline) declaration(s *code.Statement) {
	t := code.AfterDecorators(o.language, s.Tokens)
	o.marked(s.Tokens[:len(s.Tokens)-len(t)])
	if o.language == code.Rust {
		t = withoutRustModifiers(t)
	}
	isShared := t.Before("=").Has("static") && !t.Before("=").Has("final readonly const")
	if isShared && o.kind != function && o.kind != class && o.kind != shape { // between all requests
		o.add(&o.root, mark, code.Tokens{word("static")}, s.Line())
	}
	switch o.kind {
	case function:
		o.block(o.function(t, len(s.Children) > 0), slices.Concat(s.Children, o.statements[1:]))
	case class:
		o.bases(t)
	case field:
		o.field(t)
	case value:
		for t[:1].Has("export default public private protected internal static readonly") && len(t) > 1 {
			t = t[1:]
		}
		made := o.simple(&o.root, action, t)
		if opensLiteral(o.language, made, t) {
			o.entries(lastOpen(made), s.Children)
		} else {
			o.block(made, s.Children)
		}
	}
}

// marked adds a step for some decorators, unless they change nothing about access.
func (o *outline) marked(t code.Tokens) {
	const longestName = 4 // as in "@router.get"
	const routing argv.Names = "get post put patch delete route mapping mutation query"
	kept := withoutInertMarks(withoutPackages(o.language, t))
	if len(kept) > 0 {
		o.simple(&o.root, mark, kept)
		o.isHandler = o.isHandler || mentions(kept[:min(len(kept), longestName)], routing)
	} else if t.Has("instrument") { // which logs all the arguments that it is not told to skip
		o.addSecrets(&o.root, t)
	}
}

// function adds a header with its parameters, and whatever the function does on the same line.
func (o *outline) function(t code.Tokens, hasBody bool) *step {
	made := o.add(&o.root, header, code.Tokens{word(o.name)}, t[0].Line())
	name := slices.IndexFunc(t, func(k code.Token) bool { return k.Text == o.name })
	// A controller's public methods are its actions.
	routesByName := o.language == code.PHP || o.language == code.CSharp
	isHidden := routesByName && !t[:max(name, 0)].Has("public")
	if o.isPrivate || isHidden {
		made.words = append(made.words, word("private"))
	}
	// To a caller that does not wait, the answer of an async one is always yes. C#'s new hides what it would override.
	made.words = append(made.words, only(t[:max(name, 0)], "async synchronized new")...)
	if o.language == code.JavaScript && t[max(name, 0):].Before("(").Has("async") {
		made.words = append(made.words, word("async"))
	}
	if o.language == code.Go && t.Text(1) == "(" {
		o.bind([]string{t.Text(2)})
		name = t.Closing(1) + 1
	}
	t = t[min(name+1, len(t)):]
	open := t.Index("(")
	isInBody := o.language == code.Ruby && open > 0
	if open < 0 || isInBody {
		o.inline(made, t)
		return made
	}
	end := min(t.Closing(open), len(t))
	if o.language == code.Rust && made.words.Has("async") && !t[open:end].Has("self") { // Axum's have no mark
		o.isHandler = true
	}
	for _, one := range t[open+1 : end].Split(",") {
		o.parameter(made, one)
	}
	rest := t[min(end+1, len(t)):]
	if o.language == code.Python && o.isHandler && rest.Text(0) == "->" { // FastAPI sends only that type's fields
		o.add(made, parameter, withPlainTypes(rest.Before(":")), rest[0].Line())
	}
	if hasBody && !rest.Has("=> = base super this") {
		return made
	}
	if rest.Text(0) == ":" && o.language == code.CSharp { // it calls another constructor
		o.simple(made, action, rest.Before("{"))
	}
	opener := argv.Names("{ => = ;")
	if o.language == code.Python {
		opener = ":"
	}
	if at := rest.Index(opener); at >= 0 {
		body := rest[at+1:]
		if rest[at:at+1].Has("=> =") && len(trimmed(body)) > 0 && body.Text(0) != "{" {
			body = append(code.Tokens{rest[at]}, body...)
			body[0].Text, body[0].Kind = "return", code.Name
		}
		o.inline(made, body)
	}
	return made
}

// injectedWords are in the types by which FastAPI may give a handler its guard.
const injectedWords argv.Names = "annotated current admin auth authenticated"

// parameter adds one without its type. Its annotations and its default stay, and so does a type that is acted on.
func (o *outline) parameter(parent *step, t code.Tokens) {
	marks := t[:len(t)-len(code.AfterDecorators(o.language, t))]
	declared := t[len(marks):].Before("=")
	rest := t[len(marks)+len(declared):]
	names := namesIn(declared.Before(": ?:"))
	if declared.Text(0) == "_" && o.language != code.Go { // it is there only for what its type does
		names = []string{"_"}
	}
	if len(names) == 0 {
		return
	}
	name := names[len(names)-1]
	if o.language == code.Go {
		name = names[0]
	}
	words := withoutInertMarks(marks)
	isErrorsDetail := o.declaresError() && !has(rules.Words(name), "status code")
	hasNoSay := len(rest) == 0 || isErrorsDetail
	isPlainField := o.kind == class && hasNoSay && !namesAccess(name)
	onlyCarries := isPlainField || o.isPlumbing(name)
	if onlyCarries && len(words) == 0 {
		return
	}
	if o.kind == function && declared.Text(0) != "{" {
		o.bind([]string{name})
	}
	isInjected := o.language == code.Python && mentions(declared[len(declared.Before(":")):], injectedWords)
	isFormRequest := o.language == code.PHP && declared.Has("*Request") // Laravel's authorizes and validates
	isFromRequest := o.isHandler || rest.Has("Header Query Cookie Form Body")
	isChecked := isFromRequest && o.kind == function
	switch {
	case declared.Text(0) == "{": // it takes an object apart
		made := o.add(parent, parameter, words, t[0].Line())
		made.words = append(made.words, o.withoutEntries(made, slices.Concat(declared.Before(":"), rest), 0)...)
		return
	case o.language == code.Ruby, isInjected:
		words = append(words, declared...)
	case isChecked && o.language == code.Python:
		words = append(words, withPlainTypes(declared)...)
	case isChecked, isFormRequest:
		words = slices.Concat(words, only(marks, "Nullable"), o.spell(declared))
	default:
		words = append(words, word(name))
	}
	o.add(parent, parameter, append(words, o.spell(rest)...), t[0].Line())
}

// bases adds a class's header with what it inherits.
func (o *outline) bases(t code.Tokens) {
	made := o.add(&o.root, header, append(code.Tokens{word(o.name)}, o.exposures()...), t[0].Line())
	t = t[slices.IndexFunc(t, func(k code.Token) bool { return k.Text == o.name })+1:]
	if o.language == code.Rust { // whose bounds only the compiler reads
		return
	}
	if o.language != code.Python && t.Text(0) == "(" { // a constructor's parameters
		end := min(t.Closing(0), len(t))
		for _, one := range t[1:end].Split(",") {
			o.parameter(made, one)
		}
		t = t[min(end+1, len(t)):]
	}
	if o.language == code.JavaScript { // elsewhere a framework may look for an interface
		t = t.Before("implements")
	}
	for _, token := range o.spell(t) {
		isOption := token.Kind == code.Number || token.Kind == code.String
		if code.IsCapitalised(token.Text) || isOption {
			o.add(made, parameter, code.Tokens{token}, token.Line())
		}
	}
}
