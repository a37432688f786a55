package shipped

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

func parsePackageJSON(text string) ([]dependency, error) {
	if err := json.Unmarshal([]byte(text), new(struct{})); err != nil {
		return nil, err
	}
	var found []dependency
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
		gjson.Get(text, section).ForEach(func(name, spec gjson.Result) bool {
			d := dependency{name: name.Str, version: spec.Str, section: section}
			switch scheme, _, _ := strings.Cut(spec.Str, ":"); {
			case slices.Contains([]string{"workspace", "file", "link", "portal"}, scheme) || isLocal(spec.Str):
				return true
			case scheme != "catalog" && strings.ContainsAny(spec.Str, ":/"):
				d.source = unpinned(spec.Str)
			}
			found = append(found, d)
			return true
		})
	}
	return withLines(found, text), nil
}

// tomlTree lets one query language serve TOML too.
func tomlTree(text string) (gjson.Result, error) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return gjson.Result{}, err
	}
	data, err := json.Marshal(document)
	return gjson.ParseBytes(data), err
}

// tableEntries reads the `name = "version"` and `name = {...}` entries that Cargo and Poetry share.
func tableEntries(table gjson.Result, section string) []dependency {
	var found []dependency
	for name, spec := range table.Map() {
		if spec.Get("path").Exists() || spec.Get("workspace").Bool() {
			continue
		}
		found = append(found, dependency{
			name:    cmp.Or(spec.Get("package").Str, name),
			source:  cmp.Or(spec.Get("git").Str, spec.Get("url").Str, spec.Get("registry").Str, spec.Get("source").Str, spec.Get("index").Str),
			version: cmp.Or(spec.Str, spec.Get("version").Str),
			section: section,
		})
	}
	return found
}

// members visits a table's members in a fixed order.
func members(table gjson.Result, visit func(name string, value gjson.Result)) {
	byName := table.Map()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		visit(name, byName[name])
	}
}

func parseCargo(text string) ([]dependency, error) {
	root, err := tomlTree(text)
	var found []dependency
	read := func(_ string, scope gjson.Result) {
		for _, section := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			found = append(found, tableEntries(scope.Get(section), section)...)
		}
	}
	read("", root)
	read("", root.Get("workspace"))
	members(root.Get("target"), read)
	members(root.Get("patch"), func(_ string, table gjson.Result) { found = append(found, tableEntries(table, "patch")...) })
	return withLines(found, text), err
}

func parsePyproject(text string) ([]dependency, error) {
	root, err := tomlTree(text)
	var found []dependency
	readList := func(section string, list gjson.Result) {
		for _, item := range list.Array() {
			if d, ok := parseRequirement(item.Str); ok {
				d.section = section
				found = append(found, d)
			}
		}
	}
	for _, section := range []string{"project.dependencies", "build-system.requires", "tool.uv.dev-dependencies"} {
		readList(section, root.Get(section))
	}
	for _, section := range []string{"project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"} {
		members(root.Get(section), func(group string, list gjson.Result) { readList(section+"."+group, list) })
	}
	readTable := func(section string, table gjson.Result) {
		for _, d := range tableEntries(table, section) {
			d.name = pythonName(d.name)
			if d.name != "python" {
				found = append(found, d)
			}
		}
	}
	for _, section := range []string{"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.uv.sources"} {
		readTable(section, root.Get(section))
	}
	members(root.Get("tool.poetry.group"), func(group string, table gjson.Result) {
		readTable("tool.poetry.group."+group, table.Get("dependencies"))
	})
	return withLines(found, text), err
}

// packageName finds a name where one can be declared: at the start of a line, a string or a table's last key.
var packageName = lazy(`(?:^\s*|["']|dependencies\.)(@?\w[\w./-]*)`)

// withLines gives each dependency the first line that names it below the first
// mention of dependencies, since decoders keep no positions.
func withLines(found []dependency, text string) []dependency {
	first := map[string]int{}
	begun := false
	for i, line := range strings.Split(text, "\n") {
		begun = begun || strings.Contains(line, "ependenc") || strings.Contains(line, "requires")
		if !begun {
			continue
		}
		for _, m := range packageName().FindAllStringSubmatch(line, -1) {
			if name := pythonName(m[1]); first[name] == 0 {
				first[name] = i + 1
			}
		}
	}
	for i := range found {
		found[i].line = first[pythonName(found[i].name)]
	}
	return found
}
