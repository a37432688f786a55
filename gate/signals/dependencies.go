package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// Lock files say that they are generated, so this kind decides for itself which files are the project's.
var dependencies = kind{rule: &rules.NewDependency, wants: mayAddDependencies, read: readDependencies, everywhere: true}

// depForeign are the folders whose manifests say nothing of what the project installs.
const depForeign argv.Names = "node_modules vendor testdata fixtures __fixtures__ site-packages bower_components"

// mostLookedUp is how many new packages a file may bring before the rest are named without a search of the repository.
const mostLookedUp = 100

func mayAddDependencies(file string) bool {
	return listsDependencies(file) || mayInstall(file) || isPage(file) || namesImages(file)
}

func listsDependencies(file string) bool {
	isListing := manifestFormatOf(file) != nil || lockFormatOf(file) != nil
	// A suite has its manifest at its top. Those further down are what it tests.
	isFixture := inFolder(path.Dir(path.Dir(file)), "test tests spec __tests__")
	return isListing && !inFolder(file, depForeign) && !isDocumentation(file) && !isFixture
}

func readDependencies(f *file) []signal {
	if !f.new.exists {
		return nil
	}
	if isPage(f.path) {
		return readPageScripts(f)
	}
	if !listsDependencies(f.path) {
		return append(readImages(f), readInstalls(f)...)
	}
	if lockFormatOf(f.path) == nil && f.changesTooMuch() {
		return f.unnamedChange()
	}
	ecosystem, has := f.new.dependencies()
	_, had := f.old.dependencies()
	known := map[string]bool{}
	for _, d := range had {
		for _, key := range d.vouchesFor() {
			known[key] = true
		}
	}
	var found []signal
	for _, d := range has {
		key := d.key()
		mayBeOld := len(had) == 0 && d.Role == Direct && f.old.isBrokenWith(d.Name)
		if d.Role == Own || d.Role == Indirect || known[key] || mayBeOld {
			continue
		}
		known[key] = true
		if original, isAlias := strings.CutPrefix(d.Source, "npm:"); isAlias && !d.among(had) {
			if f.repositoryHas(ecosystem, Dependency{Name: original}) { // a second version of it
				continue
			}
		}
		isOwnScript := d.Role == InstallScript && d.Source != "" // which runs what lies beside it
		if isOwnScript || len(found) >= mostLookedUp || !f.repositoryHas(ecosystem, d) {
			found = append(found, signal{title: d.title(had), line: d.Line, key: string(ecosystem) + " " + key})
		}
	}
	return found
}

// isBrokenWith reports whether a manifest cannot be parsed, and has a name as a key.
func (v *version) isBrokenWith(name string) bool {
	isBroken := named(v.path, "*.toml *.json") && !v.document().parsed
	return isBroken && plain.Mentions(v.text(), `"`+name+`"`, "\n"+name+" ")
}

// key leaves out the version and the section, since an upgrade or a move trusts nobody new.
func (d Dependency) key() string {
	switch d.Role {
	case Registry, Resolved:
		return "source " + d.Source
	case InstallScript:
		return "script " + d.Name + " " + secretKey(depSameManager(d.Source)) // a command may hold a secret
	case Patched:
		return "patch " + d.Name
	case Direct, Indirect, Own:
	}
	return "package " + d.Name + " " + d.Source
}

// depSameManager spells a command that runs one of a package's own scripts as npm's.
func depSameManager(command string) string {
	manager, script, runsScript := strings.Cut(command, " run ")
	if runsScript && argv.Names("pnpm yarn bun").Has(manager) {
		return "npm run " + script
	}
	return command
}

// vouchesFor returns the keys of all that is no news once a repository has the dependency.
func (d Dependency) vouchesFor() []string {
	if d.Role == Direct && d.Source != "" {
		return []string{d.key(), Dependency{Role: Registry, Source: d.Source}.key()}
	}
	return []string{d.key()}
}

func (d Dependency) among(others []Dependency) bool {
	return slices.ContainsFunc(others, func(other Dependency) bool { return other.Name == d.Name })
}

// title words the arrival of a dependency in a file that had some others.
func (d Dependency) title(had []Dependency) string {
	wasThere := d.among(had)
	switch {
	case d.Role == Registry:
		return "adds the package source " + d.Source
	case d.Role == Patched:
		return "patches the code of " + d.Name
	case d.Role == Resolved:
		return "locks a package to the new source " + d.Source
	case d.Role == InstallScript && d.Source == "":
		return "lets " + d.Name + " run code when it is installed"
	case d.Role == InstallScript && wasThere:
		return "changes the install script " + d.Name + ": " + quote(d.Source)
	case d.Role == InstallScript:
		return "adds the install script " + d.Name + ": " + quote(d.Source)
	case d.Source != "" && wasThere:
		return "takes " + d.Name + " from " + d.Source
	case d.Source != "":
		return "adds the dependency " + d.Name + " from " + d.Source
	case wasThere:
		return "takes " + d.Name + " from the registry"
	}
	return "adds the dependency " + d.Name
}

