package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/findings"
	"gitvow/gitx"
)

func init() { register(sectionRecord, logCommand) }

type logFlags struct {
	auditFlags
	by            string
	answers       []string
	open          bool
	asJSON, asCSV bool
}

func logCommand() *cobra.Command {
	var flags logFlags
	cmd := &cobra.Command{
		Use:   "log [RANGE] [-- PATH...]",
		Short: "List who agreed to what",
		Long: `Lists the decisions in commit messages, from the newest commit back, wherever a
squash has moved them. After --, paths select the findings about those files.

It reports what the trailers say. 'gitvow show' and 'gitvow verify' check their seals.`,
		Example: `  gitvow log -- auth/
  gitvow log origin/main..HEAD --open
  gitvow log --since 30d --by ana --answer declined --csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			repo, err := gitx.History()
			if err != nil {
				return err
			}
			q, err := flags.logRequest(repo, args, cmd.ArgsLenAtDash())
			if err != nil {
				return err
			}
			write := render.Log
			if flags.asJSON {
				write = render.LogJSON
			} else if flags.asCSV {
				write = render.LogCSV
			}
			n, err := write(cmd.OutOrStdout(), audit.Log(cmd.Context(), repo, q))
			if err == nil && n == 0 && !flags.asJSON && !flags.asCSV {
				fmt.Fprintln(cmd.ErrOrStderr(), "No decisions found.")
			}
			return err
		},
	}
	flags.addPeriod(cmd)
	cmd.Flags().StringVar(&flags.by, "by", "", "only the answers of this `person`")
	cmd.Flags().StringSliceVar(&flags.answers, "answer", nil,
		"only these `answers`: accepted, declined, referred, open, observed")
	cmd.Flags().BoolVar(&flags.open, "open", false, "only what still waits for a decision: open and referred findings")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&flags.asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

func (f *logFlags) logRequest(repo *gitx.Repo, args []string, dash int) (q audit.LogRequest, err error) {
	q = audit.LogRequest{Revisions: args, By: f.by, Unrevisited: f.open}
	if q.Since, q.Until, err = audit.Period(repo, f.since, f.until); err != nil {
		return q, usageError(err.Error())
	}
	for _, word := range f.answers {
		choice, err := loggedChoice(word)
		if err != nil {
			return q, err
		}
		q.Choices = append(q.Choices, choice)
	}
	if f.open && q.Choices == nil {
		q.Choices = []findings.Choice{findings.Open, findings.Refer}
	}
	if dash < 0 {
		return q, nil
	}
	q.Revisions = args[:dash]
	here, err := os.Getwd()
	for _, path := range args[dash:] {
		if !filepath.IsAbs(path) {
			path = filepath.Join(gitx.Resolve(here), path)
		}
		rel, inside := repo.Rel(filepath.Clean(path))
		if !inside {
			if rel, inside = repo.Rel(gitx.Resolve(path)); !inside {
				return q, usageError(path + " is outside the repository")
			}
		}
		q.Paths = append(q.Paths, rel)
	}
	return q, err
}

// loggedChoice takes an answer as a verb or as its trailer spells it.
func loggedChoice(word string) (findings.Choice, error) {
	logged := []findings.Choice{findings.Accept, findings.Decline, findings.Refer, findings.Open, findings.Observed}
	for _, choice := range logged {
		if len(word) >= len("open") && strings.HasPrefix(string(choice), strings.ToLower(word)) {
			return choice, nil
		}
	}
	return "", usageError(fmt.Sprintf("unknown answer %q; use accepted, declined, referred, open or observed", word))
}
