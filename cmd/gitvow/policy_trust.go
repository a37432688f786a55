package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

func init() { register(underPolicy, policyTrustCommand) }

func policyTrustCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let this repository's policy allow calls and run its programs",
		Long: `Until you trust it, a repository's policy can only make an agent more careful. This shows
its allows, exceptions, overrides, providers and classifier, and asks before switching them on.

Trust covers exactly those parts and the files that their commands run, in all of the
repository's worktrees. A part that changes waits for trust again, and the others stay on.

The files are those that a command names (for a folder, the files directly in it), the
file in which a runner such as make or npm finds its task, and the module of python -m.
What they load in turn is not covered. Trusted versions are remembered, so switching
branches asks nothing.`,
		Example: "  gitvow policy trust\n  gitvow policy trust --yes",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE:    func(cmd *cobra.Command, _ []string) error { return trustPolicy(cmd, yes) },
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func trustPolicy(cmd *cobra.Command, yes bool) error {
	out := cmd.OutOrStdout()
	repo, err := gitx.Current()
	if err != nil {
		return err
	}
	printMistakes(cmd.ErrOrStderr(), newGate(), repo)
	loader := newGate().Loader()
	loader.Fresh = true
	layer, found, err := loader.Layer(verdict.Repository, repo)
	switch {
	case err != nil:
		return err
	case !found:
		return errors.New("this repository has no policy to trust; 'gitvow policy init' writes one")
	case len(layer.Loosening()) == 0:
		fmt.Fprintf(out, "%s needs no trust: it only tightens, and all of it is in force.\n", fileLine(layer.Path, 0))
		return nil
	case layer.Trusted && len(loader.Trust(repo).Unpinned(layer.File)) == 0:
		fmt.Fprintf(out, "%s is already trusted.\n", fileLine(layer.Path, 0))
		return nil
	}
	trust := loader.Trust(repo)
	terms, err := trust.Terms(layer.File)
	if err != nil {
		return err
	}
	earlier, err := trust.Versions()
	if err != nil {
		return err
	}
	printTerms(out, layer.Path, terms, earlier)
	if !yes {
		if err := askToTrust(out); err != nil {
			return err
		}
	}
	// These are the terms that were shown, whatever has happened to the files since.
	if err := trust.Grant(terms, time.Now()); err != nil {
		return err
	}
	fmt.Fprintln(out, "Trusted. 'gitvow policy untrust' takes it back.")
	return nil
}

func printTerms(out io.Writer, path string, terms policy.Terms, earlier []policy.Version) {
	palette := style.For(out)
	fmt.Fprintf(out, "Trusting %s switches on:\n", palette.Strong.Render(fileLine(path, 0)))
	for _, part := range terms.Parts {
		fmt.Fprintln(out, "  "+plain.Line(part))
	}
	if len(terms.Files) > 0 {
		fmt.Fprintln(out, "\nThose commands run as you. Read their files first:")
	}
	for _, pin := range terms.Files {
		fmt.Fprintf(out, "  %s  %s\n", plain.Line(pin.Path), palette.Faint.Render("sha256 "+pin.SHA256[:12]))
	}
	if len(earlier) > 0 {
		last := earlier[len(earlier)-1]
		fmt.Fprintf(out, "\nChanged since you last trusted it, on %s:\n", last.At.Local().Format(time.DateOnly))
		for _, difference := range terms.Since(last.Terms) {
			fmt.Fprintf(out, "  %s %s\n", palette.Warn.Render(fmt.Sprintf("%-8s", difference.How)),
				plain.Line(difference.What))
		}
	}
	fmt.Fprintln(out)
}

func askToTrust(out io.Writer) error {
	if !isTerminal(os.Stdin) {
		return errors.New("nothing was trusted, since there is no terminal to ask on; to trust the above, " +
			"run 'gitvow policy trust --yes'")
	}
	fmt.Fprint(out, "Trust this policy? [y/N] ")
	if !saysYes(bufio.NewReader(os.Stdin)) {
		fmt.Fprintln(out, "Nothing was trusted.")
		return exitFailed
	}
	return nil
}
