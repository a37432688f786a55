package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gitx"
	"gitvow/gitx/patch"
	"gitvow/providers"
)

func init() { register(sectionPolicy, askCommand) }

func askCommand() *cobra.Command {
	var path string
	var asJSON bool
	var draft string
	cmd := &cobra.Command{
		Use:   "ask QUESTION [SUBJECT]",
		Short: "Try one question on the providers",
		Long: `Put one question to each provider that takes it. Nothing is recorded or cached.

  gate_bearing PATH     Does this file bear on authorization?
  route_gate ROUTE      Does this new route need a person's look?
  route_callers ROUTE   Does this removed route still have callers?
  review_change         What should a person know about the staged changes?

A provider that is new or has changed is not run. While you write one, --try runs it
as it stands, this once, and trusts nothing; that is for a person.

Exits 2 if a provider fails or the policy is broken, and 1 if no provider can be asked.`,
		Example: "  gitvow ask gate_bearing auth/roles.go\n  gitvow ask route_gate /v2/refunds --path api/pay.go\n" +
			"  gitvow ask review_change",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			question, err := providers.ParseQuestion(args[0])
			if err != nil {
				return usageError(err.Error())
			}
			if len(args) == 1 && question != providers.ReviewChange {
				return usageError(fmt.Sprintf("%s needs a subject: the path or route to ask about", question))
			}
			if draft != "" {
				if err := personOnly(cmd, nil); err != nil {
					return err
				}
			}
			panel, err := panelFor(cmd.ErrOrStderr(), question, draft)
			if err != nil {
				return err
			}
			exchanges, err := askPanel(cmd.Context(), panel, question, args[len(args)-1], path)
			if err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), exchanges)
			} else {
				printExchanges(cmd.OutOrStdout(), exchanges)
			}
			if err == nil && slices.ContainsFunc(exchanges, providers.Exchange.Failed) {
				return exitBlocked
			}
			return err
		},
	}
	cmd.Flags().StringVar(&path, "path", "", "the file that holds the route")
	cmd.Flags().StringVar(&draft, "try", "", "ask only the provider with this `name`, even if it is not trusted")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each whole request and response as JSON")
	return cmd
}

// panelFor returns the providers that may run here, and says which others take the question but lack trust.
// Given a name, it returns that provider alone, trusted or not.
func panelFor(stderr io.Writer, question providers.Question, name string) (providers.Panel, error) {
	repo, err := gitx.Current()
	if err != nil {
		return providers.Panel{}, fmt.Errorf("%w; providers are asked about a repository, so run this inside one", err)
	}
	p, err := newGate().Policy(repo)
	if err != nil {
		warn(stderr, err)
		return providers.Panel{}, exitBlocked
	}
	takes := func(provider providers.Provider) bool { return provider.Takes(question) }
	if name != "" {
		all := slices.Concat(p.Providers(), p.UntrustedProviders())
		named := slices.DeleteFunc(all, func(provider providers.Provider) bool {
			return provider.Name != name || !takes(provider)
		})
		if len(named) == 0 {
			return providers.Panel{}, fmt.Errorf("no provider called %q takes %s; 'gitvow policy status' lists them",
				name, question)
		}
		return providers.Panel{Repo: repo, Providers: named}, nil
	}
	none := fmt.Errorf(`no provider is configured for %s; list it in a provider's "questions", `+
		"or start one with 'gitvow provider new NAME'", question)
	for _, provider := range p.UntrustedProviders() {
		if takes(provider) {
			fmt.Fprintf(stderr, "gitvow: provider %s was not run: it is new or has changed, and is not trusted. "+
				"Review it with 'gitvow policy trust' or, if you are writing it, add --try %[1]s.\n",
				plain.Line(provider.Name))
			none = exitFailed
		}
	}
	if !slices.ContainsFunc(p.Providers(), takes) {
		return providers.Panel{}, none
	}
	return providers.Panel{Repo: repo, Providers: p.Providers()}, nil
}

func askPanel(
	ctx context.Context, panel providers.Panel, question providers.Question, subject, path string,
) ([]providers.Exchange, error) {
	switch question {
	case providers.ReviewChange:
		head, err := panel.Repo.CommitID("HEAD")
		if err != nil && !errors.Is(err, gitx.ErrNoCommit) {
			return nil, err
		}
		changes, err := panel.Repo.Staged(head)
		if err != nil || len(changes) == 0 {
			return nil, cmp.Or(err,
				errors.New("nothing is staged; 'git add' the changes that the providers should review"))
		}
		return panel.Review(ctx, changes, patch.Unified), nil
	case providers.GateBearing:
		subject = repoPath(panel.Repo, subject)
		path = cmp.Or(path, subject)
	}
	return panel.Ask(ctx, question, subject, repoPath(panel.Repo, path)), nil
}

// repoPath makes a typed path relative to the repository, which it may be already.
func repoPath(repo *gitx.Repo, typed string) string {
	if _, err := os.Lstat(typed); err != nil && !filepath.IsAbs(typed) {
		return typed
	}
	abs, _ := filepath.Abs(typed) // an empty result is in no repository
	if rel, ok := repo.Rel(gitx.Resolve(abs)); ok {
		return rel
	}
	return typed
}

func printExchanges(out io.Writer, exchanges []providers.Exchange) {
	palette := style.For(out)
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %s %s\n", palette.Faint.Render(fmt.Sprintf("%-9s", label)), text)
		}
	}
	for _, e := range exchanges {
		fmt.Fprintf(out, "%s %s\n", palette.Strong.Render(plain.Line(e.Provider)+":"), summarize(e))
		for _, remark := range e.Response.Remarks {
			detail("finding", withEvidence(remarkPlace(remark)+remark.Title, remark.Evidence))
		}
		detail("request", plain.Clip(plain.Line(e.Request.String()), 2000))
		detail("response", e.Output)
		for _, line := range e.Stderr {
			detail("stderr", line)
		}
		detail("time", fmt.Sprintf("%d ms", e.Milliseconds))
	}
	decision := palette.Good.Render("ALLOW")
	if slices.ContainsFunc(exchanges, providers.Exchange.Failed) {
		decision = palette.Bad.Render("CONFIRM")
	} else if slices.ContainsFunc(exchanges, providers.Exchange.Raises) {
		decision = palette.Warn.Render("CONFIRM AT COMMIT")
	}
	fmt.Fprintln(out, "decision:", decision)
}

func summarize(e providers.Exchange) string {
	switch {
	case e.Failed():
		return "error — " + e.Failure
	case e.Request.Question == providers.ReviewChange:
		return plain.Count(len(e.Response.Remarks), "finding")
	}
	return withEvidence(string(e.Response.Answer), e.Response.Evidence)
}

func withEvidence(text string, evidence []string) string {
	if len(evidence) == 0 {
		return text
	}
	return text + " — " + strings.Join(evidence, "; ")
}

func remarkPlace(remark providers.Remark) string {
	switch {
	case remark.Path == "":
		return ""
	case remark.Line == 0:
		return plain.Line(remark.Path) + ": "
	}
	return fmt.Sprintf("%s:%d: ", plain.Line(remark.Path), remark.Line)
}
