package signals

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// runningFacts returns the facts of authorization code without what cannot change whom it lets in: types that
// are gone at run time, documentation, telemetry, Rust's inline tests, plumbing and the wording of messages.
func runningFacts(source *code.Source) []fact {
	language, functions := source.Language, map[*code.Statement]*code.Unit{}
	for _, unit := range source.Units() {
		if unit.Kind == code.Function {
			functions[unit.Header] = unit
		}
	}
	runs := func(s *code.Statement) bool { return !isInert(language, s) && !isPlumbing(language, s) }
	spell := func(s *code.Statement) string {
		t := s.Tokens
		if function := functions[s]; function != nil {
			t = withoutTypes(language, function)
		}
		return withoutWording(withoutPlumbing(language, t))
	}
	return slices.DeleteFunc(spelledFacts(source, runs, spell), func(f fact) bool {
		return strings.HasPrefix(f.text, "# frozen_string_literal") || strings.HasPrefix(f.text, "# -*- coding")
	})
}

func isInert(language *code.Language, s *code.Statement) bool {
	if language == code.Rust && slices.Contains([]string{"mod tests {", "# [ cfg ( test ) ]"}, s.Plain()) {
		return true
	}
	return declaresType(language, s) || documentation(s.Tokens) == len(s.Tokens) || reportsOnly(s.Tokens)
}

// declaresType reports whether a statement, with all that stands in it, only tells the compiler of a shape.
func declaresType(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	switch language {
	case code.JavaScript:
		if t.Text(0) == "export" {
			t = t[1:]
		}
		isNamed := len(t) > 1 && t[1].Kind == code.Name
		if t.Text(1) == "{" {
			return t.Text(0) == "type"
		}
		return isNamed && t[:1].Has("type interface")
	case code.Go:
		return t.Text(0) == "type" && t.Text(2) == "interface"
	}
	return false
}

// documentation returns the length of the annotation with which some tokens begin, if it only feeds documentation,
// a linter or the spelling of a field.
func documentation(t code.Tokens) int {
	const annotations argv.Names = "Schema Operation Parameter Tag ApiResponse ApiResponses ApiOperation ApiParam " +
		"ApiProperty ApiPropertyOptional ApiTags ApiModelProperty Suppress SuppressWarnings SuppressMessage Doc* " +
		"Override override Deprecated Obsolete ProducesResponseType extend_schema swagger_auto_schema " +
		"JsonProperty JsonPropertyName JsonObject JsonInclude"
	end := 1
	if t.Text(2) == ":" { // Kotlin's "@get:Schema"
		end = 3
	}
	if !t[:1].Has("@ [") || !annotations.Has(t.Text(end)) {
		return 0
	}
	if t.Text(end+1) == "(" {
		end = t.Closing(end + 1)
	}
	if t.Text(0) == "[" {
		end++
		if t.Text(end) != "]" {
			return 0
		}
	}
	return min(end+1, len(t))
}

// reportsOnly reports whether a statement is one call that counts, traces or announces something.
func reportsOnly(t code.Tokens) bool {
	const reporters argv.Names = "metrics metric statsd telemetry span tracer analytics posthog sentry honeybadger " +
		"bugsnag rollbar toast"
	if t.Text(0) == "defer" || t.Text(0) == "await" {
		t = t[1:]
	}
	open := t.Index("(")
	if open < 1 || t[min(t.Closing(open)+1, len(t)):].String() != "" {
		return false
	}
	isReporter := argv.Names("logEvent trackEvent log_event track_event").Has(t.Text(open - 1))
	for at, token := range t[:open] {
		if at%2 == 1 && !t[at:at+1].Has(". ?. :: ->") {
			return false
		}
		words := rules.Words(token.Text)
		if at < open-1 && len(words) > 0 && reporters.Has(words[len(words)-1]) {
			isReporter = true
		}
	}
	return isReporter && !t.Has("=> func function lambda") // what it wraps may be anything
}

// withoutWording spells a statement with one stand-in for each message, and without the modifiers that only
// restrain its author.
func withoutWording(t code.Tokens) string {
	kept := make(code.Tokens, 0, len(t))
	for at, token := range t {
		if token.Kind == code.String && isSentence(token.Value()) && tellsPerson(t[:at]) {
			token.Text = `"…"`
		}
		isModifier := at+1 < len(t) && t[at+1].Kind == code.Name && t[at:at+1].Has("final readonly sealed")
		if !isModifier {
			kept = append(kept, token)
		}
	}
	return kept.String()
}

// isSentence is false for a query, a path or an expression, and for a string that holds code.
func isSentence(text string) bool {
	return strings.Count(text, " ") >= 2 && !strings.ContainsAny(text, "=/*|&$#{") && !strings.Contains(text, "('")
}

// tellsPerson reports whether what leads up to a string makes it a message, and does not compare it.
func tellsPerson(lead code.Tokens) bool {
	const telling argv.Names = "error errors errorf exception raise throw panic abort message msg detail " +
		"description alert notice flash"
	const comparing argv.Names = "== != === !== case when in contains Contains includes startsWith HasPrefix equals"
	return !lead.Has(comparing) && slices.ContainsFunc(lead, func(token code.Token) bool {
		return token.Kind == code.Name && slices.ContainsFunc(rules.Words(token.Text), telling.Has)
	})
}
