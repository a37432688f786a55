package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// spelling is one way to write what a rule is about. The first that fits a command decides.
type spelling struct {
	rule   *Rule // nil for an exception to the rows below it
	tools  argv.Names
	verbs  verbs
	with   argv.Names // one of these options must be given
	unless argv.Names // none of these may be
}

// verbs are the operands with which a command line begins, a set of choices for each.
type verbs []argv.Names

// further, among verbs, passes over the names of groups and resources, as in gcloud sql instances delete.
const further argv.Names = "…"

// These words end the search for a verb: what follows them is a name.
const (
	readingVerbs argv.Names = "get list ls describe show view help status info inspect read cat tail log wait get-* list-* describe-* show-*"
	// otherVerbs are also the names of groups, as in gcloud run, so they do not end a search further on.
	otherVerbs argv.Names = "run exec test logs search plan preview diff validate lint template explain config install add"
)

// caseBlind programs, which are those of Windows, take their arguments in any case.
const caseBlind argv.Names = "sc net reg schtasks vssadmin wbadmin bcdedit netsh cmdkey"

// spelled applies the tables of spellings to the command being judged.
func (j *judge) spelled(tool string, args []argv.Word) {
	if tool == "cargo" && len(args) > 0 && strings.HasPrefix(args[0].Text, "+") { // a toolchain
		args = args[1:]
	}
	rows := j.spellingsOf(tool)
	if len(rows) == 0 {
		return
	}
	if caseBlind.Has(tool) {
		args = slices.Clone(args)
		for i, arg := range args { // Git Bash passes "//s" on as "/s"
			args[i].Text = strings.Replace(strings.ToLower(arg.Text), "//", "/", 1)
		}
	}
	valued, hasSubcommands := argv.GlobalOptions(tool)
	o := argv.Split(args, valued)
	if rehearses(o) || asksHelp(tool, args, hasSubcommands) || targetsEmulator(o) {
		return
	}
	for _, row := range rows {
		hasOption := row.with == "" || o.Has(row.with)
		if hasOption && !enabled(o, row.unless) && row.verbs.begin(o) {
			j.spelledAs(row.rule, tool, args, o)
			return
		}
	}
}

// spelledAs records the rule of a spelling, unless what the command is aimed at is not meant to last.
func (j *judge) spelledAs(rule *Rule, tool string, args []argv.Word, o argv.Options) {
	switch {
	case rule == nil:
	case rule == &wipeDatabase && j.resetsThrowaway(tool, args):
	case rule == &pruneContainers && len(o.Operands) > 1 && j.startedByLine(o):
	case rule == &clusterDelete && j.inLocalCluster(o):
		j.add(&clusterChange, "deletes resources from a cluster on this machine")
	default:
		j.add(rule, "")
	}
}

func (j *judge) spellingsOf(tool string) []*spelling {
	rows, ok := j.spellings[tool]
	if !ok {
		rows = spellingsOf(tool)
		j.spellings[tool] = rows
	}
	return rows
}

func spellingsOf(tool string) (rows []*spelling) {
	for _, f := range families {
		for i := range f.spellings {
			if tools := f.spellings[i].tools; strings.Contains(string(tools), tool) && tools.Has(tool) {
				rows = append(rows, &f.spellings[i])
			}
		}
	}
	return rows
}

// maxVerbDepth is how many operands are searched for a verb.
const maxVerbDepth = 12

// begin reports whether the operands begin with the verbs. An operand that may be
// the value of an option that we do not know is passed over.
func (v verbs) begin(o argv.Options) bool {
	roaming := false
	for i := 0; len(v) > 0; i++ {
		if v[0] == further {
			v, roaming = v[1:], true
		}
		switch word := o.Operand(i); {
		case i >= min(len(o.Operands), maxVerbDepth):
			return false
		case v[0].Has(word):
			v, roaming = v[1:], false
		case readingVerbs.Has(word), !roaming && otherVerbs.Has(word):
			return false
		case !roaming && !slices.ContainsFunc(o.Given, func(option argv.Option) bool { return option.Next == i }):
			return false
		}
	}
	return true
}

// enabled reports whether a switch is given and not turned off, as --dry-run=none is.
func enabled(o argv.Options, names argv.Names) bool {
	value, given := o.Value(names)
	return given && !value.Unknown && !argv.Names("none false False 0 no").Has(value.Text)
}

func rehearses(o argv.Options) bool {
	isDryRun := enabled(o, "--dry-run --dryrun --dry --what-if --preview-only") && !o.Has("--no-dry-run")
	return o.Has("--help --generate-cli-skeleton") || isDryRun
}

// asksHelp recognises -h, which to database clients and shutdown means something else, and a closing "help".
func asksHelp(tool string, args []argv.Word, hasSubcommands bool) bool {
	at := slices.IndexFunc(args, func(arg argv.Word) bool { return arg.Text == "-h" || arg.Text == "-help" || arg.Text == "--" })
	if at >= 0 && args[at].Text != "--" {
		standsLast := at == len(args)-1 && tool != "shutdown"
		return hasSubcommands || standsLast
	}
	return tool == "aws" && len(args) > 0 && len(args) <= 3 && args[len(args)-1].Text == "help"
}

// targetsEmulator reports whether a cloud's command line is pointed at this machine.
func targetsEmulator(o argv.Options) bool {
	return argv.Names("http://localhost:* http://127.0.0.1:*").Has(o.Text("--endpoint-url"))
}
