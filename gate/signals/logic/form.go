package logic

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// form returns all that a part does, as one run of words with its variables numbered. It is empty for a part that
// does nothing, or is nil.
func (p *part) form() code.Tokens {
	if p == nil {
		return nil
	}
	o := p.outline()
	if o.written == nil && !o.onlyNames() && !o.onlyPresents() {
		o.written = o.write(nil, &o.root)
	}
	return o.written
}

// write appends the steps below one.
func (o *outline) write(out code.Tokens, parent *step) code.Tokens {
	for i, s := range byKey(parent.children) {
		if i > 0 {
			out = append(out, sign("¶"))
		}
		// In "{ role }" a variable's name is a key as well.
		mayBeKey := s.kind == entry && len(s.words) == 1
		for at, token := range s.words {
			number, isBound := o.bound[token.Text]
			isMember := code.Members.Has(s.words.Text(at-1)) || s.words.Text(at-1) == "@"
			isKey := s.kind != parameter && s.words.IsKey(at)
			isSymbol := o.language == code.Ruby && s.words.IsSymbol(at)
			isKeyword := at == 0 && s.isKeyed
			if !isBound || isMember || isKey || isKeyword || isSymbol {
				out = append(out, token)
				continue
			}
			if mayBeKey {
				out = append(out, token)
			}
			out = append(out, sign("#"+strconv.Itoa(number)))
		}
		if len(s.children) > 0 {
			out = append(o.write(append(out, sign("«")), s), sign("»"))
		}
	}
	return out
}

// byKey returns steps with each run of keyed entries sorted.
func byKey(steps []*step) []*step {
	steps = slices.Clone(steps)
	for start := 0; start < len(steps); start++ {
		end := start
		for end < len(steps) && steps[end].isKeyed {
			end++
		}
		slices.SortStableFunc(steps[start:end], func(a, b *step) int {
			return strings.Compare(a.words.Text(0), b.words.Text(0))
		})
		start = end
	}
	return steps
}

// onlyNames reports whether a part does no more than declare a type, an error or a plain field.
func (o *outline) onlyNames() bool {
	const errorTypes argv.Names = "*Error *Exception"
	const errorMembers argv.Names = "__init__ __str__ __construct constructor initialize Error Unwrap fmt"
	if errorTypes.Has(o.owner) {
		return o.kind != function || o.name == o.owner || errorMembers.Has(o.name)
	}
	switch o.kind {
	case class:
		return errorTypes.Has(o.name) || len(o.steps) == 1
	case value:
		words := rules.Words(o.name)
		listsErrors := has(words, "error errors") && has(words, "code codes message messages")
		isAlias := len(o.steps) == 1 && strings.HasSuffix(o.steps[0].words.String(), ". "+o.name)
		isNil := slices.ContainsFunc(o.steps, func(s *step) bool { return s.words.Has("nil null None") })
		isNamedSo := errorTypes.Has(o.name) || startsWith(words, "err")
		isError := isNamedSo && !isNil
		isMessage := len(o.steps) == 1 && len(o.steps[0].words) == 3 && o.steps[0].words.Text(2) == message
		return listsErrors || isError || isAlias || isMessage
	}
	return false
}

// onlyPresents reports whether a part runs in a browser, where it neither handles a credential, sends anyone on nor
// gives a verdict.
func (o *outline) onlyPresents() bool {
	matters := func(s *step) bool {
		isVerdict := s.kind == exit && len(s.words) == 2 && s.words.Has("true false")
		return isVerdict || mentions(s.words, browserWords)
	}
	return o.side.file.Place == Browser && !NamesRight(o.name) && !slices.ContainsFunc(o.steps, matters)
}
