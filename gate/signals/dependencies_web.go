package signals

import (
	"cmp"
	"path"
	"strings"

	"gitvow/gate/argv"
)

func readPackageJSON(m *manifest) {
	const onInstall argv.Names = "preinstall install postinstall prepare preprepare postprepare prepublish " +
		"pnpm:devPreinstall"
	root := m.tree(docFromJSON)
	m.add(Dependency{Role: Own, Name: root.text("name"), Line: 1})
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
		m.addNpmTable(root.get(section), section)
	}
	m.addNpmTable(root.get("overrides"), "overrides")
	m.addNpmTable(root.get("resolutions"), "overrides")
	m.addNpmTable(root.get("pnpm", "overrides"), "overrides")
	m.addNpmTable(root.get("workspaces", "catalog"), "catalog")
	for _, script := range root.get("scripts").entries() {
		if onInstall.Has(script.key) && script.value != "" {
			m.add(Dependency{Role: InstallScript, Name: script.key, Source: script.value, Line: script.line})
		}
	}
	m.addAllowedToRun(root.get("pnpm", "onlyBuiltDependencies"))
	m.addAllowedToRun(root.get("trustedDependencies"))
	m.addPatched(root.get("pnpm", "patchedDependencies"))
	m.addPatched(root.get("patchedDependencies"))
}

func readPnpmWorkspace(m *manifest) {
	root := m.tree(docFromYAML)
	m.addNpmTable(root.get("catalog"), "catalog")
	m.addNpmTable(root.get("catalogs"), "catalog")
	m.addNpmTable(root.get("overrides"), "overrides")
	m.addAllowedToRun(root.get("onlyBuiltDependencies"))
	m.addAllowedToRun(root.get("allowBuilds"))
	m.addPatched(root.get("patchedDependencies"))
}

// addPatched adds the packages whose code the repository alters on installation.
func (m *manifest) addPatched(patches *docNode) {
	for _, entry := range patches.entries() {
		m.add(Dependency{Name: agentUnversioned(entry.key), Role: Patched, Line: entry.line})
	}
}

// addAllowedToRun adds the packages that may run code on installation, from a list or a map of switches.
func (m *manifest) addAllowedToRun(allowed *docNode) {
	for _, entry := range allowed.entries() {
		d := Dependency{Role: InstallScript, Name: entry.value, Line: entry.line}
		if allowed.kind == docMap {
			d.Name = entry.key
		}
		if allowed.kind == docList || entry.value == "true" {
			m.add(d)
		}
	}
}

// addNpmTable adds a map of names to versions or sources. An override that only sets a version brings in nothing.
func (m *manifest) addNpmTable(table *docNode, section string) {
	for entry := range table.walk() {
		if entry.kind != docScalar || entry == table {
			continue
		}
		d := Dependency{Name: entry.key, Version: entry.value, Section: section, Line: entry.line}
		scheme, rest, _ := strings.Cut(entry.value, ":")
		switch {
		case scheme == "catalog":
			d.Version = ""
		case scheme == "patch", strings.HasPrefix(scheme, "$"): // it is declared elsewhere
			continue
		case scheme == "workspace":
			d.Role = Own
		case scheme == "file", scheme == "link", scheme == "portal":
			m.addAtPath(d, rest)
			continue
		case strings.HasPrefix(scheme, "."), strings.HasPrefix(scheme, "/"), strings.HasPrefix(scheme, "~/"):
			m.addAtPath(d, entry.value)
			continue
		default:
			d.Source = npmSource(d.Name, entry.value)
		}
		if d.Source != "" {
			d.Version = "" // the address may hold a password
		} else if argv.Names("@types/* @tsconfig/*").Has(d.Name) { // reviewed declarations and settings, with no code
			d.Role = Indirect
		}
		if d.Source != "" || section != "overrides" {
			m.add(d)
		}
	}
}

func npmSource(name, spec string) string {
	scheme, rest, hasScheme := strings.Cut(spec, ":")
	switch {
	case scheme == "npm", scheme == "jsr":
		if at := strings.LastIndexByte(rest, '@'); at > 0 {
			rest = rest[:at]
		}
		isVersion := rest == "" || strings.IndexByte("^~<>=*0123456789", rest[0]) >= 0
		if rest == name || isVersion {
			return ""
		}
		return scheme + ":" + rest
	case scheme == "github", scheme == "gitlab":
		return depSource("https://" + scheme + ".com/" + rest)
	case scheme == "bitbucket":
		return depSource("https://bitbucket.org/" + rest)
	case hasScheme && !strings.Contains(scheme, "#"):
		packagePage, _, _ := strings.Cut(rest, "/-/") // a tarball in the usual registry may be another package's
		return cmp.Or(depSource(spec), "npm:"+path.Base(packagePage))
	case strings.Contains(spec, "/"):
		return depSource("https://github.com/" + spec)
	}
	return ""
}

func readComposer(m *manifest) {
	const onInstall argv.Names = "pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd " +
		"pre-autoload-dump post-autoload-dump post-package-install"
	root := m.tree(docFromJSON)
	m.add(Dependency{Role: Own, Name: root.text("name"), Line: 1})
	for _, section := range []string{"require", "require-dev"} {
		for _, entry := range root.get(section).entries() {
			if strings.Contains(entry.key, "/") { // the others are PHP itself and its extensions
				name := strings.ToLower(entry.key)
				m.add(Dependency{Name: name, Version: entry.value, Section: section, Line: entry.line})
			}
		}
	}
	for node := range root.get("repositories").walk() {
		if node.key == "url" && node.parent.text("type") == "path" {
			m.addAtPath(Dependency{Role: Registry, Name: "index", Line: node.line}, node.value)
		} else if node.key == "url" {
			m.addRegistry(node.value, node.line)
		}
	}
	for _, script := range root.get("scripts").entries() {
		for _, command := range script.entries() {
			if onInstall.Has(script.key) && command.value != "" {
				m.add(Dependency{Role: InstallScript, Name: script.key, Source: command.value, Line: command.line})
			}
		}
	}
	m.addAllowedToRun(root.get("config", "allow-plugins"))
}
