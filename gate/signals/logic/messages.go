package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// message stands for any text that is only shown to a person.
const message = `"…"`

// isMessage reports whether a string is only shown to a person.
func (o *outline) isMessage(t code.Tokens, at int) bool {
	const furthest = 40
	if o.declaresError() {
		return !isErrorCode(t[at])
	}
	text, lead := t[at].Value(), t[max(at-furthest, 0):at]
	if !isSentence(text) || isCompared(t, at) || len(secretsIn(t[at:at+1])) > 0 {
		return false
	}
	if lead[max(len(lead)-1, 0):].Has(": = =>") && endsWith(rules.Words(lead.Text(len(lead)-2)), accessWords) {
		return false
	}
	return isProse(text) || tellsPerson(lead)
}

// isTranslation reports whether a call that begins at a name only looks up a message.
func isTranslation(t code.Tokens, at int) bool {
	const translators argv.Names = "t $t _ __ trans gettext gettext_lazy"
	if t.Text(at+1) != "(" || !translators.Has(t.Text(at)) || at+2 == len(t) || t[at+2].Kind != code.String {
		return false
	}
	end := t.Closing(at + 1)
	if end == len(t) {
		return false
	}
	arguments := t[at+2 : end]
	return !arguments.Has("(") && len(secretsIn(arguments)) == 0 && !isCompared(t, at)
}

// withoutTranslator leaves out what leads up to the name of a translating function, as in "I18n.t".
func withoutTranslator(t code.Tokens) code.Tokens {
	if strings.EqualFold(t.Text(len(t)-2), "i18n") {
		return t[:len(t)-2]
	}
	return t
}

// messageEnd returns the last token of a message: that of the plain values that fill its gaps, up to any secret.
func messageEnd(t code.Tokens, at int) int {
	gaps := strings.Count(t[at].Text, "{}") + strings.Count(t[at].Text, "%s") + strings.Count(t[at].Text, "%v")
	for ; gaps > 0 && t.Text(at+1) == ","; gaps-- {
		value := t[at+2:].Before(", )")
		if len(value) == 0 || value.Has("( [ {") || len(secretsIn(value)) > 0 {
			break
		}
		at += 1 + len(value)
	}
	return at
}

// withoutMessageStart leaves out what leads up to a piece of a message: the pieces before it, and its prefix.
func withoutMessageStart(t code.Tokens) code.Tokens {
	if argv.Names("f $").Has(t.Text(len(t) - 1)) {
		t = t[:len(t)-1]
	}
	if t.Text(len(t)-2) == message && argv.Names("+ .").Has(t.Text(len(t)-1)) {
		t = t[:len(t)-1]
	}
	if t.Text(len(t)-1) == message {
		t = t[:len(t)-1]
	}
	return t
}

// isSentence is false for a query, a path or an expression.
func isSentence(text string) bool {
	verb, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	isQuery := argv.Names("select insert update delete SELECT INSERT UPDATE DELETE").Has(verb)
	isCode := isQuery || strings.ContainsAny(text, "=/*|&") || strings.Contains(text, "('")
	return strings.Count(text, " ") >= 2 && !isCode
}

// isProse reports whether a sentence can only be meant for a person, wherever it stands.
func isProse(sentence string) bool {
	const fewest = 5
	plainWords := 0
	for field := range strings.FieldsSeq(sentence) {
		if strings.Trim(field, "abcdefghijklmnopqrstuvwxyz.,'!?") == "" {
			plainWords++
		}
	}
	isQuery := strings.Contains(sentence, " where ") && strings.Contains(sentence, " from ")
	holdsValue := strings.ContainsAny(sentence, "{$") // such as the link in a mail
	beginsSentence := code.IsCapitalised(sentence) && !code.IsCapitalised(sentence[1:])
	return beginsSentence && plainWords >= fewest && !isQuery && !holdsValue
}

// isCompared reports whether code tests for a string, rather than shows it.
func isCompared(t code.Tokens, at int) bool {
	const furthest = 40
	const comparing argv.Names = "== != === !== case when in contains Contains includes include? startsWith " +
		"startswith starts_with HasPrefix equals Equals"
	return t[max(at-furthest, 0):min(at+3, len(t))].Has(comparing)
}

// tellsPerson reports whether what leads up to a string makes it a message.
func tellsPerson(lead code.Tokens) bool {
	if sign := lead.Index("= :="); sign >= 0 && lead[sign:].Has("(") { // "err = run(…)" says nothing of the argument
		lead = lead[sign:]
	}
	return slices.ContainsFunc(lead, func(token code.Token) bool {
		return token.Kind != code.Operator && has(rules.Words(token.Text), tellingWords)
	})
}
