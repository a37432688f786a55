package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/tasks"
	"gitvow/gitx"
)

const (
	manifestName = "package.json"
	// MaxWorkspaces bounds the packages of a monorepo that are read.
	MaxWorkspaces = 2000
	// ownCommands are those of pnpm, yarn and bun that no script of the same name replaces.
	ownCommands argv.Names = "add remove rm update upgrade up publish pack link unlink exec dlx x create init audit " +
		"outdated why list ls info config cache store version"
)

// manifest is a package.json or a build script that has been read.
type manifest struct {
	text    string
	scripts tasks.Scripts
	gradle  tasks.Gradle
}

// scriptsOf reads each version of a package.json once, however many of its scripts a line runs.
func (r *reader) scriptsOf(file taskFile) tasks.Scripts {
	if r.manifests[file.path].text != file.text {
		r.manifests[file.path] = manifest{text: file.text, scripts: tasks.ScriptsOf(file.text)}
	}
	return r.manifests[file.path].scripts
}

// packageManager follows the script that npm, pnpm, yarn or bun runs.
func (r *reader) packageManager(in *invocation) {
	valued, _ := argv.GlobalOptions(in.tool)
	o := argv.Split(in.args(), valued)
	if in.tool != "npm" { // the others pass on whatever follows the script's name
		o = argv.Leading(in.args(), valued)
	}
	filters := o.Values("--workspace -F --filter")
	if in.tool == "npm" {
		filters = append(filters, o.Values("-w")...)
	}
	if o.Operand(0) == "workspace" && len(o.Operands) > 1 {
		filters, o.Operands = o.Operands[1:2], o.From(2)
	}
	name, args := scriptCalled(in.tool, o)
	if name == "" || o.Has("--help -h --version -v") {
		return
	}
	if o.Has("-r --recursive --workspaces --ws") {
		filters = append(filters, argv.Word{Text: "*"})
	}
	dir, _ := o.Value("--prefix -C --dir --cwd")
	for _, file := range r.packages(in.Abs(dir), filters) {
		r.followSteps(in, file, file.dir(), r.scriptsOf(file).Steps(name, quoted(args).Text))
	}
}

// scriptCalled returns the name of the script that a package manager's operands run, or "", and its arguments.
func scriptCalled(tool string, o argv.Options) (name string, args []argv.Word) {
	switch verb := o.Operand(0); {
	case argv.Names("run run-script").Has(verb):
		rest := argv.Leading(o.From(1), "")
		name, args = rest.Operand(0), rest.From(1)
	case argv.Names("install i ci").Has(verb):
		if len(o.Operands) == 1 && !o.Has("--ignore-scripts --dry-run") {
			name = "install"
		}
	case tool == "npm" && verb == "t":
		name = "test"
	case tool == "npm" && !argv.Names("test start stop restart").Has(verb):
	case tool == "bun" && argv.Names("test build").Has(verb):
	case !ownCommands.Has(verb):
		name, args = verb, o.From(1)
	}
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	return name, args
}

// packages returns the nearest manifest or, given filters, those below it that they select.
func (r *reader) packages(dir argv.Word, filters []argv.Word) []taskFile {
	top, found := r.nearestTaskFile(dir, manifestName)
	if !found {
		return nil
	}
	if len(filters) == 0 {
		return []taskFile{top}
	}
	return r.workspaces(top.dir(), manifestName, filters)
}

// workspaces returns the manifests, up to three folders below the top, that any of some filters selects.
func (r *reader) workspaces(top, name string, filters []argv.Word) []taskFile {
	const deepest = 3
	var selected []taskFile
	folders, count := []string{top}, 0
	for depth := 1; depth <= deepest; depth++ {
		var next []string
		for _, folder := range r.subfolders(folders) {
			file, found := r.taskFileIn(argv.Word{Text: folder}, name)
			if !found || depth == 1 { // deeper down, a package holds sources and no other packages
				next = append(next, folder)
			}
			if !found {
				continue
			}
			if count++; count > MaxWorkspaces {
				r.exceed("it picks from more than %d packages", MaxWorkspaces)
				return selected
			}
			selects := func(filter argv.Word) bool { return selectsPackage(filter.Text, top, file) }
			if slices.ContainsFunc(filters, selects) {
				selected = append(selected, file)
			}
		}
		folders = next
	}
	return selected
}

