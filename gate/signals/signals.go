// Package signals reads what a change does.
//
// In a sensitive place a change is asked about unless it is shown to be harmless, so
// whatever cannot be read there is asked about. Anywhere else it is asked about only
// if the harm can be named. The result depends on nothing but the changes and their
// parent commit, so that a commit's card and its audit agree.
package signals

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// kind is one sort of harm that is named in any file.
type kind struct {
	rule *rules.Rule
	// wants reports whether a file is worth reading, by its path alone.
	wants func(path string) bool
	read  func(*file) []signal
	// everywhere includes documentation, examples, and generated and vendored files.
	everywhere bool
}

// kinds are listed from the worst down.
var kinds = []*kind{
	&secrets, &safeguards, &protections, &containers, &agentConfiguration, &dependencies, &checks, &deployments,
}

// places gives, by the name of its rule, how a change in each sensitive place is read.
var places = map[string]func(*file) reading{
	rules.Authorization.Name:  readAuthorization,
	rules.Pipeline.Name:       readPipeline,
	rules.Migration.Name:      readMigration,
	rules.Infrastructure.Name: readInfrastructure,
	rules.Production.Name:     readSettings,
	rules.CodeOwners.Name:     readCodeOwners,
	rules.OwnPolicy.Name:      readSettings,
	rules.HookSettings.Name:   readSettings,
}

// lookalikes tells, by the name of a place's rule, the files that only have its kind of path. They may also leave it.
var lookalikes = map[string]func(*file) bool{
	rules.Authorization.Name: (*file).decidesNothing,
	rules.Production.Name:    (*file).isSchema,
	rules.Pipeline.Name:      (*file).scaffoldsPipeline,
	rules.Migration.Name:     (*file).importsData,
}

// Reader reads the changes of any number of commits, one after the other.
type Reader struct {
	*Library
	trees    *gitx.Trees
	contents cache[*content]
	expected expected
	borrowed map[gitx.ObjectID]sized[results]
	// looksIntoLFS is as in the changes that are being read.
	looksIntoLFS bool
}

// NewReader returns a reader of a repository's objects, which must stay open while it is used.
func NewReader(objects *gitx.Objects) *Reader { return NewLibrary(objects).NewReader() }

// NewReader returns one more reader, which may work at the same time as the others.
func (l *Library) NewReader() *Reader {
	const room = 2 << 20 // what is worked out from a text is many times its size
	return &Reader{
		Library: l, trees: gitx.NewTrees(l.objects), contents: cache[*content]{room: room},
		borrowed: map[gitx.ObjectID]sized[results]{},
	}
}

// Read is a gate.Signals.
func (r *Reader) Read(ctx context.Context, p *policy.Policy, changes gate.Changes) ([]findings.Finding, error) {
	r.looksIntoLFS = changes.LooksIntoLFS
	defer r.giveBack()
	c := newCommit(r, p, changes)
	var found []findings.Finding
	for _, change := range changes.Files {
		finding, asks, err := c.finding(ctx, change.Path)
		if err != nil {
			return nil, err
		}
		if asks {
			found = append(found, finding)
		}
	}
	return found, nil
}

func (c *commit) finding(ctx context.Context, path string) (finding findings.Finding, asks bool, err error) {
	if err := context.Cause(ctx); err != nil {
		return findings.Finding{}, false, err
	}
	finding, asks = c.byPath[path].finding()
	return finding, asks, c.err
}

