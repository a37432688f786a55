package signals

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// Ecosystem is a set of packages whose names mean the same in every manifest.
type Ecosystem string

// Role is what an entry of a manifest does.
type Role int

// The roles.
const (
	Direct        Role = iota // names a package that someone chose
	Indirect                  // names one that another needs
	Own                       // names one of the repository's own
	Registry                  // says where packages come from
	Resolved                  // says in a lock file where one came from
	InstallScript             // runs on installation: the command in Source, or without one the scripts of a package
	Patched                   // names a package whose code the repository alters
)

// Dependency is one entry of a manifest.
type Dependency struct {
	Role     Role
	Name     string
	Source   string // empty for the usual registry
	InFolder bool   // Source is a path that leaves the repository
	Version  string
	Section  string
	Line     int
}

// manifestFormat is one sort of file that lists dependencies.
type manifestFormat struct {
	names     argv.Names // in lower case
	ecosystem Ecosystem
	read      func(*manifest)
}

var manifestFormats = []manifestFormat{
	{"go.mod", "go", readGoMod},
	{"go.work", "go", readGoWork},
	{"package.json", "npm", readPackageJSON},
	{"pnpm-workspace.yaml", "npm", readPnpmWorkspace},
	{".npmrc .yarnrc .yarnrc.yml bunfig.toml", "npm", readRegistrySettings},
	{"requirements.txt", "python", readRequirements},
	{"pyproject.toml", "python", readPyproject},
	{"pipfile", "python", readPipfile},
	{"setup.py", "python", readSetupPy},
	{"setup.cfg", "python", readSetupCfg},
	{"pip.conf pip.ini uv.toml", "python", readRegistrySettings},
	{"gemfile gems.rb *.gemspec", "ruby", readGemfile},
	{"pom.xml", "maven", readPom},
	{"*.gradle *.gradle.kts", "maven", readGradle},
	{"*.versions.toml", "maven", readGradleCatalog},
	{"composer.json", "composer", readComposer},
	{"cargo.toml", "cargo", readCargo},
	{".cargo/config.toml", "cargo", readRegistrySettings},
	{"*.csproj *.fsproj *.vbproj *.props *.targets packages.config nuget.config", "nuget", readNuGet},
	{"pubspec.yaml", "pub", readPubspec},
	{"mix.exs", "hex", readByPattern(`\{:(\w+), +(?:"[~>=\d]|git)`)},
	{"podfile", "cocoapods", readByPattern(`^pod +['"]([^'"/]+)`)},
	{"package.swift", "swift", readByPattern(`\.package\(.*url: *"(?:\w+://)?(?:[^"@]*@)?([^"]+?)(?:\.git)?"`)},
	{".gitmodules", "git", readByPattern(`^url *= *(?:\w+://)?(?:[^@]*@)?(\S+?)(?:\.git)?$`)},
}

func manifestFormatOf(file string) *manifestFormat {
	name, folder := strings.ToLower(path.Base(file)), path.Base(path.Dir(file))
	isList := strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".in")
	namesRequirements := strings.Contains(name, "requirements") || folder == "requirements"
	if isList && namesRequirements {
		name = "requirements.txt"
	} else if folder == ".cargo" {
		name = ".cargo/" + name
	}
	for i := range manifestFormats {
		if manifestFormats[i].names.Has(name) {
			return &manifestFormats[i]
		}
	}
	return nil
}

// IsManifest reports whether a file lists what the project depends on.
func IsManifest(file string) bool {
	return manifestFormatOf(file) != nil && !inFolder(file, depForeign)
}

// ReadManifest returns the entries of a file for which IsManifest holds, in their order.
func ReadManifest(file, text string) (Ecosystem, []Dependency, error) {
	m := manifestOf(&version{path: file, exists: true, loaded: contentOf(text)})
	if m.broken {
		return m.ecosystem, nil, errors.New("it cannot be parsed")
	}
	return m.ecosystem, m.entries, nil
}

// manifest is a version of a manifest or a lock file, with what has been read from it.
type manifest struct {
	*version
	ecosystem Ecosystem
	entries   []Dependency
	broken    bool
}

// dependencies returns the entries of a manifest or a lock file.
func (v *version) dependencies() (Ecosystem, []Dependency) {
	c := v.content()
	if c.manifest == nil || c.manifest.path != v.path {
		c.manifest = manifestOf(&version{path: v.path, exists: v.exists, loaded: c})
	}
	return c.manifest.ecosystem, c.manifest.entries
}

