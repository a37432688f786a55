package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

func init() { register(sectionRecord, verifyCommand) }

func verifyCommand() *cobra.Command {
	var flags auditFlags
	var asJSON, warnOnly, askFirst bool
	var annotations string
	cmd := &cobra.Command{
		Use:   "verify [--base BRANCH]",
		Short: "Fail unless every flagged change on a branch was accepted",
		Long: `Derives each commit's findings again from its diff, under the policy at the base,
and exits 1 unless every one is settled. It needs nothing but the history.
The base is by default origin's default branch.

A finding is settled by an accept whose seal covers the change, in its own commit
or a later one; by undoing the change; or, unless it was declined, by a reviewer's
approval of that change in --approvals. For each that is not, it says what to do.

With --ask it first puts what would fail to a person, and records their answers in
an empty commit. From an agent's shell, that goes to its dialog or to the phone.

--providers runs them in a scratch checkout of each commit. .gitvow and the files that
their commands name are the base's, but whatever else they read is the commit's.

A partial clone fetches the files that it needs. One that cannot be fetched is a finding
only in a sensitive place.`,
		Example: `  gitvow verify --base origin/main
  gitvow verify origin/main..topic
  gitvow verify --base origin/main --target main --approvals approvals.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeRange(args); err != nil {
				return err
			}
			repo, err := gitx.History()
			if err != nil {
				return err
			}
			if flags.base == "" {
				flags.base = repo.RemoteDefault("origin")
			}
			if flags.base == "" {
				return usageError("name what the branch is bound for, as in --base origin/main")
			}
			q, err := flags.prepareIn(cmd, repo)
			if err != nil {
				return err
			}
			if askFirst {
				if q.request.Head, err = askAboutBranch(cmd, q); err != nil {
					return err
				}
			}
			report, err := printVerification(cmd, q, asJSON)
			if err != nil {
				return err
			}
			return conclude(cmd, q, report, annotations, warnOnly)
		},
	}
	flags.addRange(cmd)
	flags.addStandard(cmd)
	flags.addApprovals(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().BoolVar(&askFirst, "ask", false, "first put what would fail to a person")
	cmd.MarkFlagsMutuallyExclusive("ask", "json")
	cmd.Flags().BoolVar(&warnOnly, "warn-only", false, "say what is not settled, but exit 0")
	cmd.Flags().StringVar(&annotations, "annotations", "", "write GitHub's annotations to a `file`")
	return cmd
}

func printVerification(cmd *cobra.Command, q inquiry, asJSON bool) (render.Report, error) {
	out, write := cmd.OutOrStdout(), render.Verification
	if asJSON {
		write = render.JSON
	} else if err := render.Heading(out, "Verifying", q.subject); err != nil {
		return render.Report{}, err
	}
	report, err := q.run(cmd)
	if err != nil {
		return report, err
	}
	return report, write(out, report)
}

// conclude writes any annotations, and fails if there is an exception and no excuse for it.
func conclude(cmd *cobra.Command, q inquiry, report render.Report, annotations string, warnOnly bool) error {
	var excuse string
	switch {
	case q.request.Policy.Decisions.Mode == policy.Observe:
		excuse = "the policy at the base is on trial (decisions.mode: observe)"
	case warnOnly:
		excuse = "--warn-only is set"
	}
	if annotations != "" {
		if err := writeAnnotations(annotations, q.repo, report, excuse != ""); err != nil {
			return err
		}
	}
	switch {
	case len(report.Exceptions()) == 0:
		return nil
	case excuse == "":
		return exitFailed
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "gitvow: this would have failed, but "+excuse+".")
	return nil
}

func writeAnnotations(path string, repo *gitx.Repo, report render.Report, warnOnly bool) error {
	places, err := audit.Places(repo, report.Head, report.Exceptions())
	if err != nil {
		return err
	}
	var commands bytes.Buffer
	if err := render.Annotations(&commands, report, places, warnOnly); err != nil {
		return err
	}
	return os.WriteFile(path, commands.Bytes(), 0o666)
}
