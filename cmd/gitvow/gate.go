package main

import (
	"os"

	"gitvow/cmd/internal/agents"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gitx"
)

// newGate returns the gate of the user who runs this process, with every engine.
func newGate() *gate.Gate {
	home, _ := os.UserHomeDir() // without one there is no user's policy, and nothing is trusted
	return &gate.Gate{Home: home, Engines: engines.All(), Clients: agents.LazyFootprint(os.Getenv)}
}

// repoIfAny returns the current worktree, or nil for a command that also works outside one.
func repoIfAny() *gitx.Repo {
	repo, err := gitx.Current()
	if err != nil {
		return nil
	}
	return repo
}
