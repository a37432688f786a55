// Package rules holds all of gitvow's own rules, in one table per family: the
// default policy, and self-protection, which no policy can switch off.
//
// A rule looks at the commands that will run and the files that they touch,
// never at raw text, so a line that only mentions a command matches nothing.
// A target that cannot be resolved never counts as safe.
package rules

import (
	"cmp"
	"errors"
	"slices"

	"gitvow/findings/redact"
	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gate/policy"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

// Lock says what it takes to switch a rule off.
type Lock int

// The locks. No grant lifts a rule that has one.
const (
	Unlocked Lock = iota // "disable" drops it, and so does "inherit: false"
	ByName               // only "disable" drops it, since a policy's own rules depend on it too
	Locked               // nothing does
)

// Rule is one of gitvow's own rules.
type Rule struct {
	Name   string
	Family string
	Action verdict.Action
	Lock   Lock
	Reason string // a clause: what the call would do
	// Instead gives the safer way. A command in backquotes there passes the default policy.
	Instead string
	// Finds lists what a rule about changes looks for.
	Finds string
	// Example is a command, an MCP tool or, at commit, a path that the rule matches.
	Example string
}

func (r *Rule) match(part string) verdict.Match {
	layer := verdict.BuiltIn
	if r.Lock != Unlocked {
		layer = verdict.Protection
	}
	return verdict.Match{Rule: r.Name, Action: r.Action, Reason: r.Reason, Instead: r.Instead, Part: part, Layer: layer}
}

// InForce reports whether one of gitvow's own rules applies under a policy. A name
// is not enough to say which: gitvow-policy is locked as a confirm, but not at the commit.
func InForce(p *policy.Policy, name string, action verdict.Action) bool {
	for _, rule := range protectionFamily.rules {
		if rule.Name == name && rule.Action == action {
			return rule.Lock == Locked || !slices.Contains(p.BuiltIn.Disabled, name)
		}
	}
	return p.BuiltIn.InForce(name, action)
}

// family is the rules about one subject, and the command lines that they know by their words alone.
type family struct {
	name      string
	rules     []*Rule
	spellings []spelling
}

var families = []*family{
	&gitFamily, &fileFamily, &machineFamily, &databaseFamily, &clusterFamily, &infrastructureFamily,
	&cloudFamily, &requestFamily, &releaseFamily, &mcpFamily, &commitFamily, &signalFamily, &protectionFamily,
}

// Rules lists every rule, family by family.
func Rules() []Rule {
	var all []Rule
	for _, f := range families {
		for _, rule := range f.rules {
			all = append(all, *rule)
			all[len(all)-1].Family = f.name
		}
	}
	return all
}

// Knows reports whether gitvow reads what a tool's arguments mean.
func Knows(tool string) bool {
	_, hasSubcommands := argv.GlobalOptions(tool)
	if tool == "gitvow" || hasSubcommands || analyze.Knows(tool) || shell.Knows(tool) {
		return true
	}
	return isDatabaseClient(tool) || len(spellingsOf(tool)) > 0
}

// judge collects the matches for one call.
type judge struct {
	*scene.Scene
	facts     Facts
	matches   []verdict.Match
	counts    map[*Rule]int
	err       error
	command   *shell.Command // the one being judged, if the call is a shell line
	index     int            // of command, in the script
	about     string         // the resolved file that is being recorded, if any
	places    *paths.Layout
	spellings map[string][]*spelling // by tool
	queries   int                    // git processes started
	branches  map[string]string      // what the line has checked out, by directory
	tags      map[string]bool        // the tags that the line has made
	sqlTexts  map[string]bool        // the SQL that has been assessed
	writesSQL bool                   // an earlier query selects the text of dangerous statements
	tips      []keep.Tip             // the branches and stashes that the line deletes
	staged    []keep.Staged          // the versions that it takes out of an index
	keptFile  string                 // the kept file that the SQL being judged goes to, if any
	sqlFiles  map[string]bool        // the files of SQL that have been read
}

// Facts are what the rules need to know beside the call.
type Facts struct {
	// SQLDamage assesses SQL. If some must be read and it is nil, judging fails with call.ErrNeedsEngine.
	SQLDamage func(string) risk.Assessment
	// ListArchive names the files in an archive. It is needed as SQLDamage is, but only for Stakes.
	ListArchive func(path string) ([]string, error)
	// Clients returns the footprint of every client. If it is nil, no client's settings are protected.
	Clients func() call.Footprint
	// Production names branches that are protected beside the usual ones.
	Production []string
	// Pinned holds the absolute paths of the trusted providers' files.
	Pinned []string
	// Stakes, if set, receives what the caller must keep before the call runs.
	Stakes *keep.Stakes
	// Excepted, if set, reports whether an exception lifts a match of a rule without a lock. It is given the
	// command, which is nil for other tools, and the resolved file if the match is about one.
	Excepted func(m verdict.Match, command *shell.Command, file string) bool
}

// Judge returns the deny and confirm rules that a call matches, whether or not they are in force.
func Judge(s *scene.Scene, facts Facts) ([]verdict.Match, error) {
	matches, err := defaultPolicy(s, facts)
	if err != nil {
		return nil, err
	}
	protection := protect(s, facts)
	matches = slices.DeleteFunc(matches, func(m verdict.Match) bool {
		return repeatsProtection(m, protection, s.Call.Kind)
	})
	return append(protection, matches...), nil
}

// Assess is the shell analyzer, to which whatever the default policy denies is dangerous. SQL is left to its own.
func Assess(s *scene.Scene) risk.Assessment {
	quiet := *s
	quiet.Hypothetical = true // so that no process is started
	ignoreSQL := func(string) risk.Assessment { return risk.Assessment{} }
	matches, _ := defaultPolicy(&quiet, Facts{SQLDamage: ignoreSQL}) // it fails only without that function
	for _, m := range matches {
		if m.Action == verdict.Deny {
			return analyze.Shell(s, risk.Assessment{Level: risk.Dangerous, Reason: m.Reason, Part: m.Part})
		}
	}
	return analyze.Shell(s, risk.Assessment{})
}

// defaultPolicy returns the matches of the rules that have no lock.
func defaultPolicy(s *scene.Scene, facts Facts) ([]verdict.Match, error) {
	j := judge{
		Scene: s, facts: facts, counts: map[*Rule]int{}, spellings: map[string][]*spelling{},
		branches: map[string]string{}, tags: map[string]bool{},
		sqlTexts: map[string]bool{}, sqlFiles: map[string]bool{},
	}
	if s.Call.Kind == call.MCP {
		j.mcp()
	}
	for _, named := range s.Call.Files {
		file := shell.File{Path: argv.Word{Text: s.Abs(named.Path)}, Access: shell.Writes}
		if s.Call.Kind == call.Read {
			file.Access = shell.Reads
		}
		if s.Call.Tool != "Glob" { // which, like ls, shows only names
			j.file(file)
		}
	}
	if errors.Is(s.Script.Err, shell.ErrLimit) {
		j.add(&tooLarge, "the line is "+s.Script.Err.Error())
	}
	for i := range s.Script.Commands {
		j.command, j.index = &s.Script.Commands[i], i
		j.shellCommand(j.command.Tool())
	}
	if j.err != nil {
		return nil, j.err
	}
	if facts.Stakes != nil && !s.Hypothetical {
		if err := j.stakeUnpacked(); err != nil {
			return nil, err
		}
		j.stakeFiles()
		facts.Stakes.Tips, facts.Stakes.Staged = j.tips, j.staged
	}
	return j.matches, nil
}

func (j *judge) shellCommand(tool string) {
	for _, file := range j.command.Files {
		j.file(file)
	}
	j.machine(tool)
	j.volumes()
	j.inlineData()
	if j.command.Wrapper || tool == "" {
		return
	}
	if git, ok := shell.Git(*j.command); ok {
		j.git(git)
		return
	}
	args := j.command.Args[1:]
	// manage.py and artisan are programs, whichever interpreter is named before them.
	if argv.Names("python php node").Has(tool) && len(args) > 0 {
		tool, args = shell.Command{Args: args}.Tool(), args[1:]
	}
	if tool == "patch" {
		j.reversePatch(args)
	}
	j.database(tool, args)
	j.request(tool)
	j.upload(tool)
	j.scaffold(tool, args)
	j.spelled(tool, args)
}

// The limits on what is reported: a person reads it, and one match is enough to stop a call.
const (
	MaxPerRule = 5
	MaxPart    = 300
)

// advise is add with a safer way that fits this case, in place of the rule's own.
func (j *judge) advise(rule *Rule, reason, instead string) {
	m := rule.match(j.part())
	m.Reason, m.Instead = cmp.Or(reason, m.Reason), cmp.Or(instead, m.Instead)
	j.record(rule, m)
}

// add records a match for the command being judged. A reason, if given, replaces the rule's own.
func (j *judge) add(rule *Rule, reason string) { j.advise(rule, reason, "") }

func (j *judge) record(rule *Rule, m verdict.Match) {
	if j.command != nil && j.command.Salvaged && rule.Action != verdict.Deny {
		return
	}
	if j.facts.Excepted != nil && j.facts.Excepted(m, j.command, j.about) {
		clear(j.sqlTexts) // the same statement may go to another host next
		clear(j.sqlFiles)
		return
	}
	// A match that asks once is never dropped: approving the others must not let it through.
	enough := m.Once == "" && j.counts[rule] >= MaxPerRule
	if enough || slices.Contains(j.matches[max(0, len(j.matches)-100):], m) {
		return
	}
	j.counts[rule]++
	j.matches = append(j.matches, m)
}

func (j *judge) part() string {
	switch {
	case j.command == nil && j.Call.Kind == call.Shell:
		return redact.Clip(j.Call.Command, MaxPart)
	case j.command == nil:
		return j.Call.Tool
	case j.command.Script != "":
		return redact.Clip(j.command.Source, MaxPart) + " (in " + j.short(j.command.Script) + ")"
	}
	return redact.Clip(j.command.Source, MaxPart)
}

// layout returns the user's folders. Outside a repository, the project is the working directory, unless that is a temp folder.
func (j *judge) layout() *paths.Layout {
	if j.places == nil {
		layout := paths.Of(j.Home, "")
		if j.Repo != nil {
			layout.Project = j.Repo.Root
		} else if dir := scene.Resolve(j.Call.Dir); layout.Place(dir) != paths.TempFolder {
			layout.Project = dir
		}
		j.places = &layout
	}
	return j.places
}
