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
	switch {
	case o.written != nil, o.wordsError():
	case o.listsErrors(): // in which only a status says more than a name
		o.written = slices.DeleteFunc(o.write(nil, &o.root), func(k code.Token) bool { return !isStatusNumber(k) })
	default:
		o.written = o.write(nil, &o.root)
	}
	return o.written
}

func isStatusNumber(token code.Token) bool { return token.Kind == code.Number && len(token.Text) == 3 }

// acts reports whether a part's coming or going counts. What only gives a name does nothing until it is used, though
// a change to it reaches all that uses it.
func (p *part) acts() bool { return len(p.form()) > 0 && !p.outline().onlyNames() }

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

// onlyNames reports whether a part does no more than declare a type, an error, a message or a plain field.
func (o *outline) onlyNames() bool {
	if o.declaresError() {
		addsToClass := o.kind == value && o.holder != nil && !o.holder.isUnpaired
		isNil := slices.ContainsFunc(o.steps, func(s *step) bool { return s.words.Has("nil null None") })
		return !addsToClass && !isNil
	}
	if len(o.steps) != 1 {
		return o.listsErrors()
	}
	words := o.steps[0].words
	isAlias := o.kind == value && strings.HasSuffix(words.String(), ". "+o.name)
	isMessage := o.kind == value && len(words) == 3 && words.Text(2) == message
	return o.kind == class || o.isPlainField || isAlias || isMessage || o.listsErrors()
}

const errorTypes argv.Names = "*Error *Exception"

// declaresError reports whether a part is an error, its class, or what makes one.
func (p *part) declaresError() bool {
	switch {
	case errorTypes.Has(p.owner):
		const making argv.Names = "__init__ __construct constructor initialize Unwrap"
		return p.kind != function || p.name == p.owner || making.Has(p.name)
	case p.kind == value:
		return errorTypes.Has(p.name) || startsWith(rules.Words(p.name), "err")
	}
	return p.kind == class && p.statements[0].Tokens.Has(errorTypes)
}

// wordsError reports whether a part only gives an error's text.
func (p *part) wordsError() bool {
	return p.kind == function && errorTypes.Has(p.owner) && argv.Names("__str__ Error fmt").Has(p.name)
}

// listsErrors reports whether a part is an enumeration or a table of errors.
func (p *part) listsErrors() bool {
	if p.kind != value || p.line != nil {
		return false
	}
	words := rules.Words(p.name)
	isEnumeration := errorTypes.Has(p.name) && p.statements[0].Tokens.Has("enum")
	isTable := has(words, "error errors") && has(words, "code codes message messages")
	return isEnumeration || isTable
}
