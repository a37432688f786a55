package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit/render"
)

func init() { register(sectionRecord, reportCommand) }

// reportFormat is one way to print an audit.
type reportFormat struct {
	name, extension, usage string
	heading                string // the verb of a first line, printed before the wait
	// A format has one of these: for each repository in turn, or for all at once.
	write    func(io.Writer, render.Report) error
	writeAll func(io.Writer, []render.Report) error
	onlyOne  bool // it cannot hold several repositories
}

var reportFormats = []reportFormat{
	{name: "terminal", heading: "The record of", write: render.Terminal},
	{name: "markdown", extension: ".md", usage: "print Markdown for a pull request", write: render.Markdown},
	{name: "json", extension: ".json", usage: "print JSON", writeAll: render.JSONOfAll},
	{name: "csv", extension: ".csv", usage: "print a row for each finding", writeAll: render.CSV},
	{name: "html", extension: ".html", usage: "print one self-contained page for an auditor", writeAll: render.HTML},
	{
		name: "sarif", extension: ".sarif", usage: "print the exceptions as SARIF 2.1.0",
		write: render.SARIF, onlyOne: true,
	},
	{
		name: "decisions-summary", usage: "print the block that carries the answers through a squash merge",
		write: render.Summary, onlyOne: true,
	},
}

const formatNames = "terminal, markdown, json, csv, html or sarif"

func reportCommand() *cobra.Command {
	var flags auditFlags
	var output string
	var landed bool
	cmd := &cobra.Command{
		Use:   "report [RANGE] [REPOSITORY...]",
		Short: "Report every flagged change, who agreed to it and when it was live",
		Long: `Reports on what landed on a branch in a period, by default all of HEAD's history,
with the exceptions first. Each change is judged under the policy in force when
it landed, and stays an exception if it was undone or answered only later.

Given a base and no period, it judges a pull request as verify does, under the
policy at the base. It exits 0 whatever it finds.

Each REPOSITORY, which may be bare, is read at the same range. If a branch has the same
name, write ./NAME.

A landing that is dated before the one before it, or in the future, takes that one's date.
Pushing the merge that 'git pull' makes dates the commits pulled in by that merge.

SARIF's primaryLocationLineHash identifies the signal and not its line, so upload-sarif
warns that it differs from its own, and keeps it.`,
		Example: `  gitvow report origin/main..HEAD --markdown
  gitvow report --since 2026-01-01 --until 2026-03-31 -o q1.html
  gitvow report origin/HEAD ../api ../web --since 90d -o quarter.csv
  gitvow report --base origin/main --decisions-summary`,
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := chosenFormat(cmd, output)
			if err != nil {
				return err
			}
			subjects, err := flags.prepareReports(cmd, args, landed)
			if err != nil {
				return err
			}
			if format.onlyOne && len(subjects) > 1 {
				return usageError("--" + format.name + " is about one repository; run it for each")
			}
			if output == "" {
				return format.print(cmd, cmd.OutOrStdout(), subjects)
			}
			var content bytes.Buffer // an audit that fails must not empty an earlier report
			if err := format.print(cmd, &content, subjects); err != nil {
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
	cmd.Flags().BoolVar(&landed, "landed", false, "read a range as a branch's history, as between releases")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to a `file`, by default in the format of its extension")
	cmd.Flags().String("format", "", formatNames)
	exclusive := []string{"format"}
	for _, format := range reportFormats[1:] {
		cmd.Flags().Bool(format.name, false, format.usage)
		exclusive = append(exclusive, format.name)
	}
	cmd.MarkFlagsMutuallyExclusive(exclusive...)
	return cmd
}

func (f reportFormat) print(cmd *cobra.Command, out io.Writer, subjects []reportInquiry) error {
	var reports []render.Report
	for i, q := range subjects {
		if err := f.introduce(out, q.subject, i, len(subjects)); err != nil {
			return err
		}
		report, err := q.report(cmd)
		if err != nil {
			return q.failure(err)
		}
		reports = append(reports, report)
		if f.write != nil {
			report.Files = q.repo.Offline().Objects()
			err = f.write(out, report)
			report.Files.Close()
		}
		if err != nil {
			return err
		}
	}
	if f.writeAll == nil {
		return nil
	}
	return f.writeAll(out, reports)
}

// introduce prints what comes before one of some repositories' reports.
func (f reportFormat) introduce(out io.Writer, subject render.Subject, index, count int) error {
	switch {
	case f.write == nil:
		return nil
	case count > 1:
		if err := render.Divider(out, subject, index == 0); err != nil {
			return err
		}
	}
	if f.heading == "" {
		return nil
	}
	return render.Heading(out, f.heading, subject)
}

func chosenFormat(cmd *cobra.Command, output string) (reportFormat, error) {
	name, _ := cmd.Flags().GetString("format")
	extension := strings.ToLower(filepath.Ext(output))
	if extension == ".htm" {
		extension = ".html"
	}
	chosen := reportFormats[0]
	for _, format := range reportFormats {
		if set, _ := cmd.Flags().GetBool(format.name); set || name == format.name || "."+name == format.extension {
			return format, nil
		}
		if format.extension != "" && format.extension == extension {
			chosen = format
		}
	}
	if name != "" {
		return chosen, usageError(fmt.Sprintf("unknown format %q; use %s", name, formatNames))
	}
	if slices.Contains([]string{".pdf", ".xls", ".xlsx"}, extension) {
		return chosen, usageError("gitvow writes no " + extension + "; use .csv, or .html and print that")
	}
	return chosen, nil
}
