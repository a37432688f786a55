package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/audit"
	"gitvow/gitx"
)

// askAboutBranch puts what would fail an inquiry to a person, and returns the branch's tip with their answers.
func askAboutBranch(cmd *cobra.Command, q inquiry) (gitx.ObjectID, error) {
	started := time.Now()
	repo, branch, err := currentBranch()
	if err != nil {
		return "", err
	}
	if branch.Tip != q.request.Head {
		return "", usageError("--ask records its answers on the current branch, so it cannot verify another")
	}
	result, err := audit.Run(cmd.Context(), repo, q.request)
	if err != nil || len(result.Exceptions()) == 0 {
		return branch.Tip, err
	}
	shell, isAgent := agents.InShell(os.Getenv)
	if isAgent {
		waiter := ask.Waiter{Gate: q.gate, IsAgent: true, Started: started, Say: func(format string, args ...any) {
			fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: "+format+"\n", args...)
		}}
		put := func(history ask.Question) (ask.Question, error) {
			return waiter.ReachFromAgent(cmd.Context(), history, shell.Session, q.request.Policy)
		}
		err = withStepForAgent(answerHistory(cmd, repo, new(ask.Memory), branch, result.Exceptions(), put), shell)
	} else if err = personOnly(cmd, nil); err == nil {
		err = reviewBranch(cmd, repo, new(ask.Memory), branch, result.Exceptions())
	}
	if err != nil {
		return "", err
	}
	return audit.Resolve(repo, "HEAD")
}

// withStepForAgent says how to get the answers that a question from history still lacks.
func withStepForAgent(err error, shell agents.Shell) error {
	const waits = "this branch has findings that a person must answer.\n"
	still, onPhone := errors.AsType[ask.StillOnPhone](err)
	switch {
	case onPhone:
		return fmt.Errorf(waits+"They stay on the phone for %v more. To go on waiting, run the same command again",
			still.Left())
	case !errors.Is(err, ask.ErrNobody) && !errors.Is(err, ask.ErrLeft):
		return err
	case shell.QuestionTool != "" && shell.Person != agents.Absent:
		return errors.New(waits + ask.DialogStep(shell.QuestionTool) + " Then run the same command again")
	}
	return errors.New(waits + "Ask them to run the same command in a terminal of their own")
}
