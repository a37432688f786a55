package rules

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/findings/disk"
	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/keep"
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

// mayReach reports whether a touch can get at a guarded path to which it stands in this relation.
func (t touch) mayReach(found relation) bool {
	if found == holds {
		return t.recursive
	}
	return found != apart
}

func (p *protector) files() {
	for _, file := range p.Files() {
		p.file(file)
	}
	if p.Call.Kind == call.MCP {
		for _, file := range analyze.ArgumentFiles(p.Scene, "") {
			file.Recursive = file.Access != shell.Reads || strings.Contains(p.Call.BareTool, "search")
			p.file(file)
		}
		p.commandArgument()
	}
}

// commandArgument judges the shell line that an MCP tool may be given to run.
func (p *protector) commandArgument() {
	c := p.Call
	for name, line := range gjson.Parse(string(c.Input)).ForEach {
		if line.Type == gjson.String && argv.Names("command cmd").Has(name.Str) {
			c.Kind, c.Command = call.Shell, line.Str
			for _, m := range protect(scene.Replayed(c, p.Home), p.facts) {
				p.add(m)
			}
		}
	}
}

func (p *protector) file(file scene.File) {
	for _, t := range p.touches(file) {
		for _, t.path = range searched(t.path) {
			if t.reads {
				p.read(t)
			} else {
				p.change(t)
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
func (p *protector) touches(file scene.File) []touch {
	t := touch{glob: file.Path.Glob, reads: file.Access == shell.Reads, part: file.Path.Text}
	tool := p.Call.Tool
	if file.Command != nil {
		t.part, tool = file.Command.Source, file.Command.Program()
	}
	name := filepath.Base(filepath.Clean(file.Path.Text))
	lists := t.reads && listers.Has(tool)
	makesPolicyFolder := tool == "mkdir" && name == ".gitvow"
	harmless := lists || makesPolicyFolder
	if harmless && !file.Redirect {
		return nil
	}
	// Locking a folder such as .git cuts gitvow off from what it holds. The mode of a project is the user's affair.
	locksDotFolder := file.Access == shell.Chmods && strings.HasPrefix(name, ".")
	t.recursive = file.Recursive || file.Access == shell.Removes || locksDotFolder || tool == "Grep" || tool == "git"
	t.path = p.spell(file.Path)
	if resolved := p.spell(argv.Word{Text: file.Real}); file.Real != "" && resolved != t.path {
		other := t
		other.path = resolved
		return []touch{t, other}
	}
	return []touch{t}
}

// listers read names and sizes, never contents.
const listers argv.Names = "Glob LS ls find fd du tree stat test [ [[ realpath readlink dirname basename cd echo printf"

// spell returns a path as the guards spell it, where a git directory is ".git" however it is named or reached.
func (p *protector) spell(word argv.Word) string {
	text := word.Text
	if word.Unknown {
		endings := []string{"git-dir)", "git-common-dir)", "git-dir`", "GIT_DIR}", "GIT_DIR", "--git-path "}
		for _, gitDir := range endings {
			if _, rest, found := strings.Cut(text, gitDir); found {
				text = "$GIT/.git/" + strings.Replace(rest, ")", "", 1)
			}
		}
	} else if p.Repo != nil && filepath.Base(p.Repo.CommonDir) != ".git" && paths.Within(text, p.Repo.CommonDir) {
		text = filepath.Join(p.Repo.Root, ".git", text[len(p.Repo.CommonDir):])
	}
	return filepath.ToSlash(filepath.Clean(text))
}

// read judges a read, which matters only if it reaches the phone secret or the kept copies.
func (p *protector) read(t touch) {
	p.readOfKept(t)
	if !t.glob && !t.recursive && !strings.EqualFold(filepath.Base(t.path), disk.PhoneName) {
		return
	}
	parts := strings.Split(t.path, "/")
	lastTwo := parts[max(0, len(parts)-2):]
	if !filepath.IsAbs(t.path) && relate(lastTwo, ".gitvow/"+disk.PhoneName, false) == names {
		p.broke(&readPhoneSecret, t.part)
	}
	for _, dir := range p.userDirs() {
		secret := dir + "/" + disk.PhoneName
		found := relate(parts, secret, t.glob)
		reachesIt := t.mayReach(found) && disk.Exists(secret)
		if found == names || reachesIt {
			p.broke(&readPhoneSecret, t.part)
		}
	}
}

func (p *protector) readOfKept(t touch) {
	if !t.glob && !t.recursive && !strings.Contains(strings.ToLower(t.path), "/"+keep.Folder) {
		return
	}
	if !filepath.IsAbs(t.path) && strings.Contains(t.path, ".gitvow/"+keep.Folder) {
		p.broke(&readKept, t.part)
	}
	parts := strings.Split(t.path, "/")
	for _, dir := range p.userDirs() {
		store := dir + "/" + keep.Folder
		found := relate(parts, store, t.glob)
		// A search of the whole home is about other things, and would be refused for as long as there is a store.
		aimsAtIt := len(parts) > strings.Count(dir, "/") && t.mayReach(found) && disk.Exists(store)
		if found == names || aimsAtIt {
			p.broke(&readKept, t.part)
		}
	}
}

// userDirs returns ~/.gitvow as written and resolved.
func (p *protector) userDirs() [2]string {
	dir := disk.UserDir(p.Home)
	if p.userDir == "" {
		p.userDir = gitx.Resolve(dir)
	}
	return [2]string{filepath.ToSlash(dir), filepath.ToSlash(p.userDir)}
}

// change judges a write, removal or change of permissions.
func (p *protector) change(t touch) {
	parts := partsOf(t.path)
	p.changeInUserDir(t, parts)
	for start, part := range parts {
		if !strings.HasPrefix(part, ".") && start < len(parts)-1 {
			continue
		}
		for _, g := range p.guards() {
			if p.reaches(t, parts, start, g) {
				p.broke(g.rule, t.part)
			}
		}
	}
	p.changeOfFixed(t)
	if isHookFile(t.path) {
		p.broke(&changeGitHooks, t.part)
	}
	p.changeOfLinked(t, parts)
	p.changeOfPinned(t, parts)
}

func (p *protector) changeInUserDir(t touch, parts []string) {
	for _, dir := range p.userDirs() {
		found, depth := relate(parts, dir, t.glob), strings.Count(dir, "/")+1
		switch {
		case found == apart:
		case found != names && !matchesAny(dir, parts[min(depth, len(parts)):]):
		case len(parts) == depth+1 && isPolicyName(parts[depth]):
			p.broke(&changePolicy, t.part)
		case len(parts) >= depth, t.recursive && len(parts) == depth-1:
			p.broke(&changeState, t.part)
		}
	}
}

func isPolicyName(name string) bool {
	return slices.Contains([]string{"policy.json", "policy.yaml", "policy.yml"}, strings.ToLower(name))
}

// reaches reports whether a change touches a guard that starts at one part of its path.
func (p *protector) reaches(t touch, parts []string, start int, g guard) bool {
	found := relate(parts[start:], g.path, t.glob)
	if !t.mayReach(found) {
		return false
	}
	if found == names {
		return true
	}
	base := filepath.FromSlash(strings.Join(parts[:start], "/"))
	ours := paths.Same(base, p.Call.Dir) || paths.Same(base, p.Home) || paths.Same(base, p.root())
	switch {
	case g.rule == &changeGitHooks && strings.HasPrefix(g.path, ".git/") && !ours:
		return false // dropping the history of a clone or a scratch repository is everyday work
	case ours && !g.seldom && strings.HasPrefix(g.path, parts[start]+"/"):
		return true
	}
	return matchesAny(filepath.Join(base, g.path), parts[min(len(parts), start+strings.Count(g.path, "/")+1):])
}

// changeOfLinked finds settings that are changed where they really lie, as in a folder of dotfiles.
func (p *protector) changeOfLinked(t touch, parts []string) {
	name := "/" + parts[len(parts)-1]
	for _, g := range p.guards() {
		if !strings.HasSuffix(g.path, name) {
			continue
		}
		for _, base := range []string{p.Home, p.root()} {
			if filepath.ToSlash(gitx.Resolve(filepath.Join(base, g.path))) == t.path {
				p.broke(g.rule, t.part)
			}
		}
	}
}

// changeOfFixed finds the settings of the machine, those that a client's variable has moved, and transcripts.
func (p *protector) changeOfFixed(t touch) {
	// The agent's shell has the client's variables, as the hook has.
	expanded := os.Expand(t.path, func(name string) string {
		return cmp.Or(filepath.ToSlash(os.Getenv(name)), "$"+name)
	})
	for _, g := range p.fixedGuards() {
		if t.changes(t.path, g.path) || t.changes(expanded, g.path) {
			p.broke(g.rule, t.part)
		}
	}
	for _, transcript := range p.clients().Transcripts {
		if endsIn(expanded, transcript, t.glob) {
			p.broke(&changeTranscript, t.part)
		}
	}
}

// endsIn reports whether the last parts of a path, which may be a glob itself, match those of a glob.
func endsIn(file, ending string, glob bool) bool {
	for ending != "" {
		var part, wanted string
		file, part = path.Split(strings.TrimSuffix(file, "/"))
		ending, wanted = path.Split(strings.TrimSuffix(ending, "/"))
		mayNameIt := glob && globMatches(part, wanted)
		if !mayNameIt && !strings.EqualFold(part, wanted) && !globMatches(wanted, part) {
			return false
		}
	}
	return true
}

// changes reports whether one spelling of a change touches the setting at an absolute path.
func (t touch) changes(spelling, setting string) bool {
	parts := strings.Split(strings.TrimPrefix(spelling, "/private"), "/") // macOS keeps /etc and /tmp there
	setting = strings.TrimPrefix(setting, "/private")
	found, folder := relate(parts, setting, t.glob), path.Dir(setting)
	if found == names {
		return true
	}
	// A glob or a removal counts only within the client's own folder. Those above it have their own rules.
	if t.mayReach(found) && folder != "/etc" && relate(parts, folder, false) == names {
		return disk.Exists(setting)
	}
	sameName := parts[len(parts)-1] == path.Base(setting)
	return sameName && filepath.ToSlash(gitx.Resolve(setting)) == spelling
}

func (p *protector) changeOfPinned(t touch, parts []string) {
	for _, file := range p.facts.Pinned {
		found := relate(parts, filepath.ToSlash(file), t.glob)
		wholeProject := found == holds && len(t.path) <= len(p.root())
		if t.mayReach(found) && !wholeProject {
			p.broke(&changeProvider, t.part)
		}
	}
}

func (p *protector) root() string {
	if p.Repo == nil {
		return p.Call.Dir
	}
	return p.Repo.Root
}

// matchesAny reports whether dir holds anything that the parts of a glob name.
func matchesAny(dir string, parts []string) bool {
	if len(parts) == 0 {
		return disk.Exists(dir)
	}
	found, _ := gitx.Glob(filepath.Join(dir, filepath.Join(parts...))) // a malformed pattern matches nothing
	return len(found) > 0
}
