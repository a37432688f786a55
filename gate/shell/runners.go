package shell

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/tasks"
	"gitvow/gitx"
)

// taskFile is a runner's file, read.
type taskFile struct {
	path, text string
}

func (f taskFile) dir() string { return path.Dir(f.path) }

// runTasks follows what a task runner would run, and reports whether it found anything.
func (r *reader) runTasks(in *invocation) bool {
	if in.frame.place != Here {
		return false
	}
	before := len(r.commands)
	switch in.tool {
	case "make", "gmake":
		r.make(in)
	case "just":
		r.just(in)
	case "task", "go-task":
		r.task(in)
	case "npm", "pnpm", "yarn", "bun":
		r.packageManager(in)
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		r.runAll(in)
	case "concurrently":
		r.concurrently(in)
	case "turbo", "lerna":
		r.monorepo(in)
	case "nx":
		r.nx(in)
	case "rake", "rails":
		r.rake(in)
	case "gradle", "gradlew":
		r.gradle(in)
	case "composer", "deno":
		r.manifestTask(in)
	}
	return len(r.commands) > before
}

// readText returns a file that the line wrote, or that is no installed tool's. It may be cut short past MaxScript.
func (r *reader) readText(file argv.Word) string {
	opened := r.texts.open(file)
	text := opened.Text
	if opened.file != "" && r.spend(parseCost) {
		if _, err := gitx.Stat(opened.file); err == nil { // which costs less than resolving each name that is tried
			text, _ = r.texts.load(opened.file, isText)
		}
	}
	return text
}

// readTaskFile returns a runner's file. One larger than MaxScript is past a limit, and gives "".
func (r *reader) readTaskFile(file argv.Word) string {
	_, written := r.texts.wrote(file)
	if known := r.manifests[path.Clean(file.Text)]; known.text != "" && !written && r.spend(stepCost) {
		return known.text
	}
	text := r.readText(file)
	if len(text) > MaxScript {
		r.exceed("it runs a task from a file of more than %d MiB", MaxScript>>20)
		return ""
	}
	if !r.spend(len(text)) {
		return ""
	}
	return text
}

// taskFileIn returns the first of some files that a folder holds.
func (r *reader) taskFileIn(dir argv.Word, names ...string) (taskFile, bool) {
	for _, name := range names {
		file := under(dir, argv.Word{Text: name})
		if text := r.readTaskFile(file); text != "" && !file.Unknown {
			return taskFile{path.Clean(file.Text), text}, true
		}
	}
	return taskFile{}, false
}

// nearestTaskFile is taskFileIn for a runner that also looks in the folders above.
func (r *reader) nearestTaskFile(dir argv.Word, names ...string) (taskFile, bool) {
	for dir.Text = path.Clean(dir.Text); r.spend(pathCost(dir)); dir.Text = path.Dir(dir.Text) {
		file, found := r.taskFileIn(dir, names...)
		if found || dir.Unknown || dir.Text == r.env.Root || dir.Text == path.Dir(dir.Text) {
			return file, found
		}
	}
	return taskFile{}, false
}

func (r *reader) request(in *invocation, dir string, words []argv.Word) tasks.Request {
	inDir := func(name string) argv.Word { return under(argv.Word{Text: dir}, argv.Word{Text: name}) }
	return tasks.Request{
		Words: argv.Texts(words), Dir: dir,
		Read: func(name string) string { return r.readTaskFile(inDir(name)) },
		Exists: func(name string) bool {
			_, err := gitx.Stat(inDir(name).Text)
			return err == nil
		},
		Getenv: func(name string) (string, bool) {
			value, set := in.Getenv(name)
			return value.Text, set && !value.Unknown
		},
	}
}

// followSteps follows a task's code in a folder. A task that is already under way is not entered again.
func (r *reader) followSteps(in *invocation, file taskFile, dir string, steps []tasks.Step) {
	key := file.path + "\x00" + Join(in.Args, " ").Text
	if len(steps) == 0 || slices.Contains(in.frame.callers, key) {
		return
	}
	inner := *in
	inner.frame.script, inner.frame.indirect, inner.frame.stdin = file.path, true, unknownStream()
	inner.frame.callers = append(slices.Clip(in.frame.callers), key)
	before := r.err
	for _, step := range steps {
		if step.Unread {
			r.exceed("it runs a task with more than %d targets, or too many files or variables", tasks.MaxTargets)
		}
		inner.Dir = under(argv.Word{Text: dir}, argv.Word{Text: step.Dir, Unknown: strings.Contains(step.Dir, "$")})
		if !step.Ruby {
			r.newShell(&inner, argv.Word{Text: step.Code}, []argv.Word{{Text: "sh"}})
		} else if r.spend(len(step.Code)) {
			ruby := inner
			ruby.tool = "ruby"
			r.program(&ruby, file.path, step.Code, nil)
		}
	}
	if !errors.Is(r.err, ErrLimit) { // a task for another shell does not make the line unreadable
		r.err = before
	}
}

// withSettings returns an invocation whose environment has the operands that are NAME=VALUE, as make exports them.
func withSettings(in *invocation, operands []argv.Word) *invocation {
	set := *in
	set.Assigns = slices.Clip(in.Assigns)
	for _, operand := range operands {
		if name, value, ok := strings.Cut(operand.Text, "="); ok {
			set.Assigns = append(set.Assigns, Assign{name, operand.With(value)})
		}
	}
	return &set
}

// namesOr returns the file that an option names, or else the usual ones.
func namesOr(o argv.Options, option argv.Names, usual ...string) []string {
	if name := o.Text(option); name != "" {
		return []string{name}
	}
	return usual
}

