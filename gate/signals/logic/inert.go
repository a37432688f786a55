package logic

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// isInert reports whether a statement, with all that stands in it, cannot change whom the code lets in.
func isInert(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	listsNames := t.Text(1) == "{" || t.Text(1) == "*" || t.Text(1) == "type"
	exports := t.Text(0) == "export" && listsNames && !s.Flatten().Has("as")
	isPragma := language == code.CSharp && t.Text(0) == "#" && t[1:].Has("nullable pragma region endregion")
	isNamespace := t.Text(0) == "namespace" && len(s.Children) == 0
	isPreamble := isPragma || isNamespace || slices.Contains([]string{"< ? php", `"use client"`, `"use strict"`}, s.Plain())
	isModule := language == code.Rust && len(s.Children) == 0 && t.Has("mod") && !t.Has("{")
	exports = exports || isModule || language == code.Rust && t.Text(0) == "pub" && t.Has("use") && !t.Has("as")
	endsType := s.Plain() == ">"
	isOptionalMember := language == code.JavaScript && t.Text(1) == "?:" && !t.Has("=")
	isEmptyVariable := language == code.Go && s.Parent != nil && t.Text(0) == "var" && !t.Has("=")
	return exports || isPreamble || endsType || isOptionalMember || isEmptyVariable || s.Imports(language) || t.Logs() ||
		s.IsDocstring(language) || declaresType(language, t) || reportsOnly(t) || isHousekeeping(t) || keepsArgument(t)
}

// reportsOnly reports whether a statement is one call that counts, traces or announces something.
func reportsOnly(t code.Tokens) bool {
	const reporters argv.Names = "metrics metric statsd telemetry span tracer analytics posthog sentry honeybadger " +
		"bugsnag rollbar toast"
	if t[:1].Has("defer await void go") {
		t = t[1:]
	}
	open := t.Index("(")
	if open < 1 || t[min(t.Closing(open)+1, len(t)):].String() != "" {
		return false
	}
	called := rules.Words(t.Text(open - 1))
	isLogin := len(called) > 1 && argv.Names("in out on off").Has(called[1])
	isReporter := !isLogin && len(called) > 0 &&
		(argv.Names("log track capture trace").Has(called[0]) || argv.Names("log metric metrics").Has(called[len(called)-1]))
	for at, token := range t[:open] {
		if at%2 == 1 && !code.Members.Has(token.Text) {
			return false
		}
		words := rules.Words(token.Text)
		if at < open-1 && len(words) > 0 && reporters.Has(words[len(words)-1]) {
			isReporter = true
		}
	}
	// What it wraps may be anything, and a count of failed attempts locks an account.
	return isReporter && !t.Has("func function lambda async") && !t[open:].Before(",").Has("=>") &&
		!slices.ContainsFunc(called, argv.Names("attempt attempts failed").Has)
}

// isHousekeeping reports whether a statement only makes a logger, warns a developer or chooses a page's layout.
func isHousekeeping(t code.Tokens) bool {
	sign := t.Index("= :=")
	makesLogger := sign > 0 && argv.Names("log logger _logger").Has(strings.ToLower(t.Text(sign-1)))
	isLayout := t.Text(0) == "layout" && len(t) == 2
	isSegmentOption := t.Text(0) == "export" && argv.Names("dynamic runtime maxDuration").Has(t.Text(2)) // Next.js's
	return makesLogger || isLayout || isSegmentOption || t[:1].Has("warn warnings debugPrint __all__")
}

// keepsArgument reports whether a statement only keeps what was passed in, in the field of the same name.
func keepsArgument(t code.Tokens) bool {
	if t[:1].Has("self this $this") && code.Members.Has(t.Text(1)) {
		t = t[2:]
	}
	t = trimmed(t)
	isKept := len(t) == 3 && t.Text(1) == "=" && strings.TrimLeft(t.Text(0), "_") == strings.TrimPrefix(t.Text(2), "$")
	return isKept && weightOf(t.Text(2)) < strong
}

// withoutInertMarks leaves out the annotations that feed documentation, a linter, the wiring or a field's spelling.
func withoutInertMarks(t code.Tokens) (kept code.Tokens) {
	const inert argv.Names = "Schema Operation Parameter Tag Api* Suppress* Doc* Override override Deprecated " +
		"Obsolete ProducesResponseType extend_schema swagger_auto_schema JsonProperty JsonPropertyName JsonObject " +
		"JsonInclude Service Component Repository RestController Autowired Inject Injectable Transactional Getter " +
		"Setter Data Builder *ArgsConstructor Slf4j Entity Table Column Nullable NonNull Param PathVariable " +
		"RequestBody RequestParam FromBody FromQuery FromRoute staticmethod classmethod property dataclass derive " +
		"ts allow cfg_attr instrument tracing utoipa async_trait Id Timed Counted Hidden"
	for at := 0; at < len(t); at++ {
		name := at + 1
		if t.Text(at+2) == ":" { // Kotlin's "@get:Schema"
			name = at + 3
		}
		isInert := t[at:at+1].Has("@ [") && inert.Has(t.Text(name)) && !isRight(t.Text(name))
		end := name
		if isInert && t.Text(end+1) == "(" {
			end = t.Closing(end + 1)
		}
		switch {
		case isInert && t.Text(at) == "@":
			at = end
		case isInert && t.Text(end+1) == "]":
			at = end + 1
		case t.Text(at) != "#":
			kept = append(kept, t[at])
		}
	}
	return kept
}

func isRight(mark string) bool { return mark != "allow" && weightOf(mark) == strong } // Rust's silences a lint

// isLabel reports whether an entry's value is a sentence, as in a table of descriptions. Under a key such as "scope"
// its words may be rights.
func isLabel(t code.Tokens) bool {
	last := t[len(t)-1]
	if last.Kind != code.String || len(t) != 1 && len(t) != 3 {
		return false
	}
	listsRights := isName(t[0]) && weightOf(t[0].Text) == strong
	return last.Text == message || code.IsCapitalised(last.Value()) && isSentence(last.Value()) && !listsRights
}

// message stands for any text that is only shown to a person.
const message = `"…"`

// conversions give the same value as another type.
const conversions argv.Names = "toString ToString String to_string to_owned as_str as_ref clone into Get get"

// spell returns code without its types, its messages, its imports' names and the services that it hands on.
func (o *outline) spell(t code.Tokens) code.Tokens {
	if o.language == code.JavaScript {
		t = withoutTypes(t)
	}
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

// handedOn returns the end of the argument at a position if it is a context, a logger or a service, or else the position.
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
	words := rules.Words(name)
	return name == "ctx" || name == "cancellationToken" || len(words) > 0 && services.Has(words[len(words)-1])
}

// withoutTypes leaves out TypeScript's casts, and the types of an arrow function's parameters and result.
func withoutTypes(t code.Tokens) code.Tokens {
	hasArrow := t.Has("=>")
	kept := make(code.Tokens, 0, len(t))
	var open []string
	for at := 0; at < len(t); at++ {
		text := t[at].Text
		inParameters := hasArrow && len(open) > 0 && open[len(open)-1] == "(" && argv.Names("( ,").Has(t.Text(at-2))
		isResult := hasArrow && t.Text(at-1) == ")" && !t[:at].Has("?")
		isAssertion := text == "!" && (at == len(t)-1 || argv.Names(". , ) ;").Has(t.Text(at+1)))
		switch {
		case isAssertion:
			continue
		case text == "as" && !code.Members.Has(t.Text(at-1)), text == "satisfies", text == ":" && (inParameters || isResult):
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
		case text == "<", text == "[", text == "{" && (at == 0 || depth > 0):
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
