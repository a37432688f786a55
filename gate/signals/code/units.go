package code

import (
	"strings"

	"gitvow/gate/argv"
)

// UnitKind is what a unit declares.
type UnitKind int

// The kinds of unit.
const (
	File     UnitKind = iota // what stands in no other unit
	Class                    // also a module, a trait or an implementation
	Function                 // also a method
	Value                    // a name given to something outside any function, such as a wrapped handler
	Route
)

// Unit is a part of a file that has a name. A function without one is part of the unit around it.
type Unit struct {
	Kind UnitKind
	Name string // for a route, its method and path
	// ID tells it from the file's other units, by the names of those around it.
	ID         string
	Parent     *Unit
	Header     *Statement   // nil for the File
	Decorators []*Statement // also annotations and attributes
	Body       []*Statement // at any depth, in order, but not those of the units in it

	isHandler bool // a Value that holds a function
}

// Statements returns the unit's own: decorators, header and body.
func (u *Unit) Statements() []*Statement {
	all := append([]*Statement(nil), u.Decorators...)
	if u.Header != nil {
		all = append(all, u.Header)
	}
	return append(all, u.Body...)
}

// Units returns the source's units, the File first.
func (s *Source) Units() []*Unit {
	if s.units == nil {
		s.units = []*Unit{{Kind: File}}
		s.collect(s.units[0], s.Top)
	}
	return s.units
}

func (s *Source) collect(in *Unit, statements []*Statement) {
	var decorators []*Statement
	for _, statement := range statements {
		rest := AfterDecorators(s.Language, statement.Tokens)
		if len(rest) == 0 {
			statement.Walk(func(part *Statement) bool {
				decorators = append(decorators, part)
				return true
			})
			continue
		}
		kind, name, owner := declaration(s.Language, rest, in, len(statement.Children) > 0 || len(decorators) > 0)
		if name == "" {
			in.Body = s.extend(append(in.Body, decorators...), statement)
			s.collect(in, statement.Children)
		} else {
			id := in.ID + "/" + owner + name
			unit := &Unit{Kind: kind, Name: name, ID: id, Parent: in, Header: statement, Decorators: decorators}
			unit.isHandler = kind == Value && statement.Tokens.Has("=> function func async")
			s.units = append(s.units, unit)
			s.collect(unit, statement.Children)
		}
		decorators = nil
	}
	in.Body = append(in.Body, decorators...)
}

// extend appends a statement to a body. Most are a run of the source's own list, and need no room of their own.
func (s *Source) extend(body []*Statement, next *Statement) []*Statement {
	start, end := next.Index-len(body), next.Index+1
	if len(body) == 0 || &body[0] == &s.Statements[start] {
		return s.Statements[start:end:end]
	}
	return append(body, next)
}

// AfterDecorators returns what follows the decorators with which a statement begins.
func AfterDecorators(language *Language, t Tokens) Tokens {
	for len(t) > 0 {
		var end int
		switch {
		case t[0].Text == "@" && language != Ruby && language != PHP && t.Text(1) != "interface":
			for end = 1; t.Text(end+1) == "." || t.Text(end+1) == ":"; {
				end += 2
			}
			if t.Text(end+1) == "(" {
				end = t.Closing(end + 1)
			}
		case t[0].Text == "#" && t.Text(1) == "[":
			end = t.Closing(1)
		case t[0].Text == "[" && language == CSharp && t.Text(t.Closing(0)+1) != "=":
			end = t.Closing(0)
		default:
			return t
		}
		t = t[min(end+1, len(t)):]
	}
	return t
}

const (
	classWords   argv.Names = "class interface module mod object trait impl record"
	controlWords argv.Names = "if else for foreach while switch case catch try do return throw new await using lock " +
		"synchronized yield super this"
	modifiers argv.Names = "export default const let var val public private protected internal static final readonly " +
		"async"
)

// declaration returns what a statement declares, or an empty name. owner is the type of a Go method.
func declaration(language *Language, t Tokens, in *Unit, hasParts bool) (kind UnitKind, name, owner string) {
	for at := 0; at < len(t) && t[at].Kind == Name; at++ {
		word := t[at].Text
		switch {
		case language.Functions.Has(word), language == JavaScript && word == "function":
			name, owner = functionName(language, t, at)
			return Function, name, owner
		case hasParts && language != Go && in.Kind != Function && classWords.Has(word) && className(t[at+1:]) != "":
			if language != CSharp || word != "object" {
				return Class, className(t[at+1:]), ""
			}
		case language == Rust && word == "pub" && t.Text(at+1) == "(":
			at = t.Closing(at + 1)
		}
	}
	if route := routeOf(language, t); route != "" {
		return Route, route, ""
	}
	if language == JavaScript && t.Text(0) == "module" && t.Text(2) == "exports" && t.Text(3) == "=" && hasParts {
		return Class, "module.exports", "" // it is often a function that only defines others
	}
	if in.Kind == Function || in.Kind == Route || in.isHandler || controlWords.Has(t.Text(0)) {
		return File, "", ""
	}
	hasBody := hasParts || t.Has("=>")
	if name := methodName(language, t); name != "" && hasBody {
		return Function, name, ""
	}
	return Value, valueName(language, t, in), ""
}

