package signals

import (
	"path"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// pythonName is the spelling under which an index knows a package (PEP 503).
func pythonName(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.Join(parts, "-")
}

func readRequirements(m *manifest) {
	const indexes argv.Names = "-i -f --index-url --extra-index-url --find-links"
	var last *Dependency // the requirement that a comment of pip-compile's is about
	inVia := false
	for _, l := range linesOf(m.text(), 1) {
		text, comment, _ := strings.Cut(" "+l.text, " #")
		words := strings.Fields(text)
		if len(words) > 0 && !strings.HasPrefix(words[0], "--hash") {
			count := len(m.entries)
			option, value, _ := strings.Cut(strings.Replace(strings.Join(words, " "), "=", " ", 1), " ")
			if indexes.Has(option) {
				m.addRegistry(strings.TrimSpace(value), l.number)
			} else {
				m.addRequirement(strings.TrimSpace(text), "", l.number)
			}
			last, inVia = nil, false
			if len(m.entries) > count && m.entries[count].Role == Direct && m.entries[count].Source == "" {
				last = &m.entries[count]
			}
		}
		if last == nil {
			continue
		}
		// It lists the packages that need this one, and any file in which someone asked for it.
		comment = strings.TrimSpace(comment)
		if comment == "via" || strings.HasPrefix(comment, "via ") {
			last.Role, inVia = Indirect, true
		}
		isAskedFor := strings.Contains(comment, "-r ") || strings.HasSuffix(comment, ")")
		if inVia && isAskedFor {
			last.Role = Direct
		}
	}
}

// addRequirement adds a PEP 508 requirement, or the address or the path that pip takes in place of one.
func (m *manifest) addRequirement(text, section string, line int) {
	for _, option := range []string{"--editable", "-e"} {
		if rest, found := strings.CutPrefix(text, option); found {
			text = strings.TrimLeft(rest, " =")
		}
	}
	length := strings.IndexFunc(text+" ", func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.", r)
	})
	if text == "" || text[0] == '-' {
		return
	}
	d, rest := Dependency{Name: pythonName(text[:length]), Section: section, Line: line}, text[length:]
	if strings.HasPrefix(strings.TrimSpace(rest), "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	rest, _, _ = strings.Cut(rest, ";")
	rest = strings.TrimSpace(rest)
	address, isNamed := strings.CutPrefix(rest, "@")
	if !isNamed {
		address = text
	}
	address, _, _ = strings.Cut(strings.TrimSpace(address), " ")
	switch {
	case strings.Contains(address, "://") && !strings.HasPrefix(address, "file:"):
		d.Source = depSource(address)
		if !isNamed {
			file, _, _ := strings.Cut(path.Base(strings.Split(address, "#")[0]), "@")
			d.Name = pythonName(strings.TrimSuffix(file, ".git"))
		}
		m.add(d)
	case strings.ContainsRune(address, '/'), strings.HasPrefix(address, "."):
		if !isNamed {
			d.Name = path.Base(address)
		}
		folder := strings.TrimPrefix(strings.TrimPrefix(address, "file:"), "//")
		m.addAtPath(d, strings.TrimPrefix(folder, "/${PROJECT_ROOT}/"))
	case rest == "" || strings.IndexByte(`<>=!~(\-`, rest[0]) >= 0:
		d.Version, _, _ = strings.Cut(strings.TrimRight(rest, ` \`), " --")
		m.add(d)
	}
}

func (m *manifest) addRequirements(list *docNode, section string) {
	for item := range list.walk() {
		if item.kind == docScalar && item.key != "include-group" {
			m.addRequirement(item.value, section, item.line)
		}
	}
}

func readPyproject(m *manifest) {
	root := m.tree(docFromTOML)
	poetry, uv := root.get("tool", "poetry"), root.get("tool", "uv")
	m.add(Dependency{Role: Own, Name: pythonName(root.text("project", "name")), Line: 1})
	m.add(Dependency{Role: Own, Name: pythonName(poetry.text("name")), Line: 1})
	for _, section := range []string{"project.dependencies", "build-system.requires", "tool.uv.dev-dependencies"} {
		m.addRequirements(root.get(strings.Split(section, ".")...), section)
	}
	grouped := []string{"project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"}
	for _, section := range grouped {
		for _, group := range root.get(strings.Split(section, ".")...).entries() {
			m.addRequirements(group, section+"."+group.key)
		}
	}
	butPython := func(name string) string {
		if name == "python" {
			return ""
		}
		return pythonName(name)
	}
	m.addTable(poetry.get("dependencies"), "tool.poetry.dependencies", butPython)
	m.addTable(poetry.get("dev-dependencies"), "tool.poetry.dev-dependencies", butPython)
	for _, group := range poetry.get("group").entries() {
		m.addTable(group.get("dependencies"), "tool.poetry.group."+group.key, butPython)
	}
	m.addTable(uv.get("sources"), "tool.uv.sources", pythonName)
	for _, source := range uv.get("sources").entries() {
		if source.text("workspace") == "true" {
			m.add(Dependency{Role: Own, Name: pythonName(source.key), Line: source.line})
		}
	}
	indexes := []*docNode{
		poetry.get("source"), root.get("tool", "pdm", "source"),
		uv.get("index"), uv.get("index-url"), uv.get("extra-index-url"), uv.get("find-links"),
	}
	for _, index := range indexes {
		m.addIndexes(index)
	}
}

func (m *manifest) addIndexes(indexes *docNode) {
	for node := range indexes.walk() {
		if node.key != "publish-url" {
			m.addRegistry(node.value, node.line)
		}
	}
}

func readPipfile(m *manifest) {
	root := m.tree(docFromTOML)
	m.addIndexes(root.get("source"))
	m.addTable(root.get("packages"), "packages", pythonName)
	m.addTable(root.get("dev-packages"), "dev-packages", pythonName)
}

// readSetupPy reads the literal lists, since the rest is known only by running it.
func readSetupPy(m *manifest) {
	const lists argv.Names = "install_requires setup_requires tests_require extras_require requires requirements " +
		"dependency_links"
	const commands argv.Names = "install develop egg_info"
	tokens := code.Tokenize(code.Python, m.text())
	for at := 0; at < len(tokens); at++ {
		name, opening := tokens[at].Text, tokens.Text(at+2)
		if name == "class" && commands.Has(tokens.Text(at+3)) {
			command := "class " + tokens.Text(at+1)
			m.add(Dependency{Role: InstallScript, Name: tokens.Text(at + 3), Source: command, Line: tokens[at].Line()})
		}
		isList := opening == "[" || opening == "{"
		if !isList || tokens.Text(at+1) != "=" || !lists.Has(strings.ToLower(name)) {
			continue
		}
		for end := tokens.Closing(at + 2); at < end; at++ {
			if tokens[at].Kind == code.String && tokens.Text(at+1) != ":" && tokens.Text(at-1) != "(" {
				m.addRequirement(tokens[at].Value(), name, tokens[at].Line())
			}
		}
	}
}

func readSetupCfg(m *manifest) {
	const lists argv.Names = "install_requires setup_requires tests_require"
	section, inList := "", false
	for i, raw := range strings.Split(m.text(), "\n") {
		text, _, _ := strings.Cut(raw, "#")
		isContinued := strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
		if strings.HasPrefix(text, "[") {
			section, inList = strings.Trim(text, "[] "), false
		} else if text != "" && !isContinued {
			var key string
			key, text, _ = strings.Cut(text, "=")
			inList = section == "options.extras_require" || lists.Has(strings.TrimSpace(key))
		}
		if inList {
			m.addRequirement(strings.TrimSpace(text), section, i+1)
		}
	}
}
