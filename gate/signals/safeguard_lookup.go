package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// A search of the whole parent commit would take seconds in a large repository. So a name is looked for
// only where its language would find it, and where projects keep their guards, within fixed bounds.
const (
	mostFoldersListed = 40
	mostFilesSearched = 40
	mostEntries       = 500 // of a folder, among which the homes of guards are sought
)

// guardHomes are words in the names of the files and folders in which projects keep their guards.
const guardHomes argv.Names = "auth authn authz authentication authorization middleware middlewares decorator " +
	"decorators permission permissions guard guards security access acl policy policies concerns base application " +
	"mixins filters util utils helper helpers common"

// definitions returns the parent's files near a changed one that hold a name.
func (f *file) definitions(name string) []*code.Source {
	if f.nearby == nil {
		f.nearby = f.findNearby()
	}
	var sources []*code.Source
	for _, v := range slices.Concat(f.imported(name), f.nearby) {
		if defines(v.text(), name) {
			sources = append(sources, v.source())
		}
	}
	return sources
}

// defines reports whether a text has a name on a line that begins like a declaration. Only such texts are parsed.
func defines(text, name string) bool {
	const declaring argv.Names = "def func function fn fun const class export public protected private pub async"
	if !strings.Contains(text, name) { // far quicker than a search that begins with a space
		return false
	}
	for from := 0; ; {
		at := strings.Index(text[from:], " "+name)
		if at < 0 {
			return false
		}
		at += from
		lead := strings.Fields(text[strings.LastIndexByte(text[:at], '\n')+1 : at])
		if len(lead) > 0 && declaring.Has(lead[0]) {
			return true
		}
		from = at + 1
	}
}

// imported returns the files from which the old version's imports may bring a name.
func (f *file) imported(name string) []*version {
	source := f.old.source()
	var found []*version
	for _, s := range source.Top {
		if !s.Imports(source.Language) || !s.Flatten().Has(argv.Names(name)) {
			continue
		}
		parts := modulePath(source, s)
		// The module's path may start from any folder above the file, and may leave out its first parts.
		for dir := path.Dir(f.old.path); len(parts) > 0; dir = path.Dir(dir) {
			for skip := range min(len(parts), 2) {
				found = append(found, f.moduleFiles(path.Join(dir, path.Join(parts[skip:]...)))...)
			}
			if dir == "." {
				break
			}
		}
	}
	return found
}

// modulePath returns the parts of the path that an import names.
func modulePath(source *code.Source, s *code.Statement) []string {
	t := s.Tokens
	if source.Language == code.JavaScript {
		t = s.Flatten()
		return strings.Split(strings.TrimPrefix(t[min(t.Index("from")+1, len(t)-1)].Value(), "./"), "/")
	}
	var parts []string
	for _, token := range t[1:] {
		if token.Text == "import" || token.Text == "{" {
			break
		}
		if token.Kind == code.Name {
			parts = append(parts, token.Text)
		}
	}
	return parts
}

// moduleFiles returns the files in the same language that a module's path, without its extension, can mean.
func (f *file) moduleFiles(module string) []*version {
	if strings.HasPrefix(module, "..") {
		return nil
	}
	var found []*version
	for _, stem := range []string{module, path.Dir(module), module + "/index", module + "/__init__", module + "/mod"} {
		base := path.Base(stem)
		for _, entry := range f.commit.list(path.Dir(stem)) {
			isStem := strings.HasPrefix(entry.Name, base) && entry.Name[len(base):] == path.Ext(entry.Name)
			if isStem && !entry.IsDir() && code.LanguageOf(entry.Name) == code.LanguageOf(f.path) {
				found = append(found, f.commit.version(path.Join(path.Dir(stem), entry.Name), entry.Entry))
			}
		}
	}
	return found
}

// findNearby returns the commit's own files, then the likely homes of guards from the file's folder upwards.
func (f *file) findNearby() []*version {
	language := code.LanguageOf(f.path)
	found := []*version{}
	add := func(v *version) {
		isOther := v.exists && v.path != f.old.path
		if len(found) < mostFilesSearched && isOther && code.LanguageOf(v.path) == language && !isTest(v.path) {
			found = append(found, v)
		}
	}
	isHome := func(name string) bool { return slices.ContainsFunc(rules.Words(name), guardHomes.Has) }
	for _, other := range f.commit.files[:min(len(f.commit.files), mostFilesSearched/2)] {
		add(other.old)
	}
	listed := 0
	var search func(dir string, inHome bool)
	search = func(dir string, inHome bool) {
		listed++
		entries := f.commit.list(dir)
		for _, entry := range entries[:min(len(entries), mostEntries)] {
			hasRoom := inHome && len(found) < mostFilesSearched/2
			switch {
			case !hasRoom && !isHome(entry.Name):
			case !entry.IsDir():
				add(f.commit.version(path.Join(dir, entry.Name), entry.Entry))
			case !inHome && listed < mostFoldersListed:
				search(path.Join(dir, entry.Name), true)
			}
		}
	}
	for dir := path.Dir(f.old.path); len(found) < mostFilesSearched; dir = path.Dir(dir) {
		search(dir, false)
		if dir == "." {
			break
		}
	}
	return found
}
