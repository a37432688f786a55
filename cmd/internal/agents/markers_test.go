package agents_test

import (
	"testing"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/call"
	"gitvow/gate/protect"
	"gitvow/gate/scene"
	"gitvow/gitx/gittest"
)

// Package protect cannot import this one, so it has a list of its own.
func TestEveryMarkerIsProtected(t *testing.T) {
	home := gittest.Home(t)
	for _, name := range agents.ShellVariables() {
		line := "unset " + name + "; git commit -m x"
		if len(protect.Judge(scene.Of(call.Call{Kind: call.Shell, Tool: "Bash", Dir: home, Command: line}, home), nil)) == 0 {
			t.Errorf("%s passes", line)
		}
	}
}