// repositoryHas reports whether a dependency that is new to the file is known elsewhere in the repository.
func (f *file) repositoryHas(ecosystem Ecosystem, d Dependency) bool {
	key := d.key()
	vouches := func(v *version, counts func(Dependency) bool) bool {
		format := manifestFormatOf(v.path)
		if format == nil || format.ecosystem != ecosystem || !listsDependencies(v.path) {
			return false
		}
		_, listed := v.dependencies()
		return slices.ContainsFunc(listed, func(other Dependency) bool {
			return counts(other) && slices.Contains(other.vouchesFor(), key)
		})
	}
	always := func(Dependency) bool { return true }
	// A package that the commit creates is the project's own, and a source in a manifest is shown there.
	arrives := func(other Dependency) bool { return other.Role == Own || d.Role == Resolved }
	changed := f.commit.changedManifests()
	if slices.ContainsFunc(changed, func(c *file) bool { return vouches(c.old, always) || vouches(c.new, arrives) }) {
		return true
	}
	if d.Role == InstallScript { // to have a package is not to let it run
		return false
	}
	for _, v := range f.commit.listingsNear(path.Dir(f.path)) {
		lock := lockFormatOf(v.path)
		isLocked := lock != nil && lock.ecosystem == ecosystem && lock.holds(v, d)
		if isLocked || vouches(v, always) {
			return true
		}
	}
	return false
}

// depSearch is what one commit's search for known dependencies has found so far.
type depSearch struct {
	changed []*file
	near    map[string][]*version
}

func (c *commit) changedManifests() []*file {
	const most = 100
	if c.deps.changed == nil {
		c.deps.changed = []*file{}
		for _, f := range c.files {
			if len(c.deps.changed) < most && manifestFormatOf(f.path) != nil {
				c.deps.changed = append(c.deps.changed, f)
			}
		}
	}
	return c.deps.changed
}

// listingsNear returns the parent's manifests and lock files in a folder and those above it, and then the
// manifests up to two levels below any of them, nearest first and within a fixed bound.
func (c *commit) listingsNear(dir string) []*version {
	const mostFolders, mostManifests, deepest = 60, 40, 2
	const barren argv.Names = ".* src lib app internal pkg public static assets docs doc examples db config " +
		"locales"
	if known, isKnown := c.deps.near[dir]; isKnown {
		return known
	}
	type folder struct {
		path  string
		depth int
	}
	queue, seen := []folder{{dir, 0}}, map[string]bool{dir: true}
	for up := dir; up != "."; {
		up = path.Dir(up)
		queue, seen[up] = append(queue, folder{up, 0}), true
	}
	var near []*version
	for i := 0; i < min(len(queue), mostFolders) && len(near) < mostManifests; i++ {
		at := queue[i]
		for _, entry := range c.list(at.path) {
			file := path.Join(at.path, entry.Name)
			if entry.IsDir() {
				skipped := seen[file] || barren.Has(entry.Name) || depForeign.Has(entry.Name)
				if !skipped && at.depth < deepest {
					queue = append(queue, folder{file, at.depth + 1})
				}
				continue
			}
			isLock := at.depth == 0 && lockFormatOf(file) != nil
			if isLock || manifestFormatOf(file) != nil {
				near = append(near, c.version(file, entry.Entry))
			}
		}
	}
	if c.deps.near == nil {
		c.deps.near = map[string][]*version{}
	}
	c.deps.near[dir] = near
	return near
}

// depSource returns the form of an address that outlasts an upgrade: a host, or on a forge a repository.
// It is empty for an ecosystem's usual registry, and never holds a password.
func depSource(address string) string {
	const forges argv.Names = "github.com gitlab.com bitbucket.org codeberg.org npm.pkg.github.com " +
		"maven.pkg.github.com"
	const usual argv.Names = "registry.npmjs.org registry.npmjs.com registry.yarnpkg.com pypi.org pypi.python.org " +
		"files.pythonhosted.org rubygems.org repo.maven.apache.org repo1.maven.org plugins.gradle.org " +
		"maven.google.com packagist.org repo.packagist.org index.crates.io crates.io " +
		"github.com/rust-lang/crates.io-index api.nuget.org www.nuget.org"
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		scheme, rest = "", strings.Replace(address, ":", "/", 1) // as in git@host:owner/name
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, _, _ = strings.Cut(rest, "?")
	host, below, _ := strings.Cut(rest, "/")
	host = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:])
	host = strings.TrimPrefix(host, "codeload.")
	if name, owner, isSCP := strings.Cut(host, ":"); isSCP && forges.Has(name) {
		host, below = name, owner+"/"+below
	}
	if scheme == "file" {
		return "/" + below
	}
	source := host
	if forges.Has(host) || strings.HasPrefix(scheme, "git") || strings.Contains(below, ".git") {
		below, _, _ = strings.Cut(below, "@")
		parts := strings.SplitN(strings.ToLower(below), "/", 3)
		source = strings.TrimSuffix(path.Join(host, path.Join(parts[:min(len(parts), 2)]...)), ".git")
	}
	if usual.Has(source) {
		return ""
	}
	return source
}