// finding returns what a person must be told of a file's change, if anything.
func (f *file) finding() (finding findings.Finding, asks bool) {
	finding = findings.Edit(f.path)
	// A reader's own fault must neither fail every later audit of the commit, nor let the change pass.
	defer func() {
		if cause := recover(); cause != nil {
			finding, asks = findings.Edit(f.path), true
			finding.Rule = rules.UnreadChange.Name
			finding.Reason = fmt.Sprintf("gitvow failed to read it (%v); please report that", cause)
			finding.Unnamed = f.opaque("").digest(f.path)
		}
	}()
	name := func(rule, reason string, found []signal) {
		if finding.Rule == "" {
			finding.Rule, finding.Reason = rule, reason
		}
		worse := finding.Signals
		for _, s := range found {
			// Two kinds may name one thing.
			repeats := func(told findings.Signal) bool { return told.Line == s.line && strings.HasPrefix(told.Title, s.title) }
			if !slices.ContainsFunc(worse, repeats) {
				finding.Signals = append(finding.Signals, s.of(rule, f))
			}
		}
	}
	route := f.commit.reader.routeOf(f.path)
	for _, k := range route.kinds {
		if found := f.signals(k); len(found) > 0 {
			name(k.rule.Name, k.rule.Reason, found)
		}
	}
	for _, place := range route.places {
		if !rules.InForce(f.commit.policy, place.Rule, place.Action) || f.excepted(place.Rule) {
			continue
		}
		read := f.inPlace(place.Rule)
		if read.harmless() {
			continue
		}
		name(place.Rule, place.Reason, read.signals)
		finding.Unnamed += read.digest(f.path)
		finding.Line = cmp.Or(finding.Line, f.firstLine(read))
		finding.AddEvidence(read.notes...)
	}
	if hidden := f.hidden(route.kinds); len(hidden) > 0 && finding.Unnamed == 0 { // no place has said so
		name(rules.UnreadChange.Name, rules.UnreadChange.Reason, hidden)
	}
	f.addWritten(&finding)
	if len(finding.Signals) > 0 {
		finding.Line = finding.Signals[0].Line
	}
	return finding, finding.Rule != ""
}

// signals returns those of one kind, which must want the file, in its change.
func (f *file) signals(k *kind) []signal {
	if !rules.InForce(f.commit.policy, k.rule.Name, k.rule.Action) || f.excepted(k.rule.Name) {
		return nil
	}
	if k.rule == &rules.LoosenedCheck && f.isBeingShelved() && isTest(f.path) {
		return f.movedOut().signals
	}
	if f.movedAway() {
		return nil
	}
	if !k.everywhere && f.notOurCode() {
		return nil
	}
	if k == &secrets {
		f = f.pastPointers()
	}
	if f.unreadable() != "" {
		return nil
	}
	return k.read(f)
}

// inPlace reads the file's change as one in a sensitive place.
func (f *file) inPlace(rule string) reading {
	staysAsItRuns := f.movesWithin(rule) && !f.isBeingShelved() && !f.leavesShelf()
	if staysAsItRuns || f.notOurCode() {
		return reading{}
	}
	if why := f.unreadable(); why != "" {
		return f.opaque(why)
	}
	if onlyLooksLike, known := lookalikes[rule]; known && onlyLooksLike(f) {
		return reading{}
	}
	if f.movedAway() {
		return f.movedOut()
	}
	isFromOutside := f.old.path != f.path && !inPlace(f.old.path, rule)
	if isFromOutside || f.leavesShelf() { // to the place it is new
		arrived := *f
		arrived.old, arrived.lines, arrived.hunks = &version{path: f.path}, nil, nil
		f = &arrived
	}
	read := places[rule](f)
	isImported := hasLogic(f.path) && !strings.HasPrefix(f.new.text(), "#!") // whether it may be run means nothing
	if f.old.exists && f.new.exists && f.old.entry.Mode != f.new.entry.Mode && !isImported {
		read.add(f.opaque("its mode changes"))
	}
	return read
}

func inPlace(path, rule string) bool {
	return slices.ContainsFunc(placesOf(path), func(m verdict.Match) bool { return m.Rule == rule })
}

// excepted reports whether an exception lifts a rule for the file. One that has moved needs it at both ends.
func (f *file) excepted(rule string) bool {
	p := f.commit.policy
	if f.movedAway() && !p.Excepts(rule, f.movedTo.path) {
		return false
	}
	return p.Excepts(rule, f.path) && p.Excepts(rule, f.old.path)
}
