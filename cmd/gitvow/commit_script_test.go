package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"gitvow/cmd/internal/dev/testenv"
)

// The commands of the scripts in testdata/script/commit:
//
//	project [INIT-ARG...]   enters a new repository with gitvow installed and projectFiles committed
//	edit FILE LINE          appends a line to a file, out of gitvow's sight
//	agent-edit FILE LINE    the same, after the agent's Edit call has passed the hook
//	trailers                prints HEAD's trailers as git parses them
func init() {
	scriptCommands["project"] = enterProject
	scriptCommands["edit"] = appendLine
	scriptCommands["agent-edit"] = func(ts *testscript.TestScript, neg bool, args []string) {
		testenv.SendHook(ts, neg, "PreToolUse", editCall(ts.MkAbs(args[0]), args[1]))
		appendLine(ts, neg, args)
	}
	scriptCommands["trailers"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("git", "log", "-1", "--format=%(trailers)"))
	}
}

// projectFiles are two that the default policy flags, and one that it does not.
var projectFiles = map[string]string{
	"auth/authz.go":            "package auth\n",
	".github/workflows/ci.yml": "name: ci\n",
	"README.md":                "# Project\n",
}

func enterProject(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", append([]string{"init", "-q", "--template=", "project"}, args...)...))
	ts.Check(ts.Chdir("project"))
	ts.Check(os.MkdirAll(ts.MkAbs(".git/hooks"), 0o755))
	for name, content := range projectFiles {
		appendLine(ts, false, []string{name, strings.TrimSpace(content)})
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "Start"))
	ts.Check(ts.Exec("gitvow", "install", "--agent", "claude"))
}

func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	before, _ := os.ReadFile(path) // a new file starts empty
	ts.Check(os.WriteFile(path, append(before, args[1]+"\n"...), 0o644))
}

// editCall returns the members of Claude Code's payload for an Edit.
func editCall(path, text string) string {
	return `"tool_name":"Edit","tool_use_id":"toolu_1","tool_input":{"file_path":` + testenv.Quote(path) +
		`,"old_string":"","new_string":` + testenv.Quote(text) + `}`
}
