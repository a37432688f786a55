package logic

import (
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// Each entry of a list or a map, and each named argument, is a step of its own, on whichever line it stands.

// opensLiteral reports whether the lines below a statement are entries, and no block of code.
func opensLiteral(language *code.Language, s *step, t code.Tokens) bool {
	if s.kind != action && s.kind != exit && s.kind != entry && s.kind != mark {
		return false
	}
	return endsInLiteral(language, t)
}

func endsInLiteral(language *code.Language, t code.Tokens) bool {
	last := len(t) - 1
	return t.Text(last) == "[" || isLiteralBrace(language, t, last)
}

func isLiteralBrace(language *code.Language, t code.Tokens, at int) bool {
	const opensBlock argv.Names = ") => -> | try catch finally else do"
	if t.Text(at) != "{" || language == code.Kotlin || opensBlock.Has(t.Text(at-1)) {
		return false
	}
	const furthest = 60
	return !t[max(at-furthest, 0):at].Has("func function fn fun")
}

// entries adds the lines of a literal.
func (o *outline) entries(parent *step, lines []*code.Statement) {
	for _, s := range lines {
		if isInert(o.language, s) {
			continue
		}
		last := parent
		for _, item := range o.spell(s.Tokens).Split(",") {
			last = o.entry(parent, item, 0)
		}
		if s.Tokens.Text(len(s.Tokens)-1) == "{" && !isLiteralBrace(o.language, s.Tokens, len(s.Tokens)-1) {
			o.block(last, s.Children)
		} else {
			o.entries(lastOpen(last), s.Children)
		}
	}
}

// entry adds one that has been spelt. It returns the parent if there is nothing to add.
func (o *outline) entry(parent *step, t code.Tokens, depth int) *step {
	isPlumbing := len(t) == 3 && o.hasKey(t) && o.isPlumbing(t.Text(0)) && o.isPlumbing(t.Text(2))
	if len(t) == 0 || t.Text(0) == ";" || isPlumbing || o.isUnset(t) || o.documentsRoute(t) {
		return parent
	}
	if isLabel(t) {
		listsRights := o.kind == value && namesAccess(o.name) && !endsWith(rules.Words(o.name), "labels descriptions")
		if !listsRights || len(t) != 3 || has(rules.Words(t.Text(0)), tellingWords) {
			return parent
		}
		t = t[:2] // a table of rights may also be the list of those that exist
	}
	hasShorthand := o.language == code.JavaScript || o.language == code.Rust
	if hasShorthand && len(t) == 3 && t.Text(1) == ":" && t.Text(0) == t.Text(2) && isName(t[0]) {
		t = t[:1]
	}
	made := o.add(parent, entry, nil, t[0].Line())
	made.isKeyed = o.hasKey(t)
	made.words = o.withoutEntries(made, t, depth+1)
	return made
}

// documentsRoute reports whether a named argument of FastAPI's only feeds the API's documentation.
func (o *outline) documentsRoute(t code.Tokens) bool {
	const documenting argv.Names = "summary description responses response_description operation_id " +
		"include_in_schema openapi_extra"
	return o.language == code.Python && t.Text(1) == "=" && documenting.Has(t.Text(0))
}

// isUnset reports whether an entry only names an empty field, as Rust demands of each that a structure gains.
func (o *outline) isUnset(t code.Tokens) bool {
	isNone := o.language == code.Rust && len(t) == 3 && t.Text(1)+t.Text(2) == ":None"
	return isNone && !o.takesRest && !namesAccess(t.Text(0))
}

func (o *outline) hasKey(t code.Tokens) bool {
	if t.Text(1) == "=>" {
		return o.language == code.PHP || o.language == code.Ruby
	}
	return t.Text(1) == ":" || t.Text(1) == "="
}

// withoutEntries returns some words without the entries in their brackets, which it adds below a step.
func (o *outline) withoutEntries(s *step, t code.Tokens, depth int) code.Tokens {
	if depth > deepest {
		return t
	}
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		kept = append(kept, t[at])
		isList := t.Text(at) == "[" && t.Text(at+1) != "]" && !isIndexed(t, at)
		isLiteral := isList || isLiteralBrace(o.language, t, at)
		if !isLiteral && t.Text(at) != "(" {
			continue
		}
		end := t.Closing(at)
		if isLiteral && len(s.children) > 0 { // the entries of one do not run on into those of the next
			o.add(s, entry, t[at:at+1], t[at].Line())
		}
		for _, item := range t[at+1 : min(end, len(t))].Split(",") {
			if isLiteral || o.hasKey(item) {
				o.entry(s, item, depth)
			} else {
				kept = append(append(kept, o.withoutEntries(s, item, depth+1)...), sign(","))
			}
		}
		if kept.Text(len(kept)-1) == "," {
			kept = kept[:len(kept)-1]
		}
		at = end - 1
	}
	if depth > 0 && s.kind != entry {
		return kept
	}
	return trimmed(kept)
}

func isIndexed(t code.Tokens, bracket int) bool {
	if bracket == 0 || t[bracket-1:bracket].Has("return in") {
		return false
	}
	return t[bracket-1].Kind != code.Operator || t[bracket-1:bracket].Has(") ] ?.")
}

// trimmed drops the brackets and separators at the end, which depend on where the line is broken.
func trimmed(t code.Tokens) code.Tokens {
	for len(t) > 0 && t[len(t)-1:].Has("{ } [ ] ) , ; do") {
		t = t[:len(t)-1]
	}
	return t
}

func sign(text string) code.Token { return code.Token{Text: text, Kind: code.Operator} }

// hasRest reports whether some code of Rust's fills a structure from another.
func hasRest(t code.Tokens) bool {
	for at := range t {
		beginsEntry := at == 0 || argv.Names(", {").Has(t.Text(at-1))
		if beginsEntry && t.Text(at)+t.Text(at+1) == ".." && at+2 < len(t) && isName(t[at+2]) {
			return true
		}
	}
	return false
}
