package main

import "github.com/rogpeppe/go-internal/testscript"

func init() {
	// "on DAY" dates the commits that follow.
	scriptCommands["on"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv("GIT_AUTHOR_DATE", args[0]+"T12:00:00Z")
		ts.Setenv("GIT_COMMITTER_DATE", args[0]+"T12:00:00Z")
	}
	// "merge-unhooked BRANCH MESSAGE" merges as a forge's button does.
	scriptCommands["merge-unhooked"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("git", "merge", "--no-ff", "--no-commit", args[0]))
		commitUnhooked(ts, false, []string{"-m", args[1]})
	}
}
