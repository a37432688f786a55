package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/card/style"
	"gitvow/cmd/internal/hook"
	"gitvow/findings/plain"
	"gitvow/gate/analyze"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/risk"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/sql"
)

func init() { register(sectionPolicy, analyzeCommand) }

func analyzeCommand() *cobra.Command {
	var asJSON bool
	var tool string
	cmd := &cobra.Command{
		Use:   "analyze shell|sql|filesystem [TEXT]",
		Short: "Say how risky a command, SQL or a path is, and why",
		Long: `Analyze classes TEXT, or standard input, as safe, read, write, destructive or
dangerous, just as a policy's "tools" entry would. The worst part decides. Text
that cannot be read is "unknown", and takes the fallback. Nothing is run.

For filesystem, TEXT is one path to a line, or a tool's arguments as JSON. The
paths count as written, unless --tool names a tool that reads.

For sql, a WHERE that is always true counts as none, and running a program is
dangerous. A statement inside another, as in a CTE or a DO block, counts as itself.
SQL that is not in the text, as with psql's \i, cannot be read.

The JSON has risk, reason, part and unparsed.`,
		Example: `  gitvow analyze shell 'find . -name "*.log" -delete'
  gitvow analyze sql --json < migration.sql
  gitvow analyze filesystem --tool read_file /etc/hosts`,
		ValidArgs: []string{"shell", "sql", "filesystem"},
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := parseAroundText(cmd, args)
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if err != nil {
				return err
			}
			found, err := assess(policy.Analyzer(args[0]), tool, args[1:])
			if err != nil {
				return err
			}
			report := analysisReport{Risk: found.Level.String(), Assessment: found}
			if found.Unparsed && found.Level < risk.Destructive {
				report.Risk = "unknown"
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), report)
			}
			report.print(cmd.OutOrStdout())
			return nil
		},
	}
	// SQL often opens with a "-- comment", which is text and no flag.
	cmd.DisableFlagParsing = true
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&tool, "tool", "write_file", "the filesystem tool's `name`")
	return cmd
}

// parseAroundText reads the flags and returns the other arguments, among them any that start with "--" and
// hold white space.
func parseAroundText(cmd *cobra.Command, args []string) ([]string, error) {
	if text := slices.IndexFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, " \t\n")
	}); text >= 0 && !slices.Contains(args, "--") {
		args = slices.Concat(args[:text], args[text+1:], []string{"--", args[text]})
	}
	if err := cmd.Flags().Parse(args); err != nil {
		return nil, usageError(err.Error() + "; put the text in quotes, or after --")
	}
	if cmd.Flags().NArg() == 0 {
		return nil, usageError("name an analyzer: shell, sql or filesystem")
	}
	return cmd.Flags().Args(), nil
}

func assess(analyzer policy.Analyzer, tool string, words []string) (risk.Assessment, error) {
	if !slices.Contains([]policy.Analyzer{policy.Shell, policy.SQL, policy.Filesystem}, analyzer) {
		return risk.Assessment{}, usageError(fmt.Sprintf("unknown analyzer %q; use shell, sql or filesystem", analyzer))
	}
	if analyzer == policy.Filesystem && len(words) > 1 {
		words = []string{strings.Join(words, "\n")}
	}
	text, err := textToAnalyze(words)
	if err != nil || analyzer == policy.SQL {
		return sql.Analyze(text), err
	}
	dir, err := os.Getwd()
	if analyzer == policy.Shell {
		line := call.Call{Dir: dir, Kind: call.Shell, Tool: "Bash", Command: text}
		return rules.Assess(scene.Of(line, newGate().Home)), err
	}
	input := call.JSON(text)
	if !isObject(input) {
		paths, _ := json.Marshal(strings.Split(text, "\n")) // strings always encode
		input = `{"paths":` + call.JSON(paths) + `}`
	}
	use := call.Call{Dir: dir, Kind: call.MCP, Tool: tool, Input: input}
	return analyze.Filesystem(scene.Of(use, newGate().Home), ""), err
}

func isObject(text call.JSON) bool {
	return gjson.Valid(string(text)) && gjson.Parse(string(text)).IsObject()
}

func textToAnalyze(words []string) (string, error) {
	if len(words) > 0 && words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	if len(words) == 0 && isTerminal(os.Stdin) {
		return "", usageError("give the text as an argument, or pipe it in")
	}
	decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, hook.MaxPayload+1))
	if len(data) > hook.MaxPayload {
		return "", fmt.Errorf("the input is larger than %d MiB; analyze it in parts", hook.MaxPayload>>20)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

type analysisReport struct {
	Risk string `json:"risk"` // hides the Assessment's own, which says nothing of what could not be read
	risk.Assessment
}

func (r analysisReport) print(out io.Writer) {
	palette := style.For(out)
	colour := palette.Warn
	switch {
	case r.Level >= risk.Destructive:
		colour = palette.Bad
	case r.Level <= risk.Read && !r.Unparsed:
		colour = palette.Good
	}
	fmt.Fprintf(out, "%s: %s\n", colour.Bold(true).Render(r.Risk), plain.Line(r.Reason))
	if r.Part != "" {
		fmt.Fprintln(out, " ", oneLine(r.Part, 200))
	}
	if r.Unparsed {
		fmt.Fprintln(out, palette.Faint.Render("Some of it cannot be read, so a policy takes its fallback."))
	}
}