func functionName(language *Language, t Tokens, keyword int) (name, owner string) {
	at := keyword + 1
	if language == Go && t.Text(at) == "(" {
		end := t.Closing(at)
		if t.Text(end+2) != "(" {
			return "", ""
		}
		owner, at = t.Text(end-1)+".", end+1
	}
	if t.Text(at) == "<" {
		at += max(t[at:].Index(">"), 0) + 1
	}
	for t.Text(at+1) == "." {
		at += 2
	}
	if at >= len(t) || t[at].Kind != Name {
		return "", ""
	}
	return t[at].Text, owner
}

// className returns the name after the keyword or, in Rust's "impl Trait for Type", the type's.
func className(t Tokens) string {
	if at := t.Index("for"); at >= 0 {
		t = t[at+1:]
	}
	if len(t) == 0 || t[0].Kind != Name {
		return ""
	}
	for t.Text(1) == "::" && len(t) > 2 {
		t = t[2:]
	}
	return t[0].Text
}

// methodName knows a declaration without a keyword by its shape: words and types, a name, and parameters.
func methodName(language *Language, t Tokens) string {
	open := t.Index("( =")
	if language.Functions != "" || open < 1 || t[open].Text != "(" || t[open-1].Kind != Name {
		return ""
	}
	if language == JavaScript && t[:open].Has(". :") {
		return ""
	}
	if after := t[min(t.Closing(open)+1, len(t)):]; !after.Has("{ => ;") {
		return ""
	}
	return t[open-1].Text
}

// HandlerBuilders begin a chain of calls that ends in a handler, as in tRPC and next-safe-action.
const HandlerBuilders argv.Names = "procedure *Procedure actionClient* *ActionClient"

// valueName returns the name that a statement defines: in JavaScript a constant or a member of one, in Go a handler.
func valueName(language *Language, t Tokens, in *Unit) string {
	at := 0
	for modifiers.Has(t.Text(at)) {
		at++
	}
	for t.Text(at+1) == "." && t.Has("=> function") { // as in exports.remove = …
		at += 2
	}
	isGoHandler := language == Go && at == 1 && t.Text(2) == "=" && t.Has("func")
	switch {
	case isGoHandler:
		return t[at].Text
	case language != JavaScript || at >= len(t) || t[at].Kind != Name:
		return ""
	case t.Text(1) == "default":
		return "the default export"
	case in.Kind == Value && t.Text(at+1) == ":" && t.Has("=> function "+HandlerBuilders):
		return t[at].Text
	case in.Kind == Value:
		return ""
	case t.Text(at+1) == "=", t.Text(at+1) == ":" && at > 0:
		return t[at].Text
	}
	return ""
}

const (
	routeMethods argv.Names = "get post put patch delete head options"
	routeWords   argv.Names = routeMethods + " all any match use route group resource resources mount handle " +
		"handlefunc nest path re_path url mapget mappost mapput mappatch mapdelete mapgroup"
	// requestMakers send a request with the same words that declare a route.
	requestMakers argv.Names = "return await const let var axios client requests httpx request fetch $http $"
)

// routeOf returns the method and path that a statement registers, or "".
func routeOf(language *Language, t Tokens) (route string) {
	for at := 2; at < len(t)-1; at++ {
		if t[at].Kind != String || t.Text(at-1) == "," {
			continue
		}
		word := at - 1
		for t.Text(word) == "(" || t.Text(word) == "r" {
			word--
		}
		if word < 0 || t[word].Kind != Name {
			continue
		}
		verb := strings.ToLower(t[word].Text)
		if !routeWords.Has(verb) || requestMakers.Has(t[0].Text) {
			continue
		}
		path := t[at].Value()
		// Django's and Laravel's paths need no slash, and Express takes "users.list" as well.
		looksRight := strings.HasPrefix(path, "/") || strings.Contains(path, " /") || t.Text(0) == "Route" ||
			strings.EqualFold(t.Text(0), "router") || strings.HasPrefix(t.Text(word), "Map")
		if language == Python && word == 0 {
			looksRight = true
		}
		hasHandler := t.Text(at+1) != ")" || language == Rust
		if !looksRight || !hasHandler {
			continue
		}
		if route != "" {
			return "" // a chain of several has no one name
		}
		route = "the route " + path
		if method := strings.TrimPrefix(verb, "map"); routeMethods.Has(method) {
			route = strings.ToUpper(method) + " " + path
		}
	}
	return route
}
