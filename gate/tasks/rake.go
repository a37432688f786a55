package tasks

import (
	"slices"
	"strings"
)

// rakeBlock is a namespace or a task that is open. Blocks go by indentation.
type rakeBlock struct {
	indent int
	name   string
}

// Rake returns the requested tasks that one Rakefile or .rake file defines.
// Those that they need or invoke are given to rake again, since any file may define them.
func Rake(text string, request Request) []Step {
	goals, _ := request.goals()
	for i, goal := range goals {
		goals[i], _, _ = strings.Cut(goal, "[") // its arguments
	}
	if len(goals) == 0 {
		goals = []string{"default"}
	}
	var p plan
	var namespaces []rakeBlock
	lines := logicalLines(text)
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' {
			continue
		}
		indent := indentOf(lines[i])
		namespaces = slices.DeleteFunc(namespaces, func(open rakeBlock) bool { return open.indent >= indent })
		words := rakeWords(line)
		if len(words) < 2 {
			continue
		}
		var scope string
		if len(namespaces) > 0 {
			scope = namespaces[len(namespaces)-1].name + ":"
		}
		switch name := scope + words[1]; {
		case words[0] == "namespace" && len(namespaces) < maxNesting:
			namespaces = append(namespaces, rakeBlock{indent, name})
		case slices.Contains([]string{"task", "multitask"}, words[0]) && slices.Contains(goals, name):
			body := blockAt(lines[i:])
			p.addRakeTask(scope, words[2:], body)
			i += len(body) - 1
		}
	}
	return p.result()
}

// rakeWords returns the names, symbols and strings on a line, up to its block or comment.
func rakeWords(line string) []string {
	if end := strings.IndexAny(line, "{#"); end >= 0 {
		line = line[:end]
	}
	var words []string
	separates := func(c rune) bool { return strings.ContainsRune(" \t,()[]=>'\"", c) }
	for word := range strings.FieldsFuncSeq(line, separates) {
		if word == "do" {
			break
		}
		if word = strings.Trim(word, ":"); isName(strings.ReplaceAll(word, ":", "")) {
			words = append(words, word)
		}
	}
	return words
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// blockAt returns the first line, and those after it that are indented further.
func blockAt(lines []string) []string {
	end, indent := 1, indentOf(lines[0])
	isInside := func(line string) bool { return strings.TrimSpace(line) == "" || indentOf(line) > indent }
	for end < len(lines) && isInside(lines[end]) {
		end++
	}
	return lines[:end]
}

func (p *plan) addRakeTask(scope string, needs, body []string) {
	for _, line := range body {
		if _, invoked, ok := strings.Cut(line, "Rake::Task["); ok && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			name, _, _ := strings.Cut(invoked, "]")
			needs = append(needs, rakeWords(name)...)
		}
	}
	for _, need := range needs {
		if need != "environment" && p.enter(scope+need) {
			inEitherScope := slices.Compact([]string{"rake", scope + need, need})
			p.steps = append(p.steps, Step{Code: strings.Join(inEitherScope, " ")})
		}
	}
	p.steps = append(p.steps, Step{Code: strings.Join(body, "\n"), Ruby: true})
}
