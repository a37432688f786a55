package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/forge"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

func init() { register(sectionRecord, approvalsCommand) }

func approvalsCommand() *cobra.Command {
	var flags auditFlags
	var req forge.Request
	var kind string
	cmd := &cobra.Command{
		Use:   "approvals [RANGE]",
		Short: "Ask GitHub or GitLab who approved the pull requests behind a range",
		Long: `Prints, as JSON for --approvals of verify and report, the pull requests that brought
a range's commits and their reviews. The range is by default all of HEAD's history.

It asks through gh or glab, which must be logged in. It also fetches the commits that
were reviewed, since a squash or a rebase leaves them and their answers out of a clone.

The file holds no source and serves in any clone, which fetches those commits from its
remotes. If none has them, a squashed or rebased pull request keeps only the approvals
of its last commit, and none under decisions.independent.

For GitHub Enterprise, set GH_HOST. A rate limit or any other error prints no list.`,
		Example: `  gitvow approvals origin/main..HEAD | gitvow verify --base origin/main --approvals -
  gitvow approvals --since 2026-01-01 > approvals.json
  gitvow report --since 2026-01-01 --approvals approvals.json -o q1.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeRange(args); err != nil {
				return err
			}
			repo, err := gitx.History()
			if err != nil {
				return err
			}
			if req.Kind, err = forgeKind(repo, kind, req.Remote); err != nil {
				return err
			}
			if req.Number < 0 {
				return usageError("--pull takes a pull request's number")
			}
			if req.Queue != "" && req.Kind != forge.GitHub {
				return usageError("--queue is for GitHub's merge queues; in a merge train, use --pull")
			}
			if req.Since, _, err = audit.Period(repo, flags.since, ""); err != nil {
				return usageError(err.Error())
			}
			if req.Head, err = audit.Resolve(repo, cmp.Or(flags.head, "HEAD")); err != nil {
				return err
			}
			if flags.base != "" {
				if req.Base, err = audit.Resolve(repo, flags.base); err != nil {
					return err
				}
			}
			file, unfetched, err := forge.Ask(cmd.Context(), repo, req)
			if err != nil {
				return err
			}
			if len(unfetched) > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: %s could not be fetched, "+
					"so some approvals and answers may not count; 'git fetch %s %s' says why\n",
					plain.Count(len(unfetched), "reviewed commit"), plain.Line(req.Remote), unfetched[0])
			}
			return writeJSON(cmd.OutOrStdout(), file)
		},
	}
	cmd.Flags().StringVar(&flags.base, "base", "", "leave out what this `branch` or commit has")
	cmd.Flags().StringVar(&flags.head, "head", "", "the last `commit` to ask about (default HEAD)")
	cmd.Flags().StringVar(&flags.since, "since", "", "only what landed from this `date` on, such as 2026-01-31 or 30d")
	cmd.Flags().IntVar(&req.Number, "pull", 0, "the range is the open pull request with this `number`")
	cmd.Flags().StringVar(&req.Queue, "queue", "", "the range is a group in this `branch`'s merge queue")
	cmd.Flags().StringVar(&kind, "forge", "", "`github` or gitlab (default: as the remote's address suggests)")
	cmd.Flags().StringVar(&req.Remote, "remote", "origin", "fetch reviewed commits from the remote of this `name`")
	cmd.MarkFlagsMutuallyExclusive("pull", "queue")
	return cmd
}

// forgeKind returns the forge that was named, or else the one that the remote seems to be on.
func forgeKind(repo *gitx.Repo, named, remote string) (forge.Kind, error) {
	switch kind := forge.Kind(named); kind {
	case forge.GitHub, forge.GitLab:
		return kind, nil
	case "":
	default:
		return "", usageError(fmt.Sprintf("unknown forge %q; use github or gitlab", named))
	}
	address, err := repo.Config("remote." + remote + ".url")
	onGitLab := strings.Contains(address, "gitlab") && !strings.Contains(address, "github.com")
	if onGitLab || os.Getenv("GITLAB_CI") != "" {
		return forge.GitLab, err
	}
	return forge.GitHub, err
}
