package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/audit/render"
	"gitvow/findings/trailer"
)

func init() { register(sectionCard, revisitCommand) }

func revisitCommand() *cobra.Command {
	var reply replyFlags
	var names []string
	cmd := &cobra.Command{
		Use:   "revisit COMMIT [accept|decline|refer]",
		Short: "Answer a commit's findings again, or for the first time",
		Long: `Records a new answer to a commit's findings, or to those picked with --finding, in
an empty commit on the current branch. Nothing that is staged goes into it.
Without an answer, it lists the findings.

Who answers is your git identity. A name given with --by is recorded, but makes
no one an authority.

The commit runs no hooks, and is signed if commit.gpgSign is set.`,
		Example: `  gitvow revisit 3f2a9c1
  gitvow revisit 3f2a9c1 accept --reason "checked the roles"
  gitvow revisit HEAD~2 refer --finding auth/authz.go --to @security`,
		Args:    cobra.RangeArgs(1, 2),
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 2 {
				reply.Choice, err = loggedChoice(args[1])
				if err != nil || !trailer.Answered(reply.Choice) {
					return usageError(fmt.Sprintf("unknown answer %q; use accept, decline or refer", args[1]))
				}
			}
			repo, branch, shown, err := showing(cmd, args[0])
			if err != nil {
				return err
			}
			if reply.Choice == "" {
				return render.Show(cmd.OutOrStdout(), shown)
			}
			items, err := shown.Answerable(repo, branch, names)
			if err != nil {
				return err
			}
			return answerHistory(cmd, repo, new(ask.Memory), branch, items, func(q ask.Question) (ask.Question, error) {
				q, err := q.Decide(reply.Reply, reply.by, q.Card.Unanswered()...)
				printAnswers(cmd.OutOrStdout(), q.Card.Items)
				return q, err
			})
		},
	}
	cmd.Flags().StringArrayVar(&names, "finding", nil,
		"a finding's number, text or `path`; may be repeated (default: all)")
	reply.declare(cmd)
	return cmd
}
