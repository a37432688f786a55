package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// onlyTestsHooks reports whether a file lies in a folder of tests among the hooks, and no hook or setting refers to it.
// Plugins and extensions are left out, since clients load those from their folders unasked.
func (f *file) onlyTestsHooks() bool {
	const mostRead = 60
	hooks, tests := hookTestFolder(f.path)
	formerly, _ := hookTestFolder(f.old.path)
	if tests == "" || formerly != hooks || !inPlace(hooks+"/x", rules.HookSettings.Name) {
		return false
	}
	users, isWhole := f.commit.hookFiles(hooks, mostRead)
	if !isWhole {
		return false
	}
	mentions := []string{"/" + tests, `"` + tests + `"`, "'" + tests + "'", "import " + tests, "from " + tests,
		checkStem(f.path)}
	refers := func(v *version) bool { return v.content().problem != "" || plain.Mentions(v.text(), mentions...) }
	return !slices.ContainsFunc(users, refers)
}

// hookTestFolder returns the folder of hooks that a file lies in and the name of its folder of tests there, or nothing.
func hookTestFolder(file string) (hooks, tests string) {
	folders := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(folders, argv.Names("hooks .husky .githooks").Has)
	if at < 0 || at+1 == len(folders) || !argv.Names("test tests __tests__").Has(folders[at+1]) {
		return "", ""
	}
	return path.Join(folders[:at+1]...), folders[at+1]
}

// hookFiles returns the hooks in a folder and the settings beside it, as the parent has them and as the commit leaves
// them. It reports whether those are all.
func (c *commit) hookFiles(hooks string, most int) (found []*version, isWhole bool) {
	isUser := func(file string) bool {
		_, tests := hookTestFolder(file)
		return tests == "" && inPlace(file, rules.HookSettings.Name) && !isDocumentation(file)
	}
	folders := []string{path.Dir(hooks), hooks}
	for i := 0; i < len(folders); i++ {
		for _, entry := range c.list(folders[i]) {
			file := path.Join(folders[i], entry.Name)
			switch {
			case !entry.IsDir() && isUser(file):
				found = append(found, c.version(file, entry.Entry))
			case entry.IsDir() && i > 0 && isUser(file+"/x"):
				folders = append(folders, file)
			}
		}
		if len(found)+len(folders) > most {
			return nil, false
		}
	}
	for _, f := range c.files {
		if isUser(f.path) {
			found = append(found, f.new)
		}
	}
	return found, true
}
