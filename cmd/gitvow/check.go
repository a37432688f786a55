package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/install"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func init() { register(sectionPolicy, checkCommand) }

func checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [-- COMMAND...]",
		Short: "Say what the gate would do with one call, and why",
		Long: `Judge one call as if an agent made it here, and show every rule that matched.
The call is never run, and nothing is recorded or logged.

The first line starts with DENY, CONFIRM (gitvow asks now), CONFIRM AT COMMIT (it asks at
the commit) or ALLOW. "ALLOW (no opinion)" means that no rule decided, so the client's own
settings do. The exit status is 2 for DENY and CONFIRM, and otherwise 0.

What an edit does is read only at the commit. A harmless change in a sensitive place
then raises nothing, and one that removes a guard raises a finding in any file.

Trusted providers and the classifier run as they would in the hook, except with --policy.
In --json, "verdict" is deny, confirm, at-commit, observe, allow or no-opinion, and
"read_at_commit" says that a harmless change would raise nothing.`,
		Example: `  gitvow check -- git push --force
  gitvow check -- 'make test && make deploy'
  gitvow check --agent codex -- bash
  gitvow check --tool PowerShell -- 'Remove-Item -Recurse ~'
  gitvow check --path auth/authz.go
  gitvow check --mcp mcp__db__execute --input '{"sql": "DELETE FROM users"}'`,
		RunE: flags.check,
	}
	flags.declare(cmd)
	return cmd
}

// checkFlags describe one call, to "check" and to "policy test".
type checkFlags struct {
	sample    policy.Sample
	agent     string
	candidate string
	json      bool
}

func (f *checkFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.sample.Path, "path", "", "judge an edit of this `file`")
	flags.StringVar(&f.sample.Read, "read", "", "judge a read of this `file`")
	flags.StringVar(&f.sample.URL, "url", "", "judge a fetch of this `address`")
	flags.StringVar(&f.sample.MCP, "mcp", "", "judge a call of the MCP tool with this `name`")
	flags.StringVar(&f.sample.Tool, "tool", "",
		"the tool's `name`, if not the usual one: Write with --path, or WebSearch alone")
	flags.StringVar((*string)(&f.sample.Input), "input", "", "the tool's arguments, as a `JSON` object")
	flags.StringVar(&f.agent, "agent", string(agents.Default.Agent), "the `client` that makes the call")
	flags.StringVar(&f.candidate, "policy", "", "use this `file`, as if trusted, in place of the repository's policy")
	flags.BoolVar(&f.json, "json", false, "print JSON")
}

func (f *checkFlags) gate() *gate.Gate {
	g := newGate()
	g.DryRun, g.Candidate = true, f.candidate
	return g
}

func (f *checkFlags) call(words []string) (call.Call, error) {
	f.sample.Command = strings.Join(words, " ")
	if f.sample.Input != "" && !isObject(f.sample.Input) {
		return call.Call{}, usageError(`--input must be a JSON object, such as '{"sql": "SELECT 1"}'`)
	}
	c, err := f.sample.Call()
	if errors.Is(err, policy.ErrNotOneCall) {
		return c, usageError("give one call to judge: a command after --, or one of --path, --read, --url and --mcp")
	}
	if c, err = agents.AsMadeBy(call.Agent(f.agent), c); err != nil {
		return c, usageError(err.Error())
	}
	c.Time = time.Now()
	c.Dir, err = os.Getwd()
	return c, err
}

func (f *checkFlags) check(cmd *cobra.Command, words []string) error {
	c, err := f.call(words)
	if err != nil {
		return err
	}
	g := f.gate()
	setScene := scene.Of
	if f.candidate != "" { // a file that nobody has trusted starts no program
		setScene = scene.Replayed
	}
	s := setScene(c, g.Home)
	if !s.Hypothetical {
		s.CheckHooks = install.Obstacle
	}
	ruling, err := g.Rule(cmd.Context(), s)
	if err != nil {
		return err
	}
	v := ruling.Verdict
	printMistakes(cmd.ErrOrStderr(), g, s.Repo)
	p, broken := g.Policy(s.Repo)
	report := checkReport{
		Verdict: v.Outcome(), Action: v.Action, Matches: append([]verdict.Match{}, v.Matches...), Findings: []string{},
	}
	report.liftable = ruling.Liftable() && c.Kind == call.Shell
	if deciding := v.Deciding(); len(deciding) > 0 {
		report.Rule, report.Reason = deciding[0].Rule, deciding[0].Reason
	}
	for _, raised := range v.Findings {
		report.Findings = append(report.Findings, raised.Finding.Text)
	}
	if broken == nil {
		report.Untrusted = slices.ContainsFunc(p.Layers, func(layer *policy.Layer) bool { return !layer.Trusted })
		report.ReadAtCommit = v.Outcome() == verdict.AtCommit && onlyReadAtCommit(p, v)
	}
	if f.json {
		err = writeJSON(cmd.OutOrStdout(), report)
	} else {
		report.print(cmd.OutOrStdout())
	}
	blocked := v.Action >= verdict.Confirm || broken != nil
	if err == nil && blocked {
		return exitBlocked
	}
	return err
}

