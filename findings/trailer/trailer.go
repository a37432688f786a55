// Package trailer writes answers into commit messages and reads them back.
//
// Whatever a path, name, scope or reason holds, what Lines writes is read back
// as exactly one decision, by Parse and by git, even after a squash has moved,
// indented or rewrapped it. The format is permanent; docs/trailers.md specifies it.
package trailer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// Prefix starts the key of every gitvow trailer.
const Prefix = "Gitvow-"

const (
	keySession  = Prefix + "Session:"
	keyAgent    = Prefix + "Agent:"
	keyRevisits = Prefix + "Revisits:"
	keySeal     = Prefix + "Seal:"
	keySeen     = Prefix + "Seen:"
	keyReworks  = Prefix + "Reworks:"
)

var decisionKeys = [...]struct {
	choice findings.Choice
	key    string
}{
	{findings.Accept, Prefix + "Accepted:"},
	{findings.Decline, Prefix + "Declined:"},
	{findings.Refer, Prefix + "Referred:"},
	{findings.Open, Prefix + "Open:"},
	{findings.Observed, Prefix + "Observed:"},
}

const (
	wrapColumn = 72 // GitHub rewraps longer lines
	maxColumn  = 99 // commitlint refuses longer lines
	indent     = "  "

	// MaxReason is the most characters of a reason that a trailer holds.
	MaxReason = 2000
)

// Session returns the trailer that marks a commit as an agent session's.
func Session(id string) string { return keySession + " " + cmp.Or(findings.Word(id), "unknown") }

// Agent returns the trailer that says which client a session ran in.
func Agent(name string) string { return keyAgent + " " + findings.Word(name) }

// Revisits returns the trailer that says which earlier commit the decisions beside it are about.
func Revisits(commit gitx.ObjectID) string { return keyRevisits + " " + string(commit) }

// Lines returns an answer's decision trailer, folded, then its seal and what adds to that. Open
// and Observed have no seal, and a reply that records nothing has no lines.
// Writing an answer that Parse has read gives the same lines again.
func Lines(answer findings.Answer) []string {
	head, reason := words(answer.Decision)
	if head == nil {
		return nil
	}
	lines := fold(head, reason)
	if Answered(answer.Choice) {
		sealed := sealLine(strings.Join(slices.Concat(head, reason), " "), answer)
		lines = append(lines, sealed)
		lines = slices.Concat(lines, seenLines(sealed, answer.Seen), reworksLines(sealed, answer.Reworks))
	}
	return lines
}

// DecisionLines is Lines without the seal.
func DecisionLines(decision findings.Decision) []string { return fold(words(decision)) }

// Answered reports whether a choice is a person's answer, which names them and is sealed.
func Answered(choice findings.Choice) bool {
	return choice == findings.Accept || choice == findings.Decline || choice == findings.Refer
}

// words returns a decision's words up to its reason, and those of the reason.
func words(d findings.Decision) (head, reason []string) {
	for _, known := range decisionKeys {
		if known.choice == d.Choice {
			head = []string{known.key}
		}
	}
	if head == nil || d.Finding == "" {
		return nil, nil
	}
	// A finding's text is escaped already, so its own percent signs stay.
	head = append(head, strings.Fields(strings.ReplaceAll(findings.Escape(d.Finding), "%25", "%"))...)
	if !Answered(d.Choice) {
		return head, nil
	}
	head = append(head, "by", cmp.Or(findings.Word(d.By), "unknown"))
	if scope := findings.Word(d.Scope); scope != "" && d.Choice != findings.Refer {
		head = append(head, "scope="+scope)
	}
	if to := findings.Word(d.To); to != "" && d.Choice == findings.Refer {
		head = append(head, "to="+to)
	}
	reason = reasonWords(d.Reason)
	if len(reason) > 0 {
		head[len(head)-1] = defuse(head[len(head)-1] + ":")
	}
	return head, reason
}

func reasonWords(reason string) []string {
	var out []string
	for i, word := range strings.Fields(reason) {
		word = plain.Line(word)
		if i == 0 && startsField(word) { // the Python gitvow would read it as the field
			word = strings.Replace(word, "=", "%3D", 1)
		}
		for _, piece := range breakUp(word) {
			out = append(out, defuse(piece))
		}
	}
	return strings.Fields(plain.Clip(strings.Join(out, " "), MaxReason))
}

func startsField(word string) bool {
	return strings.HasPrefix(word, "scope=") || strings.HasPrefix(word, "to=")
}

// breakUp splits a word that fits on no line, as a sentence in Chinese may not.
func breakUp(word string) []string {
	if len(indent)+width(word) <= maxColumn {
		return []string{word}
	}
	var pieces []string
	start, columns := 0, len(indent)
	for i, r := range word {
		columns += utf16.RuneLen(r)
		if columns > wrapColumn {
			pieces = append(pieces, word[start:i])
			start, columns = i, len(indent)+utf16.RuneLen(r)
		}
	}
	return append(pieces, word[start:])
}

// defuse spoils a word that would start a trailer of ours, or one that credits
// a person, if folding or rewrapping moved it to the start of a line.
func defuse(word string) string {
	lower := strings.ToLower(word)
	wouldCount := strings.HasPrefix(lower, "gitvow-") || strings.HasSuffix(lower, "-by:")
	if isKey(word) && wouldCount {
		return strings.Replace(word, "-", "%2D", 1)
	}
	return word
}

// isKey reports whether a word has the shape of a trailer's key and colon.
func isKey(word string) bool {
	const longest = 40
	name, found := strings.CutSuffix(word, ":")
	return found && name != "" && len(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool {
		isDigit, isLetter := '0' <= r && r <= '9', r <= 'z' && unicode.IsLetter(r)
		return r != '-' && !isDigit && !isLetter
	})
}

// fold lays a decision out in lines. Everything up to the reason stays on the
// first line if commitlint allows, because the Python gitvow and grep read no further.
func fold(head, reason []string) []string {
	if head == nil {
		return nil
	}
	first := len(head)
	if width(strings.Join(head, " ")) > maxColumn {
		first = 2
	}
	lines := []string{strings.Join(head[:first], " ")}
	for _, word := range slices.Concat(head[first:], reason) {
		if last := &lines[len(lines)-1]; width(*last)+1+width(word) <= wrapColumn {
			*last += " " + word
		} else {
			lines = append(lines, indent+word)
		}
	}
	return lines
}

// width measures text as commitlint does, in UTF-16 code units.
func width(text string) int {
	columns := 0
	for _, r := range text {
		columns += utf16.RuneLen(r)
	}
	return columns
}
