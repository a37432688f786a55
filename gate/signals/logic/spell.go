package logic

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// conversions give the same value as another type.
const conversions argv.Names = "toString ToString String to_string to_owned as_str as_ref clone into"

// spell returns code without its types, its messages, its imports' aliases and the plumbing that it hands on.
func (o *outline) spell(t code.Tokens) code.Tokens {
	if o.language == code.JavaScript {
		t = withoutTypes(t)
	}
	t = withoutPackages(o.language, withoutOuterBrackets(t))
	if o.language == code.Rust {
		t = withoutModules(withoutRustModifiers(t))
	}
	if o.language == code.Go {
		t = withoutSignatures(t)
	}
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		token := t[at]
		isModifier := at+1 < len(t) && isName(t[at+1]) && t[at:at+1].Has("final readonly sealed")
		switch end := o.handedOn(t, at); {
		case end > at:
			at = end - 1
		case code.Members.Has(token.Text) && conversions.Has(t.Text(at+1)) && t.Text(at+2)+t.Text(at+3) == "()":
			at += 3
		case isTranslation(t, at):
			kept = append(withoutTranslator(kept), code.Token{Text: message, Kind: code.String})
			at = t.Closing(at + 1)
		case token.Kind == code.String && t.Text(at-2)+t.Text(at-1) == "import(":
		case token.Text == "interface" && t.Text(at+1)+t.Text(at+2) == "{}":
			token.Text, at = "any", at+2
			kept = append(kept, token)
		case token.Text == "(" && t.Text(at+2)+t.Text(at+3) == ")=>" && o.language == code.JavaScript:
			kept, at = append(kept, t[at+1]), at+2
		case isModifier, token.Text == `\`, t.Text(at+1) == `\`:
		case token.Kind == code.String && o.isMessage(t, at):
			token.Text, at = message, messageEnd(t, at)
			kept = append(withoutMessageStart(kept), token)
		case isName(token) && !code.Members.Has(t.Text(at-1)) && o.imports(token.Text):
			token.Text = o.side.aliases()[token.Text]
			kept = append(kept, token)
		default:
			kept = append(kept, token)
		}
	}
	return kept
}

// imports reports whether a name stands for something imported, and no variable hides it.
func (o *outline) imports(name string) bool {
	_, isBound := o.bound[name]
	return !isBound && o.side.aliases()[name] != ""
}

// handedOn returns the end of the argument at a position if it is plumbing. Otherwise it returns the position.
func (o *outline) handedOn(t code.Tokens, at int) int {
	if !argv.Names("( ,").Has(t.Text(at-1)) || !isName(t[at]) {
		return at
	}
	end := at
	for code.Members.Has(t.Text(end + 1)) {
		end += 2
	}
	switch {
	case !argv.Names(", )").Has(t.Text(end + 1)), code.IsCapitalised(t.Text(at)), !o.isPlumbing(t.Text(end)):
		return at
	case t.Text(end+1) == ",":
		return end + 2
	}
	return end + 1
}

// isPlumbing reports whether a name is a logger's or a tracer's, or that of what cancels a call. Outside Go a ctx is
// the request, with whoever made it.
func (o *outline) isPlumbing(name string) bool {
	isContext := name == "ctx" && o.language == code.Go
	cancels := name == "cancellationToken" || name == "abortSignal"
	return isContext || cancels || endsWith(rules.Words(name), "logger metrics") || tracers.Has(name)
}

// withoutTypes leaves out TypeScript's casts, and the types of parameters and of an arrow function's result.
func withoutTypes(t code.Tokens) code.Tokens {
	hasArrow, isChoice := t.Has("=>"), false
	takesParameters := hasArrow || t.Text(len(t)-1) == "{"
	kept := make(code.Tokens, 0, len(t))
	var open []string
	for at := 0; at < len(t); at++ {
		text := t[at].Text
		isChoice = isChoice || text == "?"
		inParameters := takesParameters && len(open) > 0 && open[len(open)-1] == "(" && argv.Names("( ,").Has(t.Text(at-2))
		isResult := hasArrow && t.Text(at-1) == ")" && !isChoice
		endsValue := at == len(t)-1 || argv.Names(". , ) ;").Has(t.Text(at+1))
		isCast := text == "as" && !code.Members.Has(t.Text(at-1))
		switch {
		case text == "!" && endsValue:
			continue
		case text == "<" && at > 0 && isName(t[at-1]) && typeArguments(t[at:]) > 0:
			at += typeArguments(t[at:]) - 1
			continue
		case isCast, text == "satisfies", text == ":" && inParameters, text == ":" && isResult:
			at += typeLength(t[at+1:])
			continue
		case text == "(", text == "[", text == "{":
			open = append(open, text)
		case len(open) > 0 && argv.Names(") ] }").Has(text):
			open = open[:len(open)-1]
		}
		kept = append(kept, t[at])
		if start := len(kept) - len("(a)"); isBracketedName(kept, start) && code.Members.Has(t.Text(at+1)) {
			kept = append(kept[:start], kept[start+1]) // as a cast leaves it
		}
	}
	return kept
}

// isBracketedName reports whether one name stands in brackets at a position, and is no call's argument.
func isBracketedName(t code.Tokens, at int) bool {
	if at < 0 || t.Text(at) != "(" || t.Text(at+2) != ")" || !isName(t[at+1]) {
		return false
	}
	return at == 0 || t[at-1:at].Has("= := ( , : ! && || return await")
}

// typeArguments returns the length of the "<A, B>" of a call with which some tokens begin, or 0.
func typeArguments(t code.Tokens) int {
	const longest = 60
	depth := 0
	for at, token := range t[:min(len(t), longest)] {
		switch {
		case token.Text == "<":
			depth++
		case token.Text == ">":
			depth--
		case token.Kind == code.Operator && !argv.Names(". , | & [ ] { } : ?: ;").Has(token.Text):
			return 0
		}
		if depth == 0 && t.Text(at+1) == "(" {
			return at + 1
		}
		if depth == 0 {
			return 0
		}
	}
	return 0
}

// withoutOuterBrackets leaves out those that a formatter puts around a long result or value.
func withoutOuterBrackets(t code.Tokens) code.Tokens {
	open := 1
	if t.Text(0) != "return" {
		open += len(t.Before("= :="))
	}
	if t.Text(open) != "(" {
		return t
	}
	end := t.Closing(open)
	if end == len(t) || len(trimmed(t[end:])) > 0 {
		return t
	}
	inner := t[open+1 : end]
	if isTuple := len(inner.Before(",")) < len(inner); isTuple && open > 1 {
		return t
	}
	return slices.Concat(t[:open], inner)
}

// withPlainTypes spells a declaration of Python's alike in the old way of writing types and in the new.
func withPlainTypes(t code.Tokens) (kept code.Tokens) {
	if t.Has("(") {
		return t
	}
	for _, token := range t {
		if argv.Names("List Dict Set Tuple Type").Has(token.Text) {
			token.Text = strings.ToLower(token.Text)
		}
		if !argv.Names("Optional Union None [ ] | ,").Has(token.Text) {
			kept = append(kept, token)
		}
	}
	if t.Has("Optional None") {
		kept = append(kept, word("None"))
	}
	return kept
}

// withoutPackages leaves out those with which Java and Kotlin may qualify a class, in place of importing it.
func withoutPackages(language *code.Language, t code.Tokens) code.Tokens {
	const roots argv.Names = "java javax jakarta kotlin org com io net"
	isJVM := language == code.Java || language == code.Kotlin
	if !isJVM || !t.Has(roots) {
		return t
	}
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		if roots.Has(t.Text(at)) && t.Text(at-1) != "." {
			class := at
			for t.Text(class+1) == "." && !code.IsCapitalised(t.Text(class)) {
				class += 2
			}
			if class > at+2 && code.IsCapitalised(t.Text(class)) {
				at = class
			}
		}
		kept = append(kept, t[at])
	}
	return kept
}

// withoutModules leaves out those between a Rust crate and one of its types, and the crate if it is the file's own.
func withoutModules(t code.Tokens) code.Tokens {
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		kept = append(kept, t[at])
		if t[at].Text != "::" || t.Text(at-2) == "::" || code.IsCapitalised(t.Text(at-1)) {
			continue
		}
		name := at + 1
		for t.Text(name+1) == "::" && !code.IsCapitalised(t.Text(name)) {
			name += 2
		}
		if code.IsCapitalised(t.Text(name)) {
			at = name - 1
			if argv.Names("crate super self std").Has(kept.Text(len(kept) - 2)) {
				kept = kept[:len(kept)-2]
			}
		}
	}
	return kept
}

// withoutRustModifiers leaves out those that only the compiler heeds: pub, pub(crate), mut, and an argument's &.
func withoutRustModifiers(t code.Tokens) code.Tokens {
	if !t.Has("pub mut &") {
		return t
	}
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		borrows := t.Text(at) == "&" && argv.Names("( ,").Has(t.Text(at-1)) && t.Text(at-2) != "drop"
		if t.Text(at)+t.Text(at+1) == "pub(" {
			at = t.Closing(at + 1)
		} else if !borrows && !t[at:at+1].Has("pub mut") {
			kept = append(kept, t[at])
		}
	}
	return kept
}

// withoutSignatures leaves out the parameters and results of Go's functions without a name.
func withoutSignatures(t code.Tokens) code.Tokens {
	at := t.Index("func")
	if at < 0 || !t[at:].Has("{") {
		return t
	}
	return slices.Concat(t[:at+1], t[at+len(t[at:].Before("{")):])
}

// typeLength returns that of the type with which some tokens begin.
func typeLength(t code.Tokens) (at int) {
	for depth := 0; at < len(t); at++ {
		switch text := t[at].Text; {
		case text == "<", text == "[", text == "{" && at == 0, text == "{" && depth > 0:
			depth++
		case depth > 0 && argv.Names("> ] }").Has(text):
			depth--
		case depth == 0 && t[at].Kind == code.Operator && !argv.Names(". | &").Has(text):
			return at
		}
	}
	return at
}

// aliases returns what a file imports under a name of its own choosing, by that name. In Go it is every package.
func (s *side) aliases() map[string]string {
	if s.imported != nil {
		return s.imported
	}
	s.imported = map[string]string{}
	for _, top := range s.source.Top {
		if !top.Imports(s.source.Language) {
			continue
		}
		t := top.Flatten()
		for at := 1; at < len(t); at++ {
			switch {
			case s.source.Language == code.Go && t[at].Kind == code.String:
				alias, name := goPackage(t[at].Value())
				if at > 1 && isName(t[at-1]) {
					alias = t[at-1].Text
				}
				s.imported[alias] = name
			case t[at].Text == "as" && isName(t[at-1]) && t[at-1].Text != "default":
				s.imported[t.Text(at+1)] = t[at-1].Text
			}
		}
	}
	return s.imported
}

// goPackage returns what a file calls a package by default, and a name that tells math/rand from crypto/rand.
func goPackage(importPath string) (alias, name string) {
	dir, alias := path.Split(importPath)
	if strings.Trim(alias, "0123456789") == "v" {
		alias = path.Base(dir)
	}
	if argv.Names("crypto/* math/* html/* text/*").Has(importPath) {
		return alias, importPath
	}
	return alias, alias
}