// onlyReadAtCommit reports whether all of a call's findings depend on what it turns out to change.
func onlyReadAtCommit(p *policy.Policy, v verdict.Verdict) bool {
	return !slices.ContainsFunc(v.Matches, func(m verdict.Match) bool {
		return m.Action == verdict.AtCommit && !gate.ReadAtCommit(p, m)
	})
}

type checkReport struct {
	Verdict   verdict.Action  `json:"verdict"`
	Action    verdict.Action  `json:"action"` // what the client is told
	Rule      string          `json:"rule,omitempty"`
	Reason    string          `json:"reason,omitempty"`
	Matches   []verdict.Match `json:"matches"`
	Findings  []string        `json:"findings"`
	Untrusted bool            `json:"untrusted,omitempty"` // parts of the repository's policy were ignored
	// ReadAtCommit says that only sensitive places matched, where a harmless change raises nothing.
	ReadAtCommit bool `json:"read_at_commit,omitempty"`

	liftable bool
}

func (r checkReport) print(out io.Writer) {
	palette := style.For(out)
	headline, reason := strings.ToUpper(r.Verdict.String()), r.Reason
	switch r.Verdict {
	case verdict.NoOpinion:
		headline, reason = "ALLOW (no opinion)", "the client's own settings decide"
	case verdict.Observe:
		headline = "ALLOW (observed)"
	case verdict.AtCommit:
		headline = "CONFIRM AT COMMIT"
	}
	fmt.Fprintln(out, actionStyle(palette, r.Verdict).Bold(true).Render(headline+":"),
		hanging(plain.Line(reason), len(headline)+2))
	if len(r.Matches) > 0 {
		fmt.Fprintln(out)
		printMatches(out, palette, r.Matches)
	}
	var remarks []string
	for _, text := range r.Findings {
		remarks = append(remarks, "The commit would get the finding: "+plain.Line(text))
	}
	if r.ReadAtCommit {
		remarks = append(remarks, "This is a sensitive place, so the change is read at the commit: a harmless one, "+
			"such as a comment, is not asked about. To be asked about every change, set signals.always_ask.")
	}
	hasAllow := slices.ContainsFunc(r.Matches, func(m verdict.Match) bool { return m.Action == verdict.Allow })
	if r.Action == verdict.NoOpinion && hasAllow {
		remarks = append(remarks,
			"The allow does not count: it must cover every command and redirection, with nothing unresolved.")
	}
	if r.liftable {
		remarks = append(remarks, "If this is a false alarm, 'gitvow allow -- COMMAND' lifts it for good.")
	}
	if r.Untrusted {
		remarks = append(remarks, "Parts of this repository's policy wait for trust; see 'gitvow policy status'.")
	}
	if len(remarks) > 0 {
		fmt.Fprintln(out, "\n"+hanging(strings.Join(remarks, "\n"), 0))
	}
}

func printMatches(out io.Writer, palette style.Palette, matches []verdict.Match) {
	const indent = "                "
	for _, m := range matches {
		origin := string(m.Layer)
		if m.File != "" {
			origin = fileLine(m.File, m.Line)
		}
		fmt.Fprintf(out, "  %s %s  %s\n",
			actionStyle(palette, m.Action).Render(fmt.Sprintf("%-13s", m.Action.Spoken())),
			palette.Strong.Render(plain.Line(m.Rule)), palette.Faint.Render(origin))
		for _, line := range [][2]string{{"matched", m.Part}, {"why", m.Reason}, {"instead", m.Instead}} {
			if line[1] != "" {
				fmt.Fprintln(out, indent+palette.Faint.Render(fmt.Sprintf("%-8s", line[0])),
					hanging(plain.Line(line[1]), len(indent)+9))
			}
		}
	}
}
