package logic

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// message stands for any text that is only shown to a person.
const message = `"…"`

// conversions give the same value as another type.
const conversions argv.Names = "toString ToString String to_string to_owned as_str as_ref clone into Get get"

// spell returns code without its types, its messages, its imports' names and the services that it hands on.
func (o *outline) spell(t code.Tokens) code.Tokens {
	if o.language == code.JavaScript {
		t = withoutTypes(t)
	}
	t = withoutPackages(o.language, t)
	if o.language == code.Go {
		t = withoutSignatures(t)
	}
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		token := t[at]
		isModifier := at+1 < len(t) && isName(t[at+1]) && t[at:at+1].Has("final readonly sealed async")
		switch end := o.handedOn(t, at); {
		case end > at:
			at = end - 1
		case code.Members.Has(token.Text) && conversions.Has(t.Text(at+1)) && t.Text(at+2)+t.Text(at+3) == "()":
			at += 3
		case token.Kind == code.String && t.Text(at-2)+t.Text(at-1) == "import(":
		case token.Text == "interface" && t.Text(at+1)+t.Text(at+2) == "{}":
			token.Text, at = "any", at+2
			kept = append(kept, token)
		case isModifier, token.Text == `\`, t.Text(at+1) == `\`:
		case token.Kind == code.String && isSentence(token.Value()) && tellsPerson(t[max(at-40, 0):at]):
			token.Text = message
			kept = append(kept, token)
		case t.Text(at+1) == "." && t.Text(at-1) != "." && o.side.packages()[token.Text] != "" && !o.bound[token.Text]:
			// Which package a guard or a cipher comes from matters, whatever the file calls it.
			token.Text = o.side.packages()[token.Text]
			isGuard := t.Text(at+3) == "(" && isCheck(t.Text(at+2))
			if isGuard || weightOf(token.Text) == strong {
				kept = append(kept, token)
			} else {
				at++
			}
		default:
			kept = append(kept, token)
		}
	}
	return kept
}

// handedOn returns the end of the argument at a position if it is a context, a logger or a service. Otherwise it
// returns the position.
func (o *outline) handedOn(t code.Tokens, at int) int {
	if !argv.Names("( ,").Has(t.Text(at-1)) || !isName(t[at]) {
		return at
	}
	end := at
	for code.Members.Has(t.Text(end + 1)) {
		end += 2
	}
	// In JavaScript a ctx is the request, with whoever made it.
	isRequest := o.language == code.JavaScript && t.Text(end) == "ctx"
	switch {
	case !argv.Names(", )").Has(t.Text(end + 1)), code.IsCapitalised(t.Text(at)), isRequest, !isService(t.Text(end)):
		return at
	case t.Text(end+1) == ",":
		return end + 2
	}
	return end + 1
}

func isService(name string) bool {
	const services argv.Names = "logger log service svc db tx repo repository metrics"
	return name == "ctx" || name == "cancellationToken" || endsWith(rules.Words(name), services)
}

// withoutTypes leaves out TypeScript's casts, and the types of an arrow function's parameters and result.
func withoutTypes(t code.Tokens) code.Tokens {
	hasArrow, isChoice := t.Has("=>"), false
	kept := make(code.Tokens, 0, len(t))
	var open []string
	for at := 0; at < len(t); at++ {
		text := t[at].Text
		isChoice = isChoice || text == "?"
		inParameters := hasArrow && len(open) > 0 && open[len(open)-1] == "(" && argv.Names("( ,").Has(t.Text(at-2))
		isResult := hasArrow && t.Text(at-1) == ")" && !isChoice
		endsValue := at == len(t)-1 || argv.Names(". , ) ;").Has(t.Text(at+1))
		isCast := text == "as" && !code.Members.Has(t.Text(at-1))
		switch {
		case text == "!" && endsValue:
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

// packages returns the names of the packages that a Go file imports, by what it calls them.
func (s *side) packages() map[string]string {
	if s.imported != nil || s.source.Language != code.Go {
		return s.imported
	}
	s.imported = map[string]string{}
	for _, top := range s.source.Top {
		t := top.Tokens
		for at := 1; at < len(t) && t[0].Text == "import"; at++ {
			if t[at].Kind != code.String {
				continue
			}
			dir, name := path.Split(t[at].Value())
			if strings.Trim(name, "0123456789") == "v" {
				name = path.Base(dir)
			}
			alias := name
			if at > 1 && isName(t[at-1]) {
				alias = t[at-1].Text
			}
			s.imported[alias] = name
		}
	}
	return s.imported
}

// isSentence is false for a query, a path or an expression.
func isSentence(text string) bool {
	return strings.Count(text, " ") >= 2 && !strings.ContainsAny(text, "=/*|&") && !strings.Contains(text, "('")
}

// tellsPerson reports whether what leads up to a string makes it a message, and does not compare it.
func tellsPerson(lead code.Tokens) bool {
	const telling argv.Names = "err error errors errorf exception raise throw panic abort message msg detail deny " +
		"description summary title label reason alert notice flash help hint print* warn*"
	const comparing argv.Names = "== != === !== case when in contains Contains includes startsWith HasPrefix equals"
	return !lead.Has(comparing) && slices.ContainsFunc(lead, func(token code.Token) bool {
		return token.Kind != code.Operator && slices.ContainsFunc(rules.Words(token.Text), telling.Has)
	})
}
