package protect

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/findings/disk"
	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// touch is one thing that a call does to one spelling of a path.
type touch struct {
	path      string // clean, with forward slashes; relative if its start is unknown
	glob      bool
	reads     bool // it only reads
	recursive bool // it reaches what the path holds
	part      string
}

func (j *judge) files() {
	for _, file := range j.scene.Files() {
		j.file(file)
	}
	if j.scene.Call.Kind == call.MCP {
		for _, file := range analyze.ArgumentFiles(j.scene, "") {
			file.Recursive = file.Access != shell.Reads || strings.Contains(j.scene.Call.BareTool, "search")
			j.file(file)
		}
		j.commandArgument()
	}
}

// commandArgument judges the shell line that an MCP tool may be given to run.
func (j *judge) commandArgument() {
	c := j.scene.Call
	for name, line := range gjson.Parse(string(c.Input)).ForEach {
		if line.Type == gjson.String && (name.Str == "command" || name.Str == "cmd") {
			c.Kind, c.Command = call.Shell, line.Str
			for _, rule := range broken(scene.Replayed(c, j.scene.Home), j.pinned) {
				j.broke(rule.Rule, rule.part)
			}
		}
	}
}

func (j *judge) file(file scene.File) {
	for _, t := range j.touches(file) {
		for _, t.path = range searched(t.path) {
			if t.reads {
				j.read(t)
			} else {
				j.change(t)
			}
		}
	}
}

// searched returns the plain globs for the places where a search such as
// "dir/**/name" would meet a guarded file: in dir, and in its dot folders.
func searched(path string) []string {
	dir, name, found := strings.Cut(path, "/**/")
	switch {
	case !found:
		return []string{path}
	case name == "*" || name == "?*": // picked by something other than a name
		return []string{dir + "/*"}
	}
	return []string{dir + "/" + name, dir + "/.*/" + name}
}

// touches spells a file both as written and resolved, since either a symlink or its target may be the guarded one.
func (j *judge) touches(file scene.File) []touch {
	t := touch{glob: file.Path.Glob, reads: file.Access == shell.Reads, recursive: file.Recursive || file.Access == shell.Removes, part: file.Path.Text}
	// Locking a folder such as .git cuts gitvow off from what it holds; the mode of a home or project is the user's affair.
	t.recursive = t.recursive || file.Access == shell.Chmods && strings.HasPrefix(filepath.Base(filepath.Clean(file.Path.Text)), ".")
	tool := j.scene.Call.Tool
	if file.Command != nil {
		t.part, tool = file.Command.Source, file.Command.Program()
	}
	if t.reads && !file.Redirect && slices.Contains(listers, tool) || tool == "mkdir" && !file.Redirect && filepath.Base(file.Path.Text) == ".gitvow" {
		return nil
	}
	t.recursive = t.recursive || tool == "Grep" || tool == "git"
	t.path = j.spell(file.Path)
	if resolved := j.spell(argv.Word{Text: file.Real}); file.Real != "" && resolved != t.path {
		other := t
		other.path = resolved
		return []touch{t, other}
	}
	return []touch{t}
}

// listers read names and sizes, never contents.
var listers = []string{"Glob", "LS", "ls", "find", "fd", "du", "tree", "stat", "test", "[", "[[", "realpath", "readlink", "dirname", "basename", "cd", "echo", "printf"}

// spell returns a path as the guards spell it, where a git directory is ".git" however it is named or reached.
func (j *judge) spell(word argv.Word) string {
	text := word.Text
	if word.Unknown {
		for _, gitDir := range []string{"git-dir)", "git-common-dir)", "git-dir`", "GIT_DIR}", "GIT_DIR", "--git-path "} {
			if _, rest, found := strings.Cut(text, gitDir); found {
				text = "$GIT/.git/" + strings.Replace(rest, ")", "", 1)
			}
		}
	} else if repo := j.scene.Repo; repo != nil && filepath.Base(repo.CommonDir) != ".git" && paths.Within(text, repo.CommonDir) {
		text = filepath.Join(repo.Root, ".git", text[len(repo.CommonDir):])
	}
	return filepath.ToSlash(filepath.Clean(text))
}

