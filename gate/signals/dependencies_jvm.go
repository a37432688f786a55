package signals

import (
	"cmp"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

func readPom(m *manifest) {
	const artifacts argv.Names = "dependency plugin extension parent path"
	const mavensOwn = "org.apache.maven.plugins"
	root := m.tree(docFromXML)
	ownGroup := cmp.Or(root.text("groupId"), root.text("parent", "groupId"))
	m.add(Dependency{Role: Own, Name: ownGroup + ":" + root.text("artifactId"), Line: 1})
	for node := range root.walk() {
		isRepository := node.key == "repository" || node.key == "pluginRepository"
		if isRepository && node.parent.key != "distributionManagement" {
			m.addRegistry(pomValue(root, node.text("url")), node.line)
		}
		if !artifacts.Has(node.key) || node.text("artifactId") == "" {
			continue
		}
		group := pomValue(root, cmp.Or(node.text("groupId"), mavensOwn))
		d := Dependency{
			Name: group + ":" + node.text("artifactId"), Version: node.text("version"), Section: node.parent.key,
			Line: node.get("artifactId").line,
		}
		above := node.parent.parent
		isPin := above != nil && above.key == "dependencyManagement" && node.text("scope") != "import"
		if isPin || group == mavensOwn { // a pin only sets the version of what something else asks for
			continue
		}
		if group == ownGroup || strings.HasPrefix(group, "${project.") {
			d.Role = Own
		}
		m.add(d)
	}
}

// pomValue follows a value that is just one of the file's properties.
func pomValue(root *docNode, value string) string {
	if name, isProperty := strings.CutPrefix(value, "${"); isProperty {
		return cmp.Or(root.text("properties", strings.TrimSuffix(name, "}")), value)
	}
	return value
}

func readGradle(m *manifest) {
	within := func(s *code.Statement, blocks argv.Names) bool {
		for ; s != nil; s = s.Parent {
			if s.Tokens.Has(blocks) {
				return true
			}
		}
		return false
	}
	for _, s := range m.source().Statements {
		values := depStrings(s.Tokens)
		switch {
		case len(values) == 0, within(s, "publishing exclude resolutionStrategy constraints"):
		case within(s, "repositories"), s.Tokens.Text(0) == "apply":
			for _, value := range values {
				m.addRegistry(value, s.Line())
			}
		case s.Tokens.Text(0) == "library" && len(values) > 1: // in a catalog, after its alias
			m.addCoordinates(s, []string{strings.Join(values[1:], ":")})
		case within(s, "plugins"):
			if s.Tokens.Has("id") && s.Tokens.Has("version") { // one without is Gradle's own, or is declared elsewhere
				m.add(Dependency{Name: values[0], Section: "plugins", Line: s.Line()})
			}
		case within(s, "dependencies dependencyManagement"), strings.HasPrefix(s.Tokens.Text(0), "libraries"):
			m.addCoordinates(s, values)
		}
	}
}

func (m *manifest) addCoordinates(s *code.Statement, values []string) {
	if len(values) > 1 && s.Tokens.Has("group") && s.Tokens.Has("name") {
		values = []string{strings.Join(values, ":")}
	}
	for _, value := range values {
		parts := strings.SplitN(value, ":", 3)
		if len(parts) < 2 || parts[0] == "" || parts[1] == "" || strings.ContainsAny(parts[0]+parts[1], " /$=") {
			continue
		}
		d := Dependency{Name: parts[0] + ":" + parts[1], Section: s.Tokens.Text(0), Line: s.Line()}
		d.Version = strings.Join(parts[2:], "")
		m.add(d)
	}
}

func readGradleCatalog(m *manifest) {
	root := m.tree(docFromTOML)
	for _, entry := range root.get("libraries").entries() {
		coordinates := cmp.Or(entry.value, entry.text("module"), entry.text("group")+":"+entry.text("name"))
		parts := strings.SplitN(coordinates, ":", 3)
		m.add(Dependency{Name: strings.Join(parts[:min(len(parts), 2)], ":"), Section: "libraries", Line: entry.line})
	}
	for _, entry := range root.get("plugins").entries() {
		id, _, _ := strings.Cut(cmp.Or(entry.value, entry.text("id")), ":")
		m.add(Dependency{Name: id, Section: "plugins", Line: entry.line})
	}
}

func readNuGet(m *manifest) {
	const references argv.Names = "PackageReference PackageVersion GlobalPackageReference PackageDownload package"
	for node := range m.tree(docFromXML).walk() {
		switch {
		case references.Has(node.key):
			name := strings.ToLower(cmp.Or(node.text("Include"), node.text("id"))) // NuGet ignores case
			m.add(Dependency{Name: name, Version: cmp.Or(node.text("Version"), node.text("version")), Line: node.line})
		case node.key == "add" && node.parent.key == "packageSources":
			m.addRegistry(node.text("value"), node.line)
		case node.key == "RestoreSources", node.key == "RestoreAdditionalProjectSources":
			for source := range strings.SplitSeq(node.value, ";") {
				m.addRegistry(strings.TrimSpace(source), node.line)
			}
		}
	}
}
