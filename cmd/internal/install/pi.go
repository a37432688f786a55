package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings/disk"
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
				"it loads nothing beside " + shown(folder+index, home, repo), "Give that file another name, or a folder.",
			}
		}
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
	settings := filepath.Join(folder, "..", "settings.json")
	patterns, _ := c.setting([]string{settings}, "extensions")
	spellings := []string{"extensions/" + name, filepath.ToSlash(extension)}
	var excluded, forcedIn, forcedOut bool
	for _, pattern := range patterns.Array() {
		sign, path := pattern.Str[:min(1, len(pattern.Str))], strings.TrimLeft(pattern.Str, "!+-")
		exact := slices.Contains(spellings, strings.TrimPrefix(filepath.ToSlash(path), "./"))
		matches := func(spelling string) bool { return doublestar.MatchUnvalidated(path, spelling) }
		switch sign {
		case "!":
			excluded = excluded || matches(name) || slices.ContainsFunc(spellings, matches)
		case "+":
			forcedIn = forcedIn || exact
		case "-":
			forcedOut = forcedOut || exact
		}
	}
	leftOut := excluded && !forcedIn
	if leftOut || forcedOut {
		return problem{
			"gitvow's extension is switched off in " + shown(settings, home, repo), "Switch it on with 'pi config'.",
		}
	}
	return nil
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
