package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/findings/disk"
	"gitvow/gitx"
	"gitvow/providers/starter"
)

func providerNewCommand() *cobra.Command {
	var lang string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working provider to start from",
		Long: `Write a working provider to the repository's .gitvow folder, and print the steps
that switch it on. No existing file is changed.

For routes without authorization and for new dependencies there is nothing to
write: see 'gitvow provider run'.`,
		Example: "  gitvow provider new access\n  gitvow provider new secrets --lang python",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			language, err := starter.ParseLanguage(lang)
			if err := cmp.Or(err, starter.CheckName(args[0])); err != nil {
				return usageError(err.Error())
			}
			repo, err := gitx.Current()
			if err != nil {
				return fmt.Errorf("%w; a provider lives in a repository's .gitvow folder, so run this inside one", err)
			}
			rel, entry, err := starter.Write(repo, args[0], language)
			if err == nil {
				printProviderSteps(cmd.OutOrStdout(), repo, rel, entry)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "sh", "the language: sh, python or node")
	return cmd
}

func printProviderSteps(out io.Writer, repo *gitx.Repo, rel string, entry starter.Entry) {
	palette := style.For(out)
	step := `Create .gitvow/policy.json with:`
	text := `{"providers": [` + "\n  " + strings.ReplaceAll(entry.JSON(), "\n", "\n  ") + "\n]}"
	switch {
	case disk.Exists(repo.Abs(".gitvow/policy.yaml")):
		step, text = `Add it to the "providers:" list in .gitvow/policy.yaml:`, entry.YAML()
	case disk.Exists(repo.Abs(".gitvow/policy.json")):
		step, text = `Add it to the "providers" array in .gitvow/policy.json:`, entry.JSON()
	}
	fmt.Fprintf(out, "%s %s. To switch it on:\n\n", palette.Good.Render("Wrote"), rel)
	fmt.Fprintf(out, "1. %s\n\n   %s\n\n", step, strings.ReplaceAll(text, "\n", "\n   "))
	fmt.Fprintf(out, "2. Let it run, now and after each change to it:\n\n   %s\n\n",
		palette.Accent.Render("gitvow policy trust"))
	fmt.Fprintf(out, "3. Try it on any file; it says yes to one that mentions is_admin:\n\n   %s\n",
		palette.Accent.Render("gitvow ask gate_bearing FILE"))
}
