package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/policy/pattern"
	"gitvow/gate/risk"
	"gitvow/gate/verdict"
	"gitvow/providers"
)

// Loosening describes, in sorted lines, each part of a file that waits for trust.
// Trust is kept as these lines, so they say all that decides what a part does and
// nothing else (no position, name or message), and their wording is permanent.
func (f *File) Loosening() []string {
	parts := []string{}
	for _, allow := range f.allows() {
		parts = append(parts, allow.part)
	}
	for _, name := range f.Disable {
		parts = append(parts, describeDisable(name))
	}
	for _, exception := range f.Exceptions {
		parts = append(parts, exception.part())
	}
	if f.Isolated {
		parts = append(parts, isolationPart)
	}
	if f.Decisions.Mode == Observe {
		parts = append(parts, trialPart)
	}
	for _, program := range f.programs() {
		parts = append(parts, program.part)
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

const (
	isolationPart = "inherit: false"
	trialPart     = "decisions.mode: observe"
)

func describeDisable(name string) string { return "disable rule " + strconv.Quote(name) }

func describeClassifier(command []string) string {
	return "classifier runs " + describeCommand(command)
}

// allow is a rule or an entry of "tools" that allows something.
type allow struct{ name, part string }

func (f *File) allows() []allow {
	var all []allow
	for _, rule := range f.Rules {
		if rule.Action == verdict.Allow {
			all = append(all, allow{rule.Name, "allow " + rule.describe()})
		}
	}
	for _, tool := range f.Tools {
		if part := tool.describeAllowed(); part != "" {
			all = append(all, allow{tool.Name(), part})
		}
	}
	return all
}

// program is a provider or the classifier.
type program struct {
	part    string
	command []string
}

func (f *File) programs() []program {
	var all []program
	for _, provider := range f.Providers {
		all = append(all, program{describeProvider(provider), provider.Command})
	}
	if f.Classifier != nil {
		all = append(all, program{describeClassifier(f.Classifier), f.Classifier})
	}
	return all
}

// clause describes one key of a match, if it has any value.
func clause(key string, quote func(string) string, values ...pattern.Glob) []string {
	var quoted []string
	for _, value := range values {
		if value != "" {
			quoted = append(quoted, quote(string(value)))
		}
	}
	if len(quoted) == 0 {
		return nil
	}
	return []string{key + " " + strings.Join(quoted, " or ")}
}

func (r Rule) describe() string {
	quote := strconv.Quote
	clauses := slices.Concat(
		clause("kind", quote, pattern.Glob(r.Kind)), clause("tool", quote, r.Tool), clause("command", quote, r.Command),
		clause("path", quote, r.Path.Include...), clause("but not", quote, r.Path.Exclude...),
	)
	if r.When.Source != "" {
		clauses = append(clauses, "when "+strconv.Quote(r.When.Source))
	}
	if len(clauses) == 0 {
		return "every call"
	}
	return strings.Join(clauses, ", ")
}

func (t Tool) describeAllowed() string {
	tool := "allow tool " + strconv.Quote(string(t.Key))
	var cases []string
	for level, action := range t.Risks {
		if action == verdict.Allow {
			cases = append(cases, risk.Level(level).String())
		}
	}
	if t.Action == verdict.Allow {
		if t.Analyzer == "" {
			return tool
		}
		cases = append(cases, "unreadable")
	}
	if len(cases) == 0 {
		return ""
	}
	argument := "input"
	if t.Argument != "" {
		argument = strconv.Quote(t.Argument)
	}
	return fmt.Sprintf("%s if the %s analyzer finds %s %s", tool, t.Analyzer, argument, strings.Join(cases, " or "))
}

func describeProvider(provider providers.Provider) string {
	text := "provider " + strconv.Quote(provider.Name) + " runs " + describeCommand(provider.Command)
	var questions []string
	for _, question := range provider.Questions {
		questions = append(questions, string(question))
	}
	slices.Sort(questions)
	if len(questions) > 0 {
		text += " for " + strings.Join(questions, ", ")
	}
	if provider.Timeout != 0 {
		text += " within " + provider.Timeout.String()
	}
	return text
}

func describeCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
		if word != "" && quoted[i] == `"`+word+`"` && !strings.Contains(word, " ") {
			quoted[i] = word
		}
	}
	return "[" + strings.Join(quoted, " ") + "]"
}
