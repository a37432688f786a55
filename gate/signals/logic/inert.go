package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// isInert reports whether a statement, with all that stands in it, cannot change whom the code lets in.
func isInert(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	onlyLogs := logs(t) && !t.Has("return raise throw")
	return onlyDeclares(language, s) || s.Imports(language) || onlyLogs || s.IsDocstring(language) ||
		declaresType(language, t) || reportsOnly(t) || isHousekeeping(t)
}

// logs also knows a logger that a call has made, as in "log.With(a).Info(b)".
func logs(t code.Tokens) bool {
	const adapting argv.Names = "with* channel child bind ctx fromcontext getlogger l s"
	isEvent := t.Has("Msg Msgf") && t.Before("(").Has("Trace Debug Info Warn Error") // zerolog's
	if isEvent && !t.Has("= := return ;") {
		return true
	}
	open := t.Index("(")
	isAdapted := open > 1 && adapting.Has(strings.ToLower(t.Text(open-1)))
	if !isAdapted {
		return t.Logs()
	}
	return slices.Concat(t[:open-2], t[min(t.Closing(open)+1, len(t)):]).Logs()
}

// onlyDeclares reports whether a statement tells the compiler of a name or a mode, and runs nothing.
func onlyDeclares(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	if t.Text(0) == "namespace" && len(s.Children) == 0 {
		return true
	}
	switch language {
	case code.JavaScript:
		listsNames := t.Text(1) == "{" || t.Text(1) == "*" || t.Text(1) == "type"
		exports := t.Text(0) == "export" && listsNames && !s.Flatten().Has("as")
		isOptionalMember := t.Text(1) == "?:" && !t.Has("=")
		runsNothing := slices.Contains([]string{">", `"use client"`, `"use strict"`}, s.Plain())
		return exports || isOptionalMember || runsNothing || importsLate(s)
	case code.Rust:
		isModule := len(s.Children) == 0 && t.Has("mod") && !t.Has("{")
		namesItems := t[:1].Has("pub use") && t.Has("use") && !t.Has("as")
		return isModule || namesItems
	case code.CSharp: // at the margin, a directive has all the indented code after it for children
		return len(s.Children) == 0 && t.Text(0) == "#" && t[1:].Has("nullable pragma region endregion")
	case code.Go:
		isVariable := s.Parent != nil && t.Text(0) == "var" && !t.Has("= {")
		isAssertion := t.Text(0) == "var" && t.Text(1) == "_" && t.Text(2) != "="
		return isVariable || isAssertion
	case code.Python:
		isAnnotation := t.IsKey(0) && !t.Has("= ( else try except finally")
		isLocalType := isAnnotation && s.Parent != nil && s.Parent.Tokens.Has("def")
		doesNothing := t.Text(0) == "pass" && s.Plain() == "pass" // the first spares spelling every statement
		return isLocalType || doesNothing || t.Before("(").Has("TypeVar ParamSpec")
	case code.PHP:
		return len(s.Children) == 0 && s.Plain() == "< ? php"
	}
	return false
}

// importsLate reports whether a statement is JavaScript's "const { a } = await import('b')".
func importsLate(s *code.Statement) bool {
	if s.Tokens.Text(0)+s.Tokens.Text(1) != "const{" || len(s.Children) > 0 {
		return false
	}
	names := s.Tokens.Before("=")
	value := trimmed(s.Tokens[min(len(names)+1, len(s.Tokens)):])
	isImport := len(value) == 4 && value[:3].String() == "await import (" && value[3].Kind == code.String
	return isImport && !names.Has(":")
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
	saysSo := startsWith(called, "log logf debugf track capture trace") || endsWith(called, "log metric metrics")
	saysSo = saysSo && !has(called, "in out on off") // as logIn has
	isOfPrometheus := startsWith(called, "inc observe") && endsWith(rules.Words(t.Text(0)), "total histogram")
	isReporter := isOfPrometheus || saysSo
	for at, token := range t[:open] {
		if at%2 == 1 && !code.Members.Has(token.Text) {
			return false
		}
		if at < open-1 && (endsWith(rules.Words(token.Text), reporters) || tracers.Has(token.Text)) {
			isReporter = true
		}
	}
	// What it wraps may be anything, and a count of failed attempts locks an account. An audit is no telemetry.
	return isReporter && !t.Has("func function lambda async") && !t[open:].Before(",").Has("=>") &&
		!mentions(t[:open], "attempt attempts failed audit")
}

// tracers are the names of what only traces.
const tracers argv.Names = "tracer tracingContext tracing_context"

// isHousekeeping reports whether a statement only makes a logger, span or translator, warns, or chooses a layout.
func isHousekeeping(t code.Tokens) bool {
	sign := t.Index("= :=")
	makesLogger := sign > 0 && argv.Names("log logger _logger").Has(strings.ToLower(t.Text(sign-1)))
	makesSpan := sign > 0 && t.Text(sign-1) == "span" && !t.Has("{ => func") &&
		mentions(t[sign:].Before("("), "trace tracer otel telemetry")
	makesTranslator := sign > 0 && t[:sign].Has("t") && mentions(t[sign:].Before("("), "translat* i18n lingui")
	isLayout := t.Text(0) == "layout" && len(t) == 2
	isUncached := t.Text(2) == "dynamic" && strings.Contains(t.Text(4), "force-dynamic")
	isOption := isUncached || argv.Names("runtime maxDuration").Has(t.Text(2))
	isSegmentOption := t.Text(0) == "export" && isOption // Next.js's
	makesHelper := makesLogger || makesSpan || makesTranslator
	return makesHelper || isLayout || isSegmentOption || t[:1].Has("warn warnings debugPrint __all__")
}

// withoutInertMarks leaves out the annotations that only feed documentation, the compiler, a linter or telemetry.
func withoutInertMarks(t code.Tokens) (kept code.Tokens) {
	const inert argv.Names = "Schema Operation Parameter Tag ApiResponse* ApiOperation ApiProperty* ApiTags ApiParam " +
		"Suppress* Documented Override override Deprecated Obsolete ProducesResponseType extend_schema " +
		"swagger_auto_schema Autowired Inject Getter Builder *ArgsConstructor Slf4j Log Log4j2 Tags Nullable staticmethod " +
		"JsonInclude dataclass derive ts allow instrument tracing utoipa async_trait Timed Counted Hidden"
	for at := 0; at < len(t); at++ {
		name := at + 1
		if t.Text(at+2) == ":" { // Kotlin's "@get:Schema"
			name = at + 3
		}
		isInert := t[at:at+1].Has("@ [") && inert.Has(t.Text(name))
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

// isLabel reports whether an entry's value is a sentence, as in a table of descriptions. Under a key such as "scope"
// its words may be rights.
func isLabel(t code.Tokens) bool {
	last := t[len(t)-1]
	isWholeValue := len(t) == 1 || len(t) == 3
	if last.Kind != code.String || !isWholeValue {
		return false
	}
	listsRights := isName(t[0]) && namesAccess(t[0].Text)
	// Two words are enough beside the name of a scope.
	_, second, _ := strings.Cut(last.Value(), " ")
	isPhrase := len(t) == 3 && second != "" && strings.Trim(second, "abcdefghijklmnopqrstuvwxyz") == "" &&
		t[0].Kind == code.String && strings.ContainsAny(t[0].Text, ".:")
	isProse := isPhrase || isSentence(last.Value())
	describes := code.IsCapitalised(last.Value()) && isProse && !listsRights
	return last.Text == message || describes
}
