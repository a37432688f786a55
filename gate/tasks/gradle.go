package tasks

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// Gradle is a build script, in Groovy or Kotlin: the statements that configure each task.
type Gradle map[string][]string

// Steps returns what the requested tasks run and delete by name.
// A task that they need and the script says nothing of is given to gradle again, since a plugin may define it.
func (bodies Gradle) Steps(request Request) []Step {
	var p plan
	queue := slices.Clone(request.Words)
	for at := 0; at < len(queue); at++ {
		name := queue[at]
		if !p.enter(name) {
			continue
		}
		if bodies[name] == nil && at >= len(request.Words) {
			p.steps = append(p.steps, Step{Code: "gradle " + argv.SingleQuoted(name)})
		}
		steps, needs := gradleTask(bodies[name])
		p.steps, queue = append(p.steps, steps...), append(queue, needs...)
	}
	return p.result()
}

// GradleOf reads a build script. Blocks go by indentation.
func GradleOf(text string) Gradle {
	const declares argv.Names = "task tasks register create named getByName val"
	const links argv.Names = "dependsOn finalizedBy"
	bodies, lines := Gradle{}, logicalLines(text)
	for i := 0; i < len(lines); i++ {
		head, inline, _ := strings.Cut(lines[i], "{")
		words := gradleWords(head)
		linkAt := slices.IndexFunc(words, func(w gradleWord) bool { return !w.quoted && links.Has(w.text) })
		nameAt := slices.IndexFunc(words, func(w gradleWord) bool {
			isSyntax := declares.Has(w.text) || isCapitalised(w.text)
			return w.quoted || !isSyntax
		})
		if nameAt < 0 || nameAt == linkAt {
			continue
		}
		declared := nameAt > 0 && declares.Has(words[0].text)
		configured := len(words) == 1 && strings.Contains(lines[i], "{") && indentOf(lines[i]) == 0
		if !declared && !configured && linkAt != nameAt+1 {
			continue
		}
		name, block := words[nameAt].text, blockAt(lines[i:])
		if linkAt > 0 {
			_, needs, _ := strings.Cut(head, words[linkAt].text)
			bodies[name] = append(bodies[name], "dependsOn "+needs)
		}
		bodies[name] = append(append(bodies[name], inline), block[1:]...)
		i += len(block) - 1
	}
	return bodies
}

func isCapitalised(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }

// gradleTask reads a task's statements. One goes on over the next line after a comma or an opening bracket.
func gradleTask(body []string) (steps []Step, needs []string) {
	var dir string
	var commands [][]string
	var words []gradleWord
	for _, line := range body {
		words = append(words, gradleWords(line)...)
		if trimmed := strings.TrimSpace(line); trimmed != "" && strings.ContainsAny(trimmed[len(trimmed)-1:], ",([") {
			continue
		}
		for len(words) > 0 && argv.Names("doLast doFirst exec project").Has(words[0].text) {
			words = words[1:]
		}
		if len(words) < 2 {
			words = nil
			continue
		}
		switch verb, operands := words[0].text, words[1:]; verb {
		case "dependsOn", "finalizedBy":
			for _, need := range operands {
				needs = append(needs, need.text)
			}
		case "workingDir":
			dir = gradleValues(operands)[0]
		case "commandLine", "executable":
			commands = append(commands, gradleValues(operands))
		case "args":
			if last := len(commands) - 1; last >= 0 {
				commands[last] = append(commands[last], gradleValues(operands)...)
			}
		case "delete":
			if values := gradleValues(operands); !strings.Contains(strings.Join(values, ""), "$") {
				commands = append(commands, append([]string{"rm", "-rf", "--"}, values...))
			}
		}
		words = nil
	}
	for _, command := range commands {
		steps = append(steps, Step{Code: shellWords(command), Dir: dir})
	}
	return steps, needs
}

// gradleWord is a name, or the content of a string.
type gradleWord struct {
	text   string
	quoted bool
}

// gradleWords returns the names and strings on a line, up to its comment.
func gradleWords(line string) []gradleWord {
	var words []gradleWord
	for line != "" && !strings.HasPrefix(line, "//") {
		if line[0] == '"' || line[0] == '\'' {
			text, rest, _ := strings.Cut(line[1:], line[:1])
			words, line = append(words, gradleWord{text, true}), rest
			continue
		}
		end := 0
		for end < len(line) && line[end] != '-' && isName(line[end:end+1]) {
			end++
		}
		if end > 0 {
			words = append(words, gradleWord{text: line[:end]})
		}
		line = line[max(end, 1):]
	}
	return words
}

// gradleValues returns the strings among some arguments, and an unknown value for each other one.
// There is at least one.
func gradleValues(arguments []gradleWord) []string {
	var values []string
	for _, argument := range arguments {
		if argument.quoted {
			values = append(values, argument.text)
		} else if !argv.Names("listOf file files").Has(argument.text) {
			values = append(values, unknownValue)
		}
	}
	if len(values) == 0 {
		return []string{unknownValue}
	}
	return values
}

// shellWords writes values as shell code. One with a "$" is unknown, since the script fills that in.
func shellWords(values []string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = argv.SingleQuoted(value)
		if strings.Contains(value, "$") {
			words[i] = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "`", "\\`").Replace(value) + `"`
		}
	}
	return strings.Join(words, " ")
}