func (r *reader) make(in *invocation) {
	o := argv.Split(in.args(), "-C --directory -f --file --makefile -I -o -W -j? -l? -O?")
	if o.Has("-n --just-print --dry-run --recon -q --question -t --touch -h --help -v --version") {
		return
	}
	dir := in.Dir
	for _, next := range o.Values("-C --directory") {
		dir = under(dir, next)
	}
	file, found := r.taskFileIn(dir, namesOr(o, "-f --file --makefile", "GNUmakefile", "makefile", "Makefile")...)
	if !found {
		return
	}
	isJobCount := func(word argv.Word) bool { return strings.Trim(word.Text, "0123456789") == "" || word.Glob }
	words := slices.DeleteFunc(slices.Clone(o.Operands), isJobCount)
	steps := tasks.Make(file.text, r.request(in, dir.Text, words))
	r.followSteps(withSettings(in, words), file, dir.Text, steps)
}

func (r *reader) just(in *invocation) {
	o := argv.Leading(in.args(), "-f --justfile -d --working-directory --shell --dotenv-path -E --color")
	if o.Has("-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt -h --help -V --version") {
		return
	}
	file, found := r.nearestTaskFile(in.Dir, namesOr(o, "-f --justfile", "justfile", "Justfile", ".justfile")...)
	if !found {
		return
	}
	dir := file.dir()
	if given, ok := o.Value("-d --working-directory"); ok {
		dir = in.Abs(given).Text
	}
	r.followSteps(in, file, dir, tasks.Just(file.text, r.request(in, file.dir(), o.Operands)))
}

func (r *reader) task(in *invocation) {
	o := argv.Split(in.args(), "-d --dir -t --taskfile -o --output -C --concurrency")
	if o.Has("-n --dry -l --list -a --list-all --summary --status -i --init -h --help --version") {
		return
	}
	dir, _ := o.Value("-d --dir")
	file, found := r.nearestTaskFile(in.Abs(dir), namesOr(o, "-t --taskfile", tasks.TaskfileNames...)...)
	if !found {
		return
	}
	if r.env.YAML == nil {
		r.needsYAML = true
		return
	}
	request := r.request(in, file.dir(), o.Operands)
	if o.Dashes >= 0 {
		request.Words, request.Extra = request.Words[:o.Dashes], quoted(o.From(o.Dashes)).Text
	}
	r.followSteps(in, file, file.dir(), tasks.Task(file.text, request, r.env.YAML))
}

// rake follows a project's own tasks, which Rails runs too.
func (r *reader) rake(in *invocation) {
	o := argv.Split(in.args(), "-f --rakefile -I -r -e --environment")
	if o.Has("-n --dry-run -T --tasks -D --describe -P --prereqs -W --where -h --help -V --version") {
		return
	}
	rakefile, found := r.nearestTaskFile(in.Dir, namesOr(o, "-f --rakefile", "Rakefile", "rakefile", "Rakefile.rb")...)
	if !found {
		return
	}
	files := []taskFile{rakefile}
	for _, pattern := range []string{"rakelib/*.rake", "lib/tasks/*.rake", "lib/tasks/*/*.rake"} {
		for _, name := range r.glob(rakefile.dir(), pattern) {
			files = append(files, taskFile{name, r.readTaskFile(argv.Word{Text: name})})
		}
	}
	request := r.request(in, rakefile.dir(), o.Operands)
	for _, file := range files {
		r.followSteps(withSettings(in, o.Operands), file, rakefile.dir(), tasks.Rake(file.text, request))
	}
	if slices.Contains(request.Words, "db:seed") {
		seeds := taskFile{path: rakefile.dir() + "/db/seeds.rb"}
		r.followSteps(withSettings(in, o.Operands), seeds, rakefile.dir(), []tasks.Step{{Code: "ruby db/seeds.rb"}})
	}
}

// gradle follows the tasks of the build script in a folder, or in the one that a task's path names.
func (r *reader) gradle(in *invocation) {
	valued, _ := argv.GlobalOptions(in.tool)
	o := argv.Split(in.args(), valued+" -p --project-dir -x --exclude-task --tests")
	if o.Has("-m --dry-run -h --help -v --version") {
		return
	}
	start, _ := o.Value("-p --project-dir")
	var projects []string
	goals := map[string][]string{} // by project
	for _, goal := range o.Operands {
		project, name := path.Split(strings.ReplaceAll(goal.Text, ":", "/"))
		if goals[project] == nil {
			projects = append(projects, project)
		}
		goals[project] = append(goals[project], name)
	}
	for _, project := range projects {
		dir := in.Abs(start)
		if strings.HasPrefix(project, "/") {
			if settings, found := r.nearestTaskFile(dir, "settings.gradle", "settings.gradle.kts"); found {
				dir = argv.Word{Text: settings.dir()}
			}
		}
		file, _ := r.taskFileIn(under(dir, argv.Word{Text: "./" + project}), "build.gradle", "build.gradle.kts")
		r.followSteps(in, file, file.dir(), r.gradleOf(file).Steps(tasks.Request{Words: goals[project]}))
	}
}

// gradleOf is scriptsOf for a build script.
func (r *reader) gradleOf(file taskFile) tasks.Gradle {
	if known := r.manifests[file.path]; known.text != file.text || known.gradle == nil {
		r.manifests[file.path] = manifest{text: file.text, gradle: tasks.GradleOf(file.text)}
	}
	return r.manifests[file.path].gradle
}

// glob returns the files that a pattern matches below a folder.
func (r *reader) glob(dir, pattern string) []string {
	if gitx.Foreign(dir) || !r.spend(parseCost) {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	for i, name := range names {
		names[i] = dir + "/" + name
	}
	return names
}
