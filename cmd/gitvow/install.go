package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/install"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gitx"
)

func init() { register(sectionSetup, installCommand) }

func installCommand() *cobra.Command {
	var (
		target            installTarget
		yes, printManaged bool
	)
	cmd := &cobra.Command{
		Use:   "install [repo]",
		Short: "Set up the agents' hooks and the git hooks",
		Long: `Set up gitvow in one repository or, with --user, in every repository that an
agent works in. It finds the agents on this machine unless --agent names them.

Everything else in your settings and git hooks stays as it is, and it asks before
it changes a tracked or shared file. Run it again after moving gitvow.

A client gets its hooks once: --user takes them out of single repositories, and
'uninstall --user' hands them back. If a step fails, the others still happen and
the exit status is 1.

It ends with some of what is covered here, from up to 3,000 folders and 80 files
of HEAD. That list limits nothing: the card looks a guard up when it is lost.`,
		Example: `  gitvow install                 this repository
  gitvow install --user          every repository
  gitvow install --agent codex   one agent`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target.user = target.user || printManaged
			repo, options, err := target.resolve(args)
			if err != nil {
				return err
			}
			if options.Program.Temporary() {
				return errors.New("this gitvow was built by 'go run', which deletes it again, " +
					"so its hooks would soon be dead.\n" +
					"Run 'go install ./cmd/...' and then 'gitvow install'")
			}
			if printManaged {
				return printManagedSettings(cmd, options)
			}
			options.Consent = consent(cmd, yes)
			var report install.Report
			if repo == nil {
				report, err = install.User(options)
			} else {
				report, err = install.Repository(repo, options)
			}
			if err = cmp.Or(err, printReport(report, cmd.OutOrStdout(), cmd.ErrOrStderr())); err == nil {
				printCovered(cmd.OutOrStdout(), cmp.Or(repo, repoIfAny()))
				fmt.Fprintf(cmd.OutOrStdout(), "\nInstalled. %s proves that the hooks block.\n",
					style.For(cmd.OutOrStdout()).Accent.Render("gitvow status"))
			}
			return err
		},
	}
	target.addFlags(cmd)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "agree to every change that needs consent")
	cmd.Flags().BoolVar(&printManaged, "print-managed", false,
		"print one agent's settings for an organisation to push, and install nothing")
	return cmd
}

func printManagedSettings(cmd *cobra.Command, options install.Options) error {
	if len(options.Agents) > 1 {
		return usageError("--print-managed prints one agent's settings at a time")
	}
	settings, path, err := install.Managed(cmp.Or(cmp.Or(options.Agents...), agents.Default.Agent), options.Program)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Merge this into %s on each machine, with gitvow in %s.\n", path,
		plain.Line(filepath.Dir(string(options.Program))))
	_, err = cmd.OutOrStdout().Write(settings)
	return err
}

// installTarget is the flags that install and uninstall share.
type installTarget struct {
	user   bool
	agents []string
}

func (t *installTarget) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.user, "user", false, "for all of your repositories")
	cmd.Flags().StringSliceVar(&t.agents, "agent", nil, "only this `agent`: "+strings.Join(agents.ClientNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent",
		cobra.FixedCompletions(agents.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
}

// resolve returns the repository to work on, or nil for the user.
func (t *installTarget) resolve(args []string) (repo *gitx.Repo, options install.Options, err error) {
	for _, name := range t.agents {
		if _, err := agents.Named(call.Agent(name)); err != nil {
			return nil, options, err
		}
		options.Agents = append(options.Agents, call.Agent(name))
	}
	if options.Home, err = os.UserHomeDir(); err != nil {
		return nil, options, err
	}
	if options.Program, err = install.Running(); err != nil {
		return nil, options, err
	}
	switch {
	case t.user && len(args) > 0:
		err = usageError("--user covers every repository, so name none")
	case !t.user:
		repo, err = namedRepo(cmp.Or(args...))
	}
	return repo, options, err
}

// namedRepo returns the repository that holds path, which is empty for this folder.
func namedRepo(path string) (*gitx.Repo, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	repo, err := gitx.Find(dir)
	if err != nil {
		return nil, fmt.Errorf("%s is %w; name one, or use --user for all of them", dir, err)
	}
	return repo, nil
}

// consent returns the way to ask the person, or nil. An agent cannot agree for them.
func consent(cmd *cobra.Command, yes bool) func(situation, question string) bool {
	canAnswer := yes || isTerminal(os.Stdin)
	if !canAnswer || signOfAgent() != "" {
		return nil
	}
	answers, palette := bufio.NewReader(os.Stdin), style.For(cmd.ErrOrStderr())
	return func(situation, question string) bool {
		if yes {
			return true
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s.\n%s [y/N] ", plain.Line(situation),
			palette.Strong.Render(plain.Line(question)))
		defer fmt.Fprintln(cmd.ErrOrStderr())
		return saysYes(answers)
	}
}

// printReport prints each check to out or, if it failed, to failures, and then returns exitFailed.
func printReport(report install.Report, out, failures io.Writer) error {
	var status error
	for _, check := range report {
		if check.State == install.Fail {
			printCheck(failures, check)
			status = exitFailed
		} else {
			printCheck(out, check)
		}
	}
	return status
}

func printCheck(out io.Writer, check install.Check) {
	palette := style.For(out)
	marks := map[install.State]string{
		install.OK:   palette.Good.Render("✓"),
		install.Warn: palette.Warn.Render("!"),
		install.Fail: palette.Bad.Render("✗"),
	}
	fmt.Fprintln(out, marks[check.State], hanging(plain.Block(check.What), 2))
	if check.Fix != "" {
		fmt.Fprintln(out, " ", palette.Accent.Render("→"), hanging(plain.Block(check.Fix), 4))
	}
}