func manifestOf(v *version) *manifest {
	m := &manifest{version: v}
	if format := manifestFormatOf(v.path); format != nil {
		m.ecosystem = format.ecosystem
		format.read(m)
	} else if lock := lockFormatOf(v.path); lock != nil {
		m.ecosystem = lock.ecosystem
		readLock(m)
	}
	slices.SortStableFunc(m.entries, func(a, b Dependency) int { return a.Line - b.Line })
	return m
}

func (m *manifest) tree(parse func(string) ([]*docNode, bool)) *docNode {
	d := m.documentAs(parse)
	m.broken = !d.parsed
	return d.root()
}

func (m *manifest) add(d Dependency) {
	if d.Name != "" {
		m.entries = append(m.entries, d)
	}
}

// addAtPath adds a package that is taken from a folder, which is the project's own if the repository holds it.
func (m *manifest) addAtPath(d Dependency, folder string) {
	folder = strings.ReplaceAll(folder, `\`, "/")
	isAbsolute := strings.HasPrefix(folder, "/") || strings.HasPrefix(folder, "~") || strings.Contains(folder, ":/")
	switch joined := path.Join(path.Dir(m.path), folder); {
	case isAbsolute, strings.HasPrefix(joined+"/", "../"):
		d.Source, d.InFolder = folder, true
	default:
		d.Role = Own
	}
	m.add(d)
}

func (m *manifest) addRegistry(address string, line int) {
	isAddress := strings.Contains(address, "://") || strings.HasPrefix(address, "git@")
	if source := depSource(address); isAddress && source != "" {
		m.add(Dependency{Role: Registry, Name: "index", Source: source, Line: line})
	}
}

// addTable adds the `name = "version"` and `name = {…}` entries that Cargo, Poetry, uv and Pipenv share.
func (m *manifest) addTable(table *docNode, section string, spell func(string) string) {
	for _, entry := range table.entries() {
		spec := entry
		if entry.kind == docList && len(entry.children) > 0 {
			spec = entry.children[0]
		}
		d := Dependency{
			Name: spell(cmp.Or(spec.text("package"), entry.key)), Version: cmp.Or(spec.value, spec.text("version")),
			Section: section, Line: entry.line,
		}
		address := cmp.Or(spec.text("git"), spec.text("url"), spec.text("file"))
		index := cmp.Or(spec.text("registry"), spec.text("source"), spec.text("index"))
		switch {
		case spec.text("workspace") == "true": // it is declared where the workspace is
		case spec.text("path") != "":
			m.addAtPath(d, spec.text("path"))
		case address != "":
			d.Source = depSource(address)
			m.add(d)
		case index != "" && !strings.EqualFold(index, "pypi"):
			d.Source = "the index " + index
			m.add(d)
		default:
			m.add(d)
		}
	}
}

// readRegistrySettings reads the settings of a package manager, whose formats agree in having a setting on each line.
func readRegistrySettings(m *manifest) {
	for _, l := range linesOf(m.text(), 1) {
		name, _, _ := strings.Cut(strings.ToLower(l.text), "://")
		isComment := strings.IndexByte("#;", l.text[0]) >= 0
		if isComment || strings.Contains(name, "proxy") || strings.Contains(name, "publish") {
			continue
		}
		separates := func(r rune) bool { return strings.ContainsRune(" \t=\"',", r) }
		for word := range strings.FieldsFuncSeq(l.text, separates) {
			if word[0] == '#' {
				break
			}
			m.addRegistry(word, l.number)
		}
	}
}

// readByPattern reads a manifest that names a package on a line, as the first group of a regular expression.
func readByPattern(pattern string) func(*manifest) {
	return func(m *manifest) {
		entry := regexp.MustCompile(pattern)
		for _, l := range linesOf(m.text(), 1) {
			isComment := strings.HasPrefix(l.text, "#") || strings.HasPrefix(l.text, "//")
			if found := entry.FindStringSubmatch(l.text); found != nil && !isComment {
				m.add(Dependency{Name: found[1], Line: l.number})
			}
		}
	}
}

func readPubspec(m *manifest) {
	root := m.tree(docFromYAML)
	for _, section := range []string{"dependencies", "dev_dependencies"} {
		for _, entry := range root.get(section).entries() {
			d := Dependency{Name: entry.key, Version: entry.value, Section: section, Line: entry.line}
			d.Source = depSource(cmp.Or(entry.text("git"), entry.text("git", "url"), entry.text("hosted")))
			if folder := entry.text("path"); folder != "" {
				m.addAtPath(d, folder)
			} else if entry.get("sdk") == nil {
				m.add(d)
			}
		}
	}
}

func readGoMod(m *manifest) {
	parsed, err := modfile.Parse(m.path, []byte(m.text()), anyGoVersion)
	if err != nil { // it may hold a directive that is newer than the parser
		parsed, err = modfile.ParseLax(m.path, []byte(m.text()), anyGoVersion)
	}
	if err != nil {
		m.broken = true
		return
	}
	if parsed.Module != nil {
		m.add(Dependency{Role: Own, Name: goModuleName(parsed.Module.Mod.Path), Line: parsed.Module.Syntax.Start.Line})
	}
	for _, r := range parsed.Require {
		d := Dependency{Name: goModuleName(r.Mod.Path), Version: r.Mod.Version, Section: "require"}
		d.Line = r.Syntax.Start.Line
		if r.Indirect {
			d.Role = Indirect
		}
		m.add(d)
	}
	m.addGoReplacements(parsed.Replace)
}

func readGoWork(m *manifest) {
	parsed, err := modfile.ParseWork(m.path, []byte(m.text()), anyGoVersion)
	if err != nil {
		m.broken = true
		return
	}
	m.addGoReplacements(parsed.Replace)
}

func anyGoVersion(_, version string) (string, error) { return version, nil }

func (m *manifest) addGoReplacements(replacements []*modfile.Replace) {
	for _, r := range replacements {
		d := Dependency{Name: goModuleName(r.Old.Path), Version: r.New.Version, Section: "replace"}
		d.Line = r.Syntax.Start.Line
		if modfile.IsDirectoryPath(r.New.Path) {
			m.entries = slices.DeleteFunc(m.entries, func(required Dependency) bool { return required.Name == d.Name })
			m.addAtPath(d, r.New.Path)
		} else if source := goModuleName(r.New.Path); source != d.Name {
			d.Source = source
			m.add(d)
		}
	}
}

// goModuleName leaves out the major version.
func goModuleName(modulePath string) string {
	name, _, _ := module.SplitPathVersion(modulePath)
	return name
}

func readCargo(m *manifest) {
	root := m.tree(docFromTOML)
	m.add(Dependency{Role: Own, Name: root.text("package", "name"), Line: 1})
	asWritten := func(name string) string { return name }
	for _, scope := range append([]*docNode{root, root.get("workspace")}, root.get("target").entries()...) {
		for _, section := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			m.addTable(scope.get(section), section, asWritten)
		}
	}
	for _, table := range root.get("patch").entries() {
		m.addTable(table, "patch", asWritten)
	}
}

func readGemfile(m *manifest) {
	const declares argv.Names = "gem add_dependency add_runtime_dependency add_development_dependency"
	for _, s := range code.Parse(code.Ruby, m.text()).Statements {
		at := s.Tokens.Index(declares)
		arguments := depStrings(s.Tokens[at+1:])
		switch {
		case len(arguments) == 0:
		case s.Tokens.Text(0) == "source":
			m.addRegistry(arguments[0], s.Line())
		case at >= 0 && at <= 2 && !strings.Contains(arguments[0], "#{"):
			m.addGem(s, Dependency{Name: arguments[0], Line: s.Line()}, arguments[1:])
		}
	}
}

// addGem looks for a source among the gem's options, and then in the blocks around it.
func (m *manifest) addGem(s *code.Statement, d Dependency, arguments []string) {
	if len(arguments) > 0 && arguments[0] != "" && strings.IndexByte("~<>=0123456789", arguments[0][0]) >= 0 {
		d.Version = arguments[0]
	}
	for in := s; in != nil && d.Source == ""; in = in.Parent {
		at := in.Tokens.Index("git github source path")
		values := depStrings(in.Tokens[at+1:])
		if at < 0 || len(values) == 0 {
			continue
		}
		switch in.Tokens.Text(at) {
		case "path":
			m.addAtPath(d, values[0])
			return
		case "github":
			d.Source = depSource("https://github.com/" + values[0])
		default:
			d.Source = depSource(values[0])
		}
	}
	// Ruby's own, which its newer versions want listed.
	const standard argv.Names = "abbrev base64 benchmark bigdecimal csv drb fiddle getoptlong irb logger mutex_m " +
		"observer ostruct pstore rdoc reline syslog"
	if d.Source == "" && standard.Has(d.Name) {
		d.Role = Indirect
	}
	m.add(d)
}

// depStrings returns the values of the strings among some tokens.
func depStrings(tokens code.Tokens) []string {
	var values []string
	for _, token := range tokens {
		if token.Kind == code.String {
			values = append(values, token.Value())
		}
	}
	return values
}