// read judges a read, which matters only if it reaches the phone secret.
func (j *judge) read(t touch) {
	if !t.glob && !t.recursive && !strings.EqualFold(filepath.Base(t.path), disk.PhoneName) {
		return
	}
	parts := strings.Split(t.path, "/")
	if len(parts) > 1 && relate(parts[len(parts)-2:], ".gitvow/"+disk.PhoneName, false) == names && !filepath.IsAbs(t.path) {
		j.broke(&phoneSecret, t.part)
	}
	for _, dir := range j.userDirs() {
		secret := dir + "/" + disk.PhoneName
		if found := relate(parts, secret, t.glob); found == names || (found == matches || found == holds && t.recursive) && disk.Exists(secret) {
			j.broke(&phoneSecret, t.part)
		}
	}
}

// userDirs returns ~/.gitvow as written and resolved.
func (j *judge) userDirs() [2]string {
	dir := disk.UserDir(j.scene.Home)
	if j.userDir == "" {
		j.userDir = gitx.Resolve(dir)
	}
	return [2]string{filepath.ToSlash(dir), filepath.ToSlash(j.userDir)}
}

// change judges a write, removal or change of permissions.
func (j *judge) change(t touch) {
	parts := partsOf(t.path)
	j.changeInUserDir(t, parts)
	for start, part := range parts {
		if !strings.HasPrefix(part, ".") && start < len(parts)-1 {
			continue
		}
		for _, g := range guards {
			if j.reaches(t, parts, start, g) {
				j.broke(g.rule, t.part)
			}
		}
	}
	for _, g := range machineGuards {
		if paths.Within(strings.TrimPrefix(t.path, "/private"), g.path) {
			j.broke(g.rule, t.part)
		}
	}
	if isHookFile(t.path) {
		j.broke(&gitHooks, t.part)
	}
	j.changeOfLinked(t, parts)
	j.changeOfPinned(t, parts)
}

func (j *judge) changeInUserDir(t touch, parts []string) {
	for _, dir := range j.userDirs() {
		found, depth := relate(parts, dir, t.glob), strings.Count(dir, "/")+1
		switch {
		case found == apart || found != names && !matchesAny(dir, parts[min(depth, len(parts)):]):
		case len(parts) == depth+1 && isPolicyName(parts[depth]):
			j.broke(&policy, t.part)
		case len(parts) >= depth || t.recursive && len(parts) >= depth-1:
			j.broke(&state, t.part)
		}
	}
}

func isPolicyName(name string) bool {
	return slices.Contains([]string{"policy.json", "policy.yaml", "policy.yml"}, strings.ToLower(name))
}

// reaches reports whether a change touches a guard that starts at one part of its path.
func (j *judge) reaches(t touch, parts []string, start int, g guard) bool {
	found := relate(parts[start:], g.path, t.glob)
	if found == apart || found == holds && !t.recursive {
		return false
	}
	if found == names {
		return true
	}
	base := filepath.FromSlash(strings.Join(parts[:start], "/"))
	ours := base == j.scene.Call.Dir || base == j.scene.Home || j.scene.Repo != nil && base == j.scene.Repo.Root
	switch {
	case g.rule == &gitHooks && strings.HasPrefix(g.path, ".git/") && !ours:
		return false // dropping the history of a clone or a scratch repository is everyday work
	case ours && !g.seldom && strings.HasPrefix(g.path, parts[start]+"/"):
		return true
	}
	return matchesAny(filepath.Join(base, g.path), parts[min(len(parts), start+strings.Count(g.path, "/")+1):])
}

// changeOfLinked finds settings that are changed where they really lie, as in a folder of dotfiles.
func (j *judge) changeOfLinked(t touch, parts []string) {
	name := "/" + parts[len(parts)-1]
	for _, g := range guards {
		if !strings.HasSuffix(g.path, name) {
			continue
		}
		for _, base := range []string{j.scene.Home, j.root()} {
			if filepath.ToSlash(gitx.Resolve(filepath.Join(base, g.path))) == t.path {
				j.broke(g.rule, t.part)
			}
		}
	}
}

func (j *judge) changeOfPinned(t touch, parts []string) {
	for _, file := range j.pinned {
		found := relate(parts, filepath.ToSlash(file), t.glob)
		if found >= matches || found == holds && t.recursive && len(t.path) > len(j.root()) {
			j.broke(&provider, t.part)
		}
	}
}

func (j *judge) root() string {
	if j.scene.Repo == nil {
		return j.scene.Call.Dir
	}
	return j.scene.Repo.Root
}

// matchesAny reports whether dir holds anything that the parts of a glob name.
func matchesAny(dir string, parts []string) bool {
	if len(parts) == 0 {
		return disk.Exists(dir)
	}
	found, _ := filepath.Glob(filepath.Join(dir, filepath.Join(parts...))) // a malformed pattern matches nothing
	return len(found) > 0
}
