// Package rules is the default policy: named rules, in one table per family.
//
// A rule looks at the commands that will run and the files that they touch,
// never at raw text, so a line that only mentions a command matches nothing.
// A target that cannot be resolved never counts as safe.
package rules

import (
	"errors"
	"slices"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

// Rule is one named rule of the default policy.
type Rule struct {
	Name   string
	Family string
	Action verdict.Action
	Reason string // a clause: what the call would do
	// Instead gives the safer way. A command in backquotes there passes the default policy.
	Instead string
	// Example is a command, an MCP tool or, at commit, a path that the rule matches.
	Example string
}

func (r *Rule) match(part string) verdict.Match {
	return verdict.Match{Rule: r.Name, Action: r.Action, Reason: r.Reason, Instead: r.Instead, Part: part, Layer: verdict.BuiltIn}
}

// family is the rules about one subject, and the command lines that they know by their words alone.
type family struct {
	name      string
	rules     []*Rule
	spellings []spelling
}

var families = []*family{
	&gitFamily, &fileFamily, &machineFamily, &databaseFamily, &clusterFamily, &infrastructureFamily,
	&cloudFamily, &releaseFamily, &mcpFamily, &commitFamily,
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

// judge collects the matches for one call.
type judge struct {
	*scene.Scene
	sqlDamage  func(string) risk.Assessment
	production []string
	matches    []verdict.Match
	counts     map[*Rule]int
	err        error
	command    *shell.Command // the one being judged, if the call is a shell line
	places     *paths.Layout
	spellings  map[string][]*spelling // by tool
	queries    int                    // git processes started
	branches   map[string]string      // what the line has checked out, by directory
	tags       map[string]bool        // the tags that the line has made
	sqlTexts   map[string]bool        // the SQL that has been assessed
	writesSQL  bool                   // an earlier query selects the text of dangerous statements
	sqlFiles   map[string]bool        // the files of SQL that have been read
}

// Judge returns the deny and confirm rules that apply to a call. sqlDamage
// assesses SQL; if some must be read and it is nil, the error is call.ErrNeedsEngine.
// production names branches that are protected beside the usual ones.
func Judge(s *scene.Scene, sqlDamage func(string) risk.Assessment, production ...string) ([]verdict.Match, error) {
	j := judge{Scene: s, sqlDamage: sqlDamage, production: production}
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
		j.command = &s.Script.Commands[i]
		j.shellCommand(j.command.Tool())
	}
	if j.err != nil {
		return nil, j.err
	}
	return j.matches, nil
}

func (j *judge) shellCommand(tool string) {
	for _, file := range j.command.Files {
		j.file(file)
	}
	j.machine(tool)
	if j.command.Wrapper || tool == "" {
		return
	}
	if git, ok := shell.Git(*j.command); ok {
		j.git(git)
		return
	}
	args := j.command.Args[1:]
	// manage.py and artisan are programs, whichever interpreter is named before them.
	if (tool == "python" || tool == "php") && len(args) > 0 {
		tool, args = shell.Command{Args: args}.Tool(), args[1:]
	}
	j.database(tool, args)
	j.request(tool)
	j.spelled(tool, args)
}

// The limits on what is reported: a person reads it, and one match is enough to stop a call.
const (
	MaxPerRule = 5
	MaxPart    = 300
)

// add records a match for the command being judged. A reason, if given, replaces the rule's own.
func (j *judge) add(rule *Rule, reason string) {
	m := rule.match(j.part())
	if reason != "" {
		m.Reason = reason
	}
	j.record(rule, m)
}

func (j *judge) record(rule *Rule, m verdict.Match) {
	if j.command != nil && j.command.Salvaged && rule.Action != verdict.Deny {
		return
	}
	// A match that asks once is never dropped: approving the others must not let it through.
	if m.Once == "" && j.counts[rule] >= MaxPerRule || slices.Contains(j.matches[max(0, len(j.matches)-100):], m) {
		return
	}
	if j.counts == nil {
		j.counts = map[*Rule]int{}
	}
	j.counts[rule]++
	j.matches = append(j.matches, m)
}

func (j *judge) part() string {
	switch {
	case j.command == nil && j.Call.Kind == call.Shell:
		return plain.Clip(j.Call.Command, MaxPart)
	case j.command == nil:
		return j.Call.Tool
	case j.command.Script != "":
		return plain.Clip(j.command.Source, MaxPart) + " (in " + j.short(j.command.Script) + ")"
	}
	return plain.Clip(j.command.Source, MaxPart)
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
