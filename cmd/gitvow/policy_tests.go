package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/lists"
	"gitvow/findings/plain"
	"gitvow/gate/inspect"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
)

// This is "policy test". Go would take policy_test.go for a test.

func init() { register(underPolicy, policyTestCommand) }

func policyTestCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "test [-- COMMAND...]",
		Short: "Run a policy's tests, or judge one call",
		Long: `Check each policy file and run the calls in its "tests". A file is tested alone over the
built-in rules, as if trusted, and no provider or classifier runs, so CI gets the same
results as you. The exit status is 1 if a test fails, a file is invalid or
misnamed, or "disable" misspells a rule.

Given a call, this is 'gitvow check'.`,
		Example: `  gitvow policy test
  gitvow policy test --policy draft.yaml
  gitvow policy test -- terraform apply`,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) > 0 || flags.sample != (policy.Sample{}) {
				return flags.check(cmd, words)
			}
			return flags.runTests(cmd)
		},
	}
	flags.declare(cmd)
	return cmd
}

// testedFile is a valid policy file and the results of its tests.
type testedFile struct {
	File  string           `json:"file"`
	Tests []inspect.Result `json:"tests"`
}

func (f *checkFlags) runTests(cmd *cobra.Command) error {
	g, repo := f.gate(), repoIfAny()
	p, err := g.Policy(repo)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if repo != nil {
		dir = repo.Root
	}
	files, failed := []testedFile{}, printMistakes(cmd.ErrOrStderr(), g, repo)
	for _, layer := range p.Layers {
		results, err := inspect.Test(cmd.Context(), g, *layer, dir)
		if err != nil {
			return err
		}
		files = append(files, testedFile{layer.Path, append([]inspect.Result{}, results...)})
		failed = failed || slices.ContainsFunc(results, func(r inspect.Result) bool { return !r.Passed })
	}
	if f.json {
		err = writeJSON(cmd.OutOrStdout(), files)
	} else {
		printTestedFiles(cmd.OutOrStdout(), files)
	}
	if err == nil && failed {
		return exitFailed
	}
	return err
}

func printTestedFiles(out io.Writer, files []testedFile) {
	palette := style.For(out)
	if len(files) == 0 {
		fmt.Fprintln(out, "There is no policy file, so only the built-in rules apply. 'gitvow policy init' writes one.")
	}
	for _, file := range files {
		failures := lists.Where(file.Tests, func(r inspect.Result) bool { return !r.Passed })
		for _, r := range failures {
			fmt.Fprintf(out, "%s %s: %s\n  want %s, got %s\n", palette.Bad.Render("FAIL"), fileLine(r.File, r.Line), plain.Line(r.Name), r.Want, r.Got)
			printMatches(out, palette, r.Matches)
			if r.Got == verdict.NoOpinion && len(r.Matches) == 0 {
				fmt.Fprintln(out, "  No rule matched.")
			}
			fmt.Fprintln(out)
		}
		switch name, count := fileLine(file.File, 0), plain.Count(len(file.Tests), "test"); {
		case len(failures) > 0:
			fmt.Fprintf(out, "%s %s: %d of %s failed\n", palette.Bad.Render("FAIL"), name, len(failures), count)
		case len(file.Tests) == 0:
			fmt.Fprintf(out, "%s   %s is valid, and has no tests\n", palette.Good.Render("ok"), name)
		default:
			fmt.Fprintf(out, "%s   %s: %s passed\n", palette.Good.Render("ok"), name, count)
		}
	}
}
