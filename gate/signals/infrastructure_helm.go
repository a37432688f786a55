package signals

import "strings"

// helmShift moves the signs within a template's action to private-use characters, where YAML takes them for letters.
const helmShift = 0xE000

func helmIsTemplate(file string) bool {
	return inFolder(file, "templates") && named(file, "*.yaml *.yml *.tpl")
}

func helmHasActions(v *version) bool {
	return helmIsTemplate(v.path) && strings.Contains(v.text(), "{{")
}

// helmName returns a resource's name with "…" for all that a template computes of it.
func helmName(name string) string {
	start, end := strings.Index(name, "{{"), strings.LastIndex(name, "}}")
	if start < 0 || end < start {
		return name
	}
	return name[:start] + "…" + name[end+len("}}"):]
}

// helmDocument reads a template as the YAML that it would give if every condition held. An action within a line
// stays as text, and one that has a line to itself is left to helmLines.
func helmDocument(text string) *document {
	var lines []string
	var hasKind, hasVersion bool // of the document that is being written
	for line := range strings.Lines(helmMask(text)) {
		switch {
		case helmOnlyActions(strings.TrimSpace(line)):
			line = "\n"
		case strings.HasPrefix(line, "---"):
			hasKind, hasVersion = false, false
		case strings.HasPrefix(line, "kind:"):
			hasKind = true
		case strings.HasPrefix(line, "apiVersion:"):
			if hasKind && hasVersion && lines[len(lines)-1] == "\n" { // another branch has a resource of its own
				lines[len(lines)-1], hasKind = "---\n", false
			}
			hasVersion = true
		}
		lines = append(lines, line)
	}
	roots, parsed := docFromYAML(strings.Join(lines, ""))
	if !parsed {
		return &document{}
	}
	for _, root := range roots {
		for n := range root.walk() {
			n.key, n.value = helmUnmask(n.key), helmUnmask(n.value)
		}
	}
	return &document{roots: roots, parsed: true}
}

// helmMask puts each action on one line and shifts its signs and spaces. Comments go. Later lines keep their numbers.
func helmMask(text string) string {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "{{")
		action, after, closes := strings.Cut(rest, "}}")
		isComment := strings.HasPrefix(strings.TrimLeft(action, "- "), "/*")
		if end := strings.Index(rest, "*/"); isComment && end >= 0 {
			_, after, closes = strings.Cut(rest[end:], "}}")
			action = rest[:len(rest)-len(after)]
		}
		if !opens || !closes {
			return out.String() + text
		}
		out.WriteString(before)
		if !isComment {
			out.WriteString(strings.Map(helmShifted, "{{"+strings.Join(strings.Split(action, "\n"), " ")+"}}"))
		}
		out.WriteString(strings.Repeat("\n", strings.Count(action, "\n")))
		text = after
	}
}

func helmShifted(r rune) rune {
	if r < '\x7f' {
		return r + helmShift
	}
	return r
}

func helmIsShifted(r rune) bool { return helmShift <= r && r < helmShift+'\x7f' }

func helmUnmask(text string) string {
	return strings.Map(func(r rune) rune {
		if helmIsShifted(r) {
			return r - helmShift
		}
		return r
	}, text)
}

func helmOnlyActions(line string) bool {
	return line != "" && !strings.ContainsFunc(line, func(r rune) bool { return r != ' ' && !helmIsShifted(r) })
}
