package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/commit/caller"
	"gitvow/cmd/internal/install"
	"gitvow/cmd/internal/process"
	"gitvow/cmd/internal/session"
	"gitvow/gitx"
)

func init() { register(sectionHooks, gitHookCommand) }

func gitHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "git-hook EVENT [ARG...]",
		Short: "Run as one of git's commit hooks",
		Long: `Git runs this for every commit once 'gitvow install' has set it up. EVENT is
prepare-commit-msg, commit-msg or post-commit, and the rest are git's own arguments.

It finds what the commit holds that needs an answer, gets the answers or stops
the commit, and writes them into the message as trailers.`,
		Example: `  gitvow git-hook prepare-commit-msg "$@"`,
		Args:    cobra.MinimumNArgs(1),
		RunE:    runGitHook,
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func runGitHook(cmd *cobra.Command, args []string) error {
	event := session.GitHook(args[0])
	if !slices.Contains(session.GitHooks, event) {
		return usageError(fmt.Sprintf("unknown event %q; the events are %v", event, session.GitHooks))
	}
	if event != session.PostCommit && len(args) < 2 {
		return usageError(string(event) + " needs the message file that git passes to its hook")
	}
	hook := commit.Hook{Git: caller.Find()}
	shell, byAgent := agents.InShell(os.Getenv)
	if !byAgent { // the author would not tell: a person may be rebasing a bot's commit
		shell, byAgent = agents.AsBot(gitIdentities("COMMITTER")[0])
	}
	if byAgent {
		if session.Of(newGate().Home, shell.Session).Attended().Exists() {
			shell.Person = agents.Present
		}
		hook.Agent = &shell
	}
	var err error
	if hook.Flow, err = newFlow(cmd); err != nil {
		err = hook.Failed(cmd.Context(), event, err)
	} else {
		if event == session.PrepareCommitMsg {
			for _, check := range install.Restore(hook.Repo, hook.Gate.Home) { // none of them stops the commit
				printCheck(cmd.ErrOrStderr(), check)
			}
		}
		ctx, stop := process.UntilStopped(cmd.Context())
		defer stop()
		err = hook.Run(ctx, event, args[1:])
	}
	if errors.Is(err, commit.ErrStopped) {
		return exitBlocked
	}
	return err
}

// newFlow returns the way to a commit in the current worktree, for whoever's shell this is.
func newFlow(cmd *cobra.Command) (flow commit.Flow, err error) {
	shell, _ := agents.InShell(os.Getenv)
	flow = commit.Flow{Gate: newGate(), Session: shell.Session, Out: cmd.ErrOrStderr()}
	flow.Repo, err = gitx.Current()
	return flow, err
}
