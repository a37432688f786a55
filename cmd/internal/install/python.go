package install

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gitx"
)

// python reports whether a handler is the Python gitvow's: a plain shell
// command, "gitvow hook [--agent A] Event", with none of this tool's safeguards.
func (h handler) python() bool {
	words := h.words()
	at := slices.IndexFunc(words, func(word string) bool { return Program(word).name() == fullName })
	return at >= 0 && len(words) > at+2 && words[at+1] == "hook" && !namesAgent(words[at+2]) &&
		h.Args == nil && h.OnFailure == "" && !strings.HasSuffix(h.line(), marker)
}

// pythonInstall is what the Python gitvow has set up for a repository and its user.
type pythonInstall struct {
	settings []settingsFile
	// hooksPath is the scope of a core.hooksPath that names its git hooks, if one does.
	hooksPath gitx.ConfigScope
}

type settingsFile struct {
	client *client
	path   string
}

// findPython looks in the user's settings and, unless it is nil, in repo.
func findPython(repo *gitx.Repo, home string) pythonInstall {
	var found pythonInstall
	for _, c := range allClients() {
		for _, path := range c.paths(repo, home) {
			if handlers, _ := c.registeredIn(path, handler.python); len(handlers) > 0 && c.self.Setup.Shares == nil {
				found.settings = append(found.settings, settingsFile{c, path})
			}
		}
	}
	settings, _ := orOutside(repo, home).Settings(`^core\.hookspath$`) // a broken git is reported where it matters
	setting := settings["core.hookspath"]
	if strings.HasSuffix(filepath.ToSlash(filepath.Clean(setting.Value)), ".gitvow/git-hooks") {
		found.hooksPath = setting.Scope
	}
	return found
}

func orOutside(repo *gitx.Repo, home string) *gitx.Repo {
	if repo == nil {
		return gitx.Outside(home)
	}
	return repo
}

// describe says where the Python gitvow is installed, or returns "".
func (p pythonInstall) describe(shown func(string) string) string {
	var places []string
	for _, file := range p.settings {
		places = append(places, shown(file.path))
	}
	if p.hooksPath != "" {
		places = append(places, "git's "+string(p.hooksPath)+" core.hooksPath")
	}
	if len(places) == 0 {
		return ""
	}
	return "The Python gitvow is installed in " + strings.Join(places, " and ")
}

// replacePython removes the Python gitvow's hooks, with consent. Its policy stays, and is read as it is.
func (r *run) replacePython(repo *gitx.Repo) error {
	found := findPython(repo, r.Home)
	where := found.describe(r.shown)
	if where == "" {
		return nil
	}
	if err := r.ask(where, "Replace its hooks? Its policy and trailers keep working."); err != nil {
		return err
	}
	for _, file := range found.settings {
		if _, err := r.undo(edit{path: file.path, part: "python", strip: func(content []byte) ([]byte, error) {
			rest, err := file.client.without(file.path, content, handler.python)
			if len(rest) == 0 && !file.client.Flat && file.client.Script == nil {
				rest = []byte("{}\n") // the file may be tracked, or linked to
			}
			return rest, err
		}}); err != nil {
			return err
		}
		r.report.Add(OK, "", "Removed the Python gitvow's hooks from %s", r.shown(file.path))
	}
	// A local core.hooksPath may have hidden a global one.
	for scope := found.hooksPath; scope != ""; scope = findPython(repo, r.Home).hooksPath {
		if err := orOutside(repo, r.Home).UnsetConfig(scope, "core.hooksPath"); err != nil {
			return err
		}
		r.report.Add(OK, "",
			"Unset the Python gitvow's %s core.hooksPath; its .gitvow/git-hooks folder can be deleted", scope)
	}
	wasUsers := found.hooksPath == gitx.ScopeGlobal || slices.ContainsFunc(found.settings, func(f settingsFile) bool {
		return f.path == f.client.userPath(r.Home)
	})
	if repo != nil && wasUsers {
		r.report.Add(Warn, "Run 'gitvow install --user' to cover them again.",
			"The Python gitvow covered your other repositories too")
	}
	return nil
}
