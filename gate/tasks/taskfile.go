package tasks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// YAML turns a document into JSON, or "" if it is malformed. Only the full executable links one.
type YAML func(text string) string

// TaskfileNames are the files that Task looks for, in order.
var TaskfileNames = []string{
	"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml",
}

type taskRunner struct {
	plan
	Request
	yaml      YAML
	overrides map[string]string
}

// taskfile is one file of tasks, and the folder in which they run.
type taskfile struct {
	gjson.Result
	tasks map[string]gjson.Result
	dir   string
}

// Task returns the commands of the requested tasks in a Taskfile, after those of their dependencies.
func Task(text string, request Request, yaml YAML) []Step {
	goals, overrides := request.goals()
	t := taskRunner{Request: request, yaml: yaml, overrides: overrides}
	if len(goals) == 0 {
		goals = []string{"default"}
	}
	top := t.open(text, "")
	for _, goal := range goals {
		t.run(top, goal, gjson.Result{})
	}
	return t.result()
}

func (t *taskRunner) open(text, dir string) taskfile {
	file := taskfile{Result: gjson.Parse(t.yaml(text)), tasks: map[string]gjson.Result{}, dir: dir}
	for name, task := range file.Get("tasks").ForEach {
		file.tasks[name.Str] = task
		for _, alias := range task.Get("aliases").Array() {
			file.tasks[alias.Str] = task
		}
	}
	return file
}

// run follows a task, given the variables that its caller passes.
func (t *taskRunner) run(file taskfile, name string, passed gjson.Result) {
	task, found := file.tasks[name]
	if !found {
		t.runIncluded(file, name, passed)
		return
	}
	if !t.affords(task.Raw, 0) || !t.enter(name+task.Raw+passed.Raw) {
		return
	}
	scopes := []gjson.Result{task.Get("vars"), passed, file.Get("vars")}
	for _, need := range task.Get("deps").Array() {
		t.run(file, cmp.Or(need.Str, need.Get("task").Str), need.Get("vars"))
	}
	commands := task.Array() // a task may be just a command, or a list of them
	if task.IsObject() {
		commands = slices.Concat(task.Get("cmd").Array(), task.Get("cmds").Array())
	}
	dir := path.Join(file.dir, t.template(task.Get("dir").Str, scopes, 0))
	for _, command := range commands {
		if code := cmp.Or(command.Str, command.Get("cmd").Str, command.Get("defer").Str); code != "" {
			t.steps = append(t.steps, Step{Code: t.template(code, scopes, 0), Dir: dir})
		} else {
			t.run(file, command.Get("task").Str, command.Get("vars"))
		}
	}
}

func (t *taskRunner) runIncluded(file taskfile, name string, passed gjson.Result) {
	space, rest, _ := strings.Cut(name, ":")
	if space == "" || !t.affords(file.Raw, 0) {
		return
	}
	include := file.Get("includes." + gjson.Escape(space))
	if !include.Exists() || !t.mayInclude() {
		return
	}
	place := cmp.Or(include.Str, include.Get("taskfile").Str)
	text := t.Read(place)
	for i := 0; text == "" && i < len(TaskfileNames); i++ {
		text = t.Read(path.Join(place, TaskfileNames[i]))
	}
	t.run(t.open(text, include.Get("dir").Str), cmp.Or(rest, "default"), passed)
}

// template fills in each {{.NAME}}.
func (t *taskRunner) template(text string, scopes []gjson.Result, depth int) string {
	return t.fill(text, depth, func(expression string) string {
		name, isVariable := strings.CutPrefix(expression, ".")
		if !isVariable || !isName(name) {
			return unknownValue
		}
		if value, ok := t.overrides[name]; ok {
			return value
		}
		for _, scope := range scopes {
			if !t.affords(scope.Raw, depth) {
				return unknownValue
			}
			switch value := scope.Get(name); {
			case value.IsObject():
				return "$(" + t.template(value.Get("sh").Str, scopes, depth+1) + ")"
			case value.Exists():
				return t.template(value.String(), scopes, depth+1)
			}
		}
		switch name {
		case "CLI_ARGS":
			return t.Extra
		case "ROOT_DIR":
			return t.Dir
		}
		return "${" + name + "}"
	})
}
