package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"gitvow/gate/call"
	"gitvow/gate/powershell"
)

// savedTasks returns the tasks of a workspace folder.
func savedTasks(folder string) []gjson.Result {
	text, _ := os.ReadFile(filepath.Join(folder, ".vscode", "tasks.json")) // then no task is known
	return gjson.GetBytes(pretty.Spec(text), "tasks").Array()
}

// taskNamed finds a task by its label or by "TYPE: LABEL". One that an extension supplies is only its name.
func taskNamed(tasks []gjson.Result, name string) gjson.Result {
	for _, task := range tasks {
		if label := task.Get("label").Str; name == label || name == task.Get("type").Str+": "+label {
			return task
		}
	}
	return gjson.Result{Type: gjson.String, Str: name}
}

// asTasks makes a call of a task, and of each that it depends on.
func asTasks(event *Event, task gjson.Result, dialect call.Dialect) {
	const mostTasks = 50
	base := event.Call
	base.Dialect = dialect
	saved, tasks := savedTasks(base.Dir), []gjson.Result{task}
	var calls []call.Call
	for i := 0; i < len(tasks); i++ {
		if i == mostTasks {
			asUnseen(&event.Call, "tasks that depend on too many others")
			return
		}
		needs := textsOf(tasks[i].Get("dependsOn"))
		for _, name := range needs {
			needed := taskNamed(saved, name)
			if !slices.ContainsFunc(tasks, func(other gjson.Result) bool { return other.String() == needed.String() }) {
				tasks = append(tasks, needed)
			}
		}
		onlyGroups := len(needs) > 0 && !tasks[i].Get("type").Exists() && !taskSetting(tasks[i], "command").Exists()
		if !onlyGroups {
			calls = append(calls, taskCall(base, tasks[i]))
		}
	}
	if len(calls) == 0 { // they depend on each other
		calls = []call.Call{taskCall(base, task)}
	}
	event.Call, event.Also, event.Unmarked = calls[0], calls[1:], true
}

// taskCall returns what one task of the workspace folder c.Dir runs.
func taskCall(c call.Call, task gjson.Result) call.Call {
	home, _ := os.UserHomeDir() // the hook fails without one
	expand := strings.NewReplacer(
		"${workspaceFolder}", c.Dir, "${workspaceRoot}", c.Dir, "${cwd}", c.Dir, "${userHome}", home,
	).Replace
	kind, command := task.Get("type").Str, expand(taskSetting(task, "command").Str)
	dir := expand(cmp.Or(taskSetting(task, "options.cwd").Str, task.Get("path").Str))
	quote := bashWord
	if c.Dialect == call.PowerShell && kind != "process" {
		quote = powershell.Quote
	}
	switch kind {
	case "npm":
		command = "npm run " + quote(task.Get("script").Str)
	case "process":
		c.Dialect = call.Bash // no shell reads it, so any will do that takes a quoted program
		command = quote(command)
	}
	for _, arg := range taskSetting(task, "args").Array() {
		word := expand(cmp.Or(arg.Get("value").Str, arg.String()))
		// For a shell, VS Code quotes only what has a space and no quotes of its own.
		splits := strings.Contains(word, " ") && !strings.ContainsAny(word, `'"`)
		if splits || kind == "process" {
			word = quote(word)
		}
		command += " " + word
	}
	isPlain := slices.Contains([]string{"shell", "process", "npm", ""}, kind)
	if !isPlain || command == "" || strings.Contains(dir, "${") {
		asUnseen(&c, "the task "+cmp.Or(task.Get("label").Str, task.Str))
		return c
	}
	c.Kind, c.Tool, c.Command = call.Shell, "Bash", command
	moveTo(&c, dir)
	return c
}

// taskSetting returns one of a task's settings, as it is on this system.
func taskSetting(task gjson.Result, path string) gjson.Result {
	if own := task.Get(strings.Replace(runtime.GOOS, "darwin", "osx", 1) + "." + path); own.Exists() {
		return own
	}
	return task.Get(path)
}
