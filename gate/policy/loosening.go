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
	for _, rule := range f.Rules {
		if rule.Action == verdict.Allow {
			parts = append(parts, "allow "+rule.describe())
		}
	}
	for _, tool := range f.Tools {
		if allowed := tool.describeAllowed(); allowed != "" {
			parts = append(parts, allowed)
		}
	}
	for _, name := range f.Disable {
		parts = append(parts, "disable rule "+strconv.Quote(name))
	}
	if f.Isolated {
		parts = append(parts, "inherit: false")
	}
	for _, provider := range f.Providers {
		parts = append(parts, describeProvider(provider))
	}
	if f.Classifier != nil {
		parts = append(parts, "classifier runs "+describeCommand(f.Classifier))
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func (r Rule) describe() string {
	var clauses []string
	add := func(key string, values ...pattern.Glob) {
		var quoted []string
		for _, value := range values {
			if value != "" {
				quoted = append(quoted, strconv.Quote(string(value)))
			}
		}
		if len(quoted) > 0 {
			clauses = append(clauses, key+" "+strings.Join(quoted, " or "))
		}
	}
	add("kind", pattern.Glob(r.Kind))
	add("tool", r.Tool)
	add("command", r.Command)
	add("path", r.Path.Include...)
	add("but not", r.Path.Exclude...)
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
