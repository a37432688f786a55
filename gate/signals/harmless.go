package signals

import (
	"strconv"
	"strings"

	"gitvow/findings/seal"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// readText is the reading of a change in any file, when nothing is known of what the file is for.
// Only comments, layout, logging and imports are harmless.
func readText(f *file) reading { return f.betweenChains(textFacts(f.old), textFacts(f.new)) }

// betweenChains is between for chained facts, which stay the same when two blocks swap between the same lines.
func (f *file) betweenChains(before, after []fact) reading {
	texts := func(facts []fact) []string {
		all := []string{"start"}
		for _, one := range facts {
			all = append(all, one.text)
		}
		return append(all, "end")
	}
	read := between(before, after)
	if seal.SwapsBlocks(texts(before), texts(after)) {
		read.add(f.opaque("some of its lines change places"))
	}
	return read
}

// textFacts returns what matters in a version. Each fact holds the one before it too, so that their order counts.
func textFacts(v *version) []fact {
	if !v.exists {
		return nil
	}
	var facts []fact
	if source := v.source(); source.Language != nil {
		facts = codeFacts(source, func(*code.Statement) bool { return true })
	} else {
		facts = lineFacts(v)
	}
	return chained(facts)
}

func chained(facts []fact) []fact {
	previous := ""
	for i, f := range facts {
		facts[i].text, previous = previous+"\n"+f.text, f.text
	}
	return facts
}

// lineFacts returns the lines of a file in an unknown language, where only a whole line can be known for a comment.
func lineFacts(v *version) []fact {
	const hashComments argv.Names = "*.yml *.yaml *.toml *.sh *.bash *.conf *.cfg *.ini *.properties *.env .env* *.csv dockerfile* makefile"
	hasComments := named(v.path, hashComments) || strings.HasPrefix(v.text(), "#!")
	var facts []fact
	for i, text := range strings.Split(v.text(), "\n") {
		text = strings.TrimRight(text, " \t")
		isComment := hasComments && strings.HasPrefix(strings.TrimSpace(text), "#") && !isDirective(text)
		if text != "" && !isComment {
			facts = append(facts, fact{text, i + 1})
		}
	}
	return facts
}

// directives are the beginnings of the comments that a tool obeys, in lower case and without the comment's mark.
// Those that only silence a linter or a formatter change nothing that runs.
var directives = []string{
	"!", "go:", "+build", "+kubebuilder", "+goose", "+migrate", "migrate:", "liquibase ", "changeset ", "rollback ", "atlas:",
	"frozen_string_literal", "-*-", "coding:", "coding=", "syntax=", "escape=", "<reference", "@jsx", "#cgo", "#include", "export ",
	"nosec", "nosemgrep", "checkov:", "tfsec:", "trivy:", "gitleaks:", "zizmor:", "codeql[", "> statement-breakpoint",
	"@isgranted", "@security", "@route", "@noadminrequired", "@nocsrfrequired", "@publicpage", "@preauthorize",
}

func isDirective(comment string) bool {
	for line := range strings.Lines(strings.ToLower(comment)) {
		text := strings.TrimLeft(line, " \t#/*")
		text = strings.TrimSpace(strings.TrimPrefix(text, "--"))
		for _, directive := range directives {
			// A mark that is also a word or a sign of prose is obeyed only directly after the comment's own.
			prose := len(directive) < 4 || directive == "export "
			spaced := strings.Contains(line, " "+directive) && !strings.Contains(line, "-*-")
			isProse := prose && spaced
			if strings.HasPrefix(text, directive) && !isProse && !strings.HasPrefix(line, "//!") {
				return true
			}
		}
	}
	return false
}

// codeFacts returns the statements that are wanted and are neither logging, imports nor documentation, and the
// comments that a tool obeys.
func codeFacts(source *code.Source, wanted func(*code.Statement) bool) []fact {
	facts := directiveFacts(source.Comments)
	for _, top := range source.Top {
		top.Walk(func(s *code.Statement) bool {
			if s.Imports(source.Language) || s.Tokens.Logs() || s.IsDocstring(source.Language) || !wanted(s) {
				return false
			}
			facts = append(facts, fact{strconv.Itoa(s.Depth()) + " " + s.Plain(), s.Line()})
			return true
		})
	}
	return facts
}

func directiveFacts(comments []code.Token) (facts []fact) {
	for _, comment := range comments {
		if isDirective(comment.Text) {
			facts = append(facts, fact{comment.Text, comment.Line()})
		}
	}
	return facts
}
