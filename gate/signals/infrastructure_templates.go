package signals

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// helmLine is a line of a template that gives some text.
type helmLine struct {
	line
	keys       []helmKey // those that enclose it, and then its own
	conditions string    // those that decide whether it is given
	isFixed    bool      // it holds a value, and no action
}

type helmKey struct {
	name   string
	indent int
}

// readTemplateLines reads what a template's settings do not show: the conditions around fixed values that matter, and
// the loss of a line that hands on a setting about access. Such a line decides nothing by arriving, since the chart's
// values do. Where the settings could not be parsed, the fixed values themselves count too.
func readTemplateLines(f *file, parsed bool) reading {
	before, after := helmLines(f.old.text()), helmLines(f.new.text())
	read := between(helmFacts(before, parsed), helmFacts(after, parsed))
	gone, come := code.Differences(before, after, helmLine.String)
	for _, lost := range gone {
		handsOn := !lost.isFixed && strings.Contains(lost.text, "{{") && lost.tellsOf(infraAccessWords)
		if handsOn && f.new.exists {
			s := signal{title: "changes or removes " + quote(lost.text), line: f.whereItStood(lost.number)}
			if slices.ContainsFunc(come, func(now helmLine) bool { return now.text == lost.text }) {
				s.key, s.title = s.title, "changes the if, with or end lines around "+quote(lost.text)
			}
			read.signals = append(read.signals, s)
		}
	}
	return read
}

func (l helmLine) String() string { return l.conditions + "\n" + l.text }

func (l helmLine) tellsOf(words argv.Names) bool {
	const idle = infraTuning + " labels resources *probe"
	tunes := func(k helmKey) bool { return idle.Has(docWord(k.name)) }
	tells := func(k helmKey) bool { return k.name != "containers" && infraTellsOf(k.name, words) }
	readsOne := !l.isFixed && infraTellsOf(l.text, words)
	isTold := readsOne || slices.ContainsFunc(l.keys, tells)
	return isTold && !slices.ContainsFunc(l.keys, tunes)
}

func helmFacts(lines []helmLine, parsed bool) (facts []fact) {
	for _, l := range lines {
		tells := l.isFixed && l.tellsOf(infraAccessWords+" "+infraCredentialWords+" "+infraShapeWords)
		matters := tells || strings.HasPrefix(l.text, "kind:")
		if parsed && len(l.keys) > 1 {
			l.text, _, _ = strings.Cut(l.text, ":") // the value is a setting
		}
		isNews := !parsed || l.conditions != ""
		if isNews && matters {
			facts = append(facts, fact{l.String(), l.number})
		}
	}
	return facts
}

func helmLines(text string) (lines []helmLine) {
	var blocks []string
	var keys []helmKey
	opens := false // the line before is a key whose value is still to come
	for i, raw := range strings.Split(helmMask(text), "\n") {
		masked := strings.TrimLeft(raw, " -")
		content, indent := helmUnmask(strings.TrimSpace(masked)), len(raw)-len(masked)
		isAction := helmOnlyActions(masked)
		if isAction {
			blocks, content = helmFollow(blocks, content)
		}
		if content == "" || content[0] == '#' {
			continue
		}
		if !isAction || !opens {
			keys = slices.DeleteFunc(keys, func(k helmKey) bool { return k.indent >= indent })
		}
		if !isAction {
			name, _, _ := strings.Cut(content, ":")
			keys, opens = append(keys, helmKey{name, indent}), strings.HasSuffix(content, ":")
		}
		isFixed := !opens && !strings.Contains(content, "{{")
		content, around := helmResolveWith(content, blocks)
		conditions := strings.TrimSpace(strings.Join(around, " "))
		lines = append(lines, helmLine{line{content, i + 1}, slices.Clone(keys), conditions, isFixed})
		keys, blocks = keys[:min(len(keys), docDeepest)], blocks[:min(len(blocks), docDeepest)]
	}
	return lines
}

// helmResolveWith spells out what a dot stands for in a "with" block, which then is no condition of the line: without
// a value there was nothing to give.
func helmResolveWith(line string, blocks []string) (_ string, conditions []string) {
	if len(blocks) == 0 || !strings.Contains(line, " . ") {
		return line, blocks
	}
	subject, isWith := strings.CutPrefix(blocks[len(blocks)-1], "with ")
	if !isWith {
		return line, blocks
	}
	return strings.ReplaceAll(line, " . ", " "+subject+" "), blocks[:len(blocks)-1]
}

// helmFollow opens and closes the blocks that a line of actions does, and returns its other actions, less their
// indentation. A block that is no condition is an empty text.
func helmFollow(blocks []string, line string) (_ []string, others string) {
	for action := range strings.SplitSeq(line, "}}") {
		action = strings.Join(strings.Fields(strings.Trim(action, "{- ")), " ")
		verb, _, _ := strings.Cut(action, " ")
		last := len(blocks) - 1
		switch {
		case verb == "":
		case argv.Names("if with range").Has(verb):
			blocks = append(blocks, action)
		case verb == "define" || verb == "block":
			blocks = append(blocks, "")
		case verb == "else" && last >= 0:
			blocks[last] += " " + action
		case verb == "end":
			blocks = blocks[:max(last, 0)]
		default:
			action, _, _ = strings.Cut(action, " | nindent")
			others += "{{ " + action + " }}"
		}
	}
	return blocks, others
}
