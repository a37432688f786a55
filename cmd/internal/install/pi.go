package install

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings/disk"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// piObstacle returns what keeps pi from loading an extension.
func piObstacle(c *client, repo *gitx.Repo, home, extension string) error {
	if extension != c.userPath(home) && !piTrusts(c, repo, home) {
		return problem{
			"it skips a project's extensions until you trust the project",
			"Start pi here and trust the folder, or run 'gitvow install --user --agent pi'.",
		}
	}
	folder, name := filepath.Split(extension)
	for _, index := range []string{"index.ts", "index.js"} {
		if disk.Exists(folder + index) {
			return problem{
				"it loads nothing beside " + shown(folder+index, home, repo),
				"Give that file another name, or a folder.",
			}
		}
	}
	if listed, in := c.setting([]string{folder + "package.json"}, "pi.extensions.0"); listed.Exists() {
		return problem{"it loads only what " + shown(in, home, repo) + " lists", "Move that package into a folder."}
	}
	for _, ignores := range []string{".gitignore", ".ignore", ".fdignore"} {
		content, _, _ := read(folder + ignores) // pi passes over one that it cannot read
		if ignoresName(string(content), name) {
			return problem{
				"it skips the extension, which " + shown(folder+ignores, home, repo) + " ignores",
				"Add the line '!" + name + "' to that file.",
			}
		}
	}
	settings := []string{filepath.Join(folder, "..", "settings.json")}
	if repo != nil && piTrusts(c, repo, home) {
		settings = append(settings, repo.Abs(".pi/settings.json"))
	}
	for _, path := range settings {
		if piLeavesOut(c, path, extension, home) {
			return problem{"gitvow's extension is switched off in " + shown(path, home, repo), "Remove that entry."}
		}
	}
	return nil
}

// piLeavesOut reports whether a settings file switches an extension off. Its patterns
// apply to those in the folder beside it, and to any that it lists, such as the user's.
func piLeavesOut(c *client, settings, extension, home string) bool {
	dir := filepath.Dir(settings)
	place := func(path string) string {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			return filepath.Join(home, rest)
		} else if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(dir, path)
	}
	applies := paths.Within(extension, dir)
	var excluded, forcedIn, forcedOut bool
	entries, _ := c.setting([]string{settings}, "extensions")
	for _, entry := range entries.Array() {
		path := strings.TrimLeft(entry.Str, "!+-")
		switch strings.TrimSuffix(entry.Str, path) {
		case "!":
			excluded = excluded || doublestar.MatchUnvalidated(path, filepath.Base(extension)) ||
				doublestar.PathMatchUnvalidated(place(path), extension)
		case "+":
			forcedIn = forcedIn || place(path) == extension
		case "-":
			forcedOut = forcedOut || place(path) == extension
		default:
			applies = applies || paths.Within(extension, place(path))
		}
	}
	if forcedIn {
		excluded = false
	}
	isOff := excluded || forcedOut
	return applies && isOff
}

// piTrusts goes by the decision for the nearest folder, and then by the user's default.
func piTrusts(c *client, repo *gitx.Repo, home string) bool {
	decisions, _ := c.setting([]string{filepath.Join(c.UserFolder(home), "trust.json")}, "@this")
	byFolder := decisions.Map()
	for dir, below := repo.Root, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if decision := byFolder[dir]; decision.IsBool() {
			return decision.Bool()
		}
	}
	usual, _ := c.setting([]string{filepath.Join(c.UserFolder(home), "settings.json")}, "defaultProjectTrust")
	return usual.Str == "always"
}

// ignoresName reports whether the lines of an ignore file leave out a file beside it.
func ignoresName(lines, name string) (ignored bool) {
	for line := range strings.Lines(lines) {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		if doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), name) {
			ignored = !negated
		}
	}
	return ignored
}