// subfolders returns the folders in some others, but for hidden ones and those that a tool fills.
func (r *reader) subfolders(dirs []string) []string {
	var folders []string
	for _, dir := range dirs {
		entries, _ := gitx.ReadDir(dir) // nor can the runner read it
		for _, entry := range entries {
			name := entry.Name()
			skipped := name[0] == '.' || paths.RemadeFolder(name) || entry.Type().IsRegular()
			if !skipped && r.spend(stepCost) {
				folders = append(folders, dir+"/"+name)
			}
		}
	}
	return folders
}

func selectsPackage(filter, top string, file taskFile) bool {
	return matchesAny(packagePattern(filter), packageNames(top, file))
}

func packagePattern(filter string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.Trim(filter, "."), "/"), "/")
}

// packageNames returns those by which a filter can select a package.
func packageNames(top string, file taskFile) []string {
	name := cmp.Or(tasks.PackageName(file.text), path.Base(file.dir()))
	return []string{name, path.Base(name), strings.TrimPrefix(file.dir(), top+"/")}
}

func matchesAny(pattern string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matched
	})
}

// runMatching follows the scripts of the nearest package whose names match a pattern.
func (r *reader) runMatching(in *invocation, pattern string) {
	file, _ := r.nearestTaskFile(in.Dir, manifestName)
	for _, name := range r.scriptsOf(file).Names {
		if matched, _ := path.Match(pattern, name); r.spend(len(name)) && matched {
			r.followSteps(in, file, file.dir(), r.scriptsOf(file).Steps(name, ""))
		}
	}
}

func (r *reader) runAll(in *invocation) {
	for _, operand := range argv.Split(in.args(), "").Operands {
		pattern, _, _ := strings.Cut(operand.Text, " ")
		r.runMatching(in, pattern)
	}
}

func (r *reader) concurrently(in *invocation) {
	for _, code := range argv.Split(in.args(), "-n --names -c --prefix-colors -p --prefix -s --success").Operands {
		if manager, pattern, _ := strings.Cut(code.Text, ":"); argv.Names("npm pnpm yarn bun").Has(manager) {
			r.runMatching(in, pattern)
		} else {
			source := taskFile{path: cmp.Or(in.frame.script, in.tool)}
			r.followSteps(in, source, in.Dir.Text, []tasks.Step{{Code: code.Text}})
		}
	}
}

// monorepo follows the scripts that turbo or lerna runs in each package.
func (r *reader) monorepo(in *invocation) {
	o := argv.Split(in.args(), "-F --filter --scope --concurrency")
	if o.Has("--dry --dry-run --help") {
		return
	}
	if o.Operand(0) == "run" {
		o.Operands = o.From(1)
	} else if in.tool == "lerna" {
		return
	}
	filters := o.Values("-F --filter --scope")
	if len(filters) == 0 {
		filters = []argv.Word{{Text: "*"}}
	}
	for _, file := range r.packages(in.Dir, filters) {
		for _, name := range o.Operands {
			if r.spend(stepCost) {
				r.followSteps(in, file, file.dir(), r.scriptsOf(file).Steps(name.Text, ""))
			}
		}
	}
}

// manifestTask follows a script of Composer or a task of Deno.
func (r *reader) manifestTask(in *invocation) {
	o := argv.Split(in.args(), "-d --working-dir --cwd")
	dir, _ := o.Value("-d --working-dir --cwd")
	switch {
	case in.tool == "deno" && o.Operand(0) == "task":
		file, _ := r.nearestTaskFile(in.Abs(dir), "deno.json", "deno.jsonc")
		r.followSteps(in, file, file.dir(), tasks.DenoTask(file.text, o.Operand(1), quoted(o.From(2)).Text))
	case in.tool == "composer" && !o.Has("--help -h -l --list"):
		if argv.Names("run run-script").Has(o.Operand(0)) {
			o.Operands = o.From(1)
		}
		file, _ := r.taskFileIn(in.Abs(dir), "composer.json")
		r.followSteps(in, file, file.dir(), tasks.ComposerScript(file.text, o.Operand(0), quoted(o.From(1)).Text))
	}
}
