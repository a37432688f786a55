package gate

import (
	"errors"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/shell"
)

// This file evaluates the rule forms that come from the Python gitvow.

func (r written) found(expression pattern.Regexp, texts ...*pattern.Text) (bool, error) {
	for _, text := range texts {
		if _, found, err := expression.Find(text, r.policy.Engines.Backtrack); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (r written) testPathPattern(sub *subject) (bool, error) {
	if sub.kind != call.Edit || sub.file == nil {
		return false, nil
	}
	return r.found(r.Pattern, sub.pathSpellings()...)
}

func (r written) unlisted(tool *pattern.Text) (bool, error) {
	for _, listed := range r.Listed {
		if found, err := r.found(listed, tool); found || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (j *judgement) applyLinePattern(r written) error {
	if j.scene.Call.Kind != call.Shell {
		return nil
	}
	line := j.line.Value
	span, found, err := r.Pattern.Find(j.line, r.policy.Engines.Backtrack)
	switch {
	case errors.Is(err, call.ErrNeedsEngine):
		return err
	case err != nil:
		j.add(r.failure(line, err))
	case found:
		part, repo := strings.TrimSpace(line[span.Start:span.End]), j.scene.Repo
		if at := slices.IndexFunc(j.subjects, func(sub *subject) bool {
			return sub.kind == call.Shell && strings.Contains(sub.command.Source, part)
		}); at >= 0 {
			repo = j.subjects[at].repo
		}
		j.matchedCommand(r, r.match(call.Shell, part), repo, firstWord(line[span.Start:]), "")
	}
	return nil
}

// firstWord returns the base name of the first word of shell text.
func firstWord(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()", r) }) {
		return path.Base(word)
	}
	return "command"
}

func (j *judgement) testProgram(r written, sub *subject) (matched bool, target string, err error) {
	if sub.kind != call.Shell {
		return false, "", nil
	}
	if sub == j.subjects[0] && j.scene.Script.Err != nil {
		if matched, err := r.foundInUnreadable(j.line.Value); matched || err != nil {
			return matched, "", err
		}
	}
	if len(sub.command.Args) == 0 || !slices.Contains(r.Programs, sub.command.Program()) {
		return false, "", nil
	}
	_, normal, _ := strings.Cut(sub.command.Normal(), " ")
	asWritten := strings.Join(argv.Texts(sub.command.Args[1:]), " ")
	matched, err = r.found(r.Pattern, pattern.NewText(asWritten), pattern.NewText(normal))
	if !matched || !r.Target.IsSet() {
		return matched, "", err
	}
	targets := j.targetsOf(sub)
	for _, target := range targets {
		if matched, err := r.found(r.Target, pattern.NewText(target)); matched || err != nil {
			return matched, target, err
		}
	}
	return len(targets) == 0, "", nil // a target that cannot be read could be any
}

// foundInUnreadable searches a line that could not be split for one of the rule's programs, followed by a verb.
func (r written) foundInUnreadable(line string) (bool, error) {
	const reach = 32 // words from the program to the end of its verb
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()`'\"", r) })
	for i, word := range words {
		if slices.Contains(r.Programs, path.Base(word)) {
			rest := strings.Join(words[i+1:min(len(words), i+1+reach)], " ")
			if found, err := r.found(r.Pattern, pattern.NewText(rest)); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// indirect describes a command whose code is not on the line, or returns "".
func indirect(command *shell.Command) string {
	if len(command.Args) == 0 {
		return ""
	}
	if first, _, _ := strings.Cut(strings.TrimLeft(command.Source, `"`), " "); strings.HasPrefix(first, "$") {
		return strings.TrimRight(first, `"`) + " (a variable in program position)"
	}
	if command.Args[0].Unknown {
		return command.Args[0].Text + " (a variable in program position)"
	}
	switch program, args := command.Program(), command.Args[1:]; {
	case program == "eval":
		return program
	case program == "source" || program == ".":
		return strings.TrimSpace("source " + argv.Options{Operands: args}.Operand(0))
	case argv.BourneShells.Has(program) && argv.ShellScript(args) != "":
		return program + " " + argv.ShellScript(args)
	}
	return ""
}
