package logic

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// field adds one with all that says how it is filled, checked and shown. The rest of its type only the compiler reads.
func (o *outline) field(t code.Tokens) {
	words := code.Tokens{word(o.name)}
	acts := namesAccess(o.name)
	switch {
	case o.isModelField(t):
		words, acts = withPlainTypes(t), true
	case o.language != code.Go:
		words = append(words, only(t, "public transient Option Secret* Zeroizing")...)
		if t.Has("set") { // C#'s, which takes a request's field for optional by its type
			words = append(words, only(t, "private required")...)
			if endsWith(rules.Words(o.owner), "request model dto input") {
				words = append(words, only(t, "?")...)
			}
		}
	case len(t) == 1 || t.Text(1) == ".": // an embedded type brings its methods
		words, acts = t, true
	case t.Has("struct"): // its fields have no parts of their own
		words, acts = o.statements[0].Flatten(), true
	case t[len(t)-1].Kind == code.String:
		tags := t[len(t)-1].Text
		words = append(words, goTags(tags)...)
		startsEmpty := plain.Mentions(tags, `efault:0"`, `efault:0;`, "efault:false")
		hasDefault := strings.Contains(tags, "efault:") && !startsEmpty
		acts = acts || hasDefault || plain.Mentions(tags, `:"-"`, "validate:", "binding:")
	}
	words = append(words, o.exposures()...)
	o.isPlainField = !acts
	o.add(&o.root, parameter, words, t[0].Line())
}

// isModelField reports whether a declaration of Python's may be a model's, which checks what it is given by its type.
func (o *outline) isModelField(declared code.Tokens) bool {
	if o.language != code.Python || o.holder == nil || declared.Has("ClassVar Final") {
		return false
	}
	header := o.holder.statements[0].Tokens
	return header.Has("(") && !header.Has("TypedDict Protocol NamedTuple")
}

// goTags returns a field's tags in one order, without those that only document it.
func goTags(literal string) (tags code.Tokens) {
	const documenting argv.Names = "doc description example examples swaggertype swaggerignore jsonschema*"
	all := strings.Split(strings.Trim(literal, "`\""), `" `)
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	for _, tag := range slices.Sorted(slices.Values(all)) {
		if key, _, _ := strings.Cut(tag, ":"); !documenting.Has(key) {
			tags = append(tags, word(tag))
		}
	}
	return tags
}

// exposures returns the marks that decide whether a secret is printed or sent, if a field is one or a class has one.
func (o *outline) exposures() (words code.Tokens) {
	for _, s := range o.marks {
		words = append(words, only(s.Flatten(), "Serialize Debug Getter repr")...)
	}
	isSecret := func(token code.Token) bool { return isName(token) && endsWith(rules.Words(token.Text), secretWords) }
	declaresSecret := func(s *code.Statement) bool { return slices.ContainsFunc(s.Tokens.Before(": ="), isSecret) }
	own := o.statements[0]
	if len(words) == 0 || declaresSecret(own) || slices.ContainsFunc(own.Children, declaresSecret) {
		return words
	}
	return nil
}

func only(t code.Tokens, wanted argv.Names) code.Tokens {
	return slices.DeleteFunc(slices.Clone(t), func(token code.Token) bool { return !wanted.Has(token.Text) })
}
