package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit/render"
)

func init() { register(sectionRecord, reportCommand) }

// reportFormat is one way to print an audit.
type reportFormat struct {
	name, extension, usage string
	heading                string // the verb of a first line, printed before the wait
	write                  func(io.Writer, render.Report) error
}

func (f reportFormat) print(cmd *cobra.Command, out io.Writer, q inquiry) (render.Report, error) {
	if f.heading != "" {
		if err := render.Heading(out, f.heading, q.subject); err != nil {
			return render.Report{}, err
		}
	}
	report, err := q.run(cmd)
	if err != nil {
		return report, err
	}
	return report, f.write(out, report)
}

var reportFormats = []reportFormat{
	{name: "terminal", heading: "The record of", write: render.Terminal},
	{name: "markdown", extension: ".md", usage: "print Markdown for a pull request", write: render.Markdown},
	{name: "json", extension: ".json", usage: "print JSON", write: render.JSON},
	{name: "sarif", extension: ".sarif", usage: "print the exceptions as SARIF 2.1.0", write: render.SARIF},
	{name: "html", extension: ".html", usage: "print one self-contained page for an auditor", write: render.HTML},
	{name: "decisions-summary", usage: "print the block that carries the answers through a squash merge", write: render.Summary},
}

func reportCommand() *cobra.Command {
	var flags auditFlags
	var output string
	cmd := &cobra.Command{
		Use:   "report [RANGE]",
		Short: "Report every flagged change, its answer and its seal",
		Long: `Reports on a range or a period, by default the whole history of HEAD, with the
exceptions first. It judges as verify does, but exits 0 whatever it finds.

The policy is the one at the base or, without a base, at the head.`,
		Example: `  gitvow report origin/main..HEAD --markdown
  gitvow report --since 2026-01-01 --until 2026-03-31 --html > q1.html
  gitvow report --base origin/main --decisions-summary`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := chosenFormat(cmd, output)
			if err != nil {
				return err
			}
			if err := flags.takeRange(args); err != nil {
				return err
			}
			q, err := flags.prepare(cmd)
			if err != nil {
				return err
			}
			if output == "" {
				_, err = format.print(cmd, cmd.OutOrStdout(), q)
				return err
			}
			var content bytes.Buffer // an audit that fails must not empty an earlier report
			if _, err := format.print(cmd, &content, q); err != nil {
				return err
			}
			return os.WriteFile(output, content.Bytes(), 0o666)
		},
	}
	flags.addRange(cmd)
	flags.addPeriod(cmd)
	flags.addDraft(cmd)
	flags.addStandard(cmd)
	flags.addApprovals(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to a `file`, by default in the format of its extension")
	cmd.Flags().String("format", "", "terminal, markdown, json, sarif or html")
	exclusive := []string{"format"}
	for _, format := range reportFormats[1:] {
		cmd.Flags().Bool(format.name, false, format.usage)
		exclusive = append(exclusive, format.name)
	}
	cmd.MarkFlagsMutuallyExclusive(exclusive...)
	return cmd
}

func chosenFormat(cmd *cobra.Command, output string) (reportFormat, error) {
	name, _ := cmd.Flags().GetString("format")
	chosen := reportFormats[0]
	for _, format := range reportFormats {
		if set, _ := cmd.Flags().GetBool(format.name); set || name == format.name || "."+name == format.extension {
			return format, nil
		}
		if format.extension != "" && format.extension == filepath.Ext(output) {
			chosen = format
		}
	}
	if name != "" {
		return chosen, usageError(fmt.Sprintf("unknown format %q; use terminal, markdown, json, sarif or html", name))
	}
	return chosen, nil
}
