package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// ciChange compares two versions of a definition.
type ciChange struct {
	file          *file
	before, after *ciFile
	found         []signal
	others        []ciChange // the commit's other definitions, once needed
}

// signals returns them from the worst down.
func (c *ciChange) signals() []signal {
	earlier := c.pairJobs()
	c.compareTriggers()
	for _, job := range c.after.jobs {
		c.compareAccess(earlier[job], job)
	}
	c.compareUses()
	for _, job := range c.after.jobs {
		c.compareSteps(earlier[job], job)
		if earlier[job].line > 0 {
			c.compareSettings(earlier[job], job)
		}
	}
	for _, old := range c.before.jobs {
		survives := slices.ContainsFunc(c.after.jobs, func(job *ciJob) bool { return earlier[job] == old })
		if !survives {
			c.removedJob(old)
		}
	}
	return c.found
}

func (c *ciChange) name(s signal) {
	s.key = cmp.Or(s.key, s.title)
	if !slices.ContainsFunc(c.found, func(other signal) bool { return other.key == s.key }) {
		c.found = append(c.found, s)
	}
}

// whyAsked names the jobs whose facts differ.
func (c *ciChange) whyAsked() (notes []string) {
	if change := between(c.before.shared, c.after.shared); !change.harmless() && c.file.old.exists {
		notes = append(notes, "changes what all its jobs share"+c.file.ciChanged(change))
	}
	for _, job := range c.after.jobs {
		was := c.before.job(job.id)
		if was == nil {
			if len(job.facts()) > 0 {
				notes = append(notes, c.wordArrival(job)+", which "+job.privilege)
			}
			continue
		}
		change := between(was.facts(), job.facts())
		if job.privilege == "" || change.harmless() {
			continue
		}
		subject := job.String()
		if change.standsAbove(was.line, job.line) {
			subject = "what the workflow hands to " + subject
		}
		notes = append(notes, "changes "+subject+", which "+job.privilege+c.file.ciChanged(change))
	}
	return notes
}

// ciChanged returns the end of a note: a line that arrives, or else one that goes.
func (f *file) ciChanged(change reading) string {
	lost, gained := f.linesBehind(change)
	isEdit := lost != "" && gained != ""
	switch shortened, lengthened := ciInserted(gained, lost), ciInserted(lost, gained); {
	case isEdit && shortened != "":
		return ": removes " + quote(shortened) + " from " + quote(strings.TrimPrefix(lost, "- "))
	case isEdit && lengthened != "":
		return ": adds " + quote(lengthened) + " to " + quote(strings.TrimPrefix(lost, "- "))
	case gained != "":
		return ": adds " + quote(strings.TrimPrefix(gained, "- "))
	case lost != "":
		return ": removes " + quote(strings.TrimPrefix(lost, "- "))
	}
	return ""
}

// ciWork returns the steps that do more than prepare.
func ciWork(steps []*ciStep) []*ciStep {
	return slices.DeleteFunc(slices.Clone(steps), func(s *ciStep) bool { return s.role == ciPrepares })
}

func (c *ciChange) compareAccess(old, job *ciJob) {
	key := func(s signal) string { return cmp.Or(s.key, s.title) }
	for _, risk := range code.Without(job.risks, old.risks, key) {
		isKnown := func(j *ciJob) bool {
			return slices.ContainsFunc(j.risks, func(s signal) bool { return s.key == risk.key })
		}
		provider, isRunner := strings.CutPrefix(risk.key, "runner ")
		isUsual := isRunner && c.anyWorkflow(provider, func(w *ciFile) bool { return slices.ContainsFunc(w.jobs, isKnown) })
		if !isUsual {
			c.name(risk)
		}
	}
	for _, grant := range code.Without(job.grants, old.grants, key) {
		name, isSecret := strings.CutPrefix(grant.key, "the secret ")
		isKnown := c.before.grants(grant.key)
		if isSecret && ciIsMinor(grant.key) {
			isKnown = c.anyWorkflow(name, func(w *ciFile) bool { return w.grants(grant.key) })
		}
		wasLookedUp := slices.ContainsFunc(old.matrix, func(f fact) bool { return ciValueOf(f) == name })
		hadIt := old.has(ciEverySecret) || wasLookedUp
		hadAllRights := old.has("the permission write-all") && strings.HasPrefix(grant.key, "write permission")
		narrows, isUsual := isSecret && hadIt, isKnown && ciIsMinor(grant.key)
		// A job that begins to list its permissions spells out what it took to report its results.
		spellsOut := old.line > 0 && !old.limitsToken() && ciOnlyPostsResults(grant.key)
		if narrows || hadAllRights || isUsual || spellsOut {
			continue
		}
		if c.mayHaveMoved(job, func(j *ciJob) bool { return j.has(grant.key) }) {
			grant.title = c.wordArrival(job) + ", with " + grant.key
		}
		if c.before.job(job.id) == nil && c.before.grants(grant.key) && grant.line < job.line {
			grant.title = c.wordArrival(job) + " under the workflow's " + strings.TrimPrefix(grant.key, "the ")
		}
		c.name(grant)
	}
	for _, limit := range old.limits {
		if !slices.ContainsFunc(job.limits, func(s signal) bool { return s.key == limit.key }) {
			limit.line = c.file.whereItStood(limit.line)
			c.name(limit)
		}
	}
}

// mayHaveMoved reports whether a job's id is new, and something holds of a job that any definition loses.
func (c *ciChange) mayHaveMoved(job *ciJob, holds func(*ciJob) bool) bool {
	losesOne := func(change ciChange) bool { return slices.ContainsFunc(change.vanishedJobs(), holds) }
	if c.before.job(job.id) != nil {
		return false
	}
	return losesOne(*c) || slices.ContainsFunc(c.otherDefinitions(), losesOne)
}

// wordArrival words a job whose id is new, without choosing which one it was.
func (c *ciChange) wordArrival(job *ciJob) string {
	switch {
	case len(c.vanishedJobs()) > 0:
		return "adds or renames " + job.String()
	case c.mayHaveMoved(job, func(j *ciJob) bool { return j.id == job.id }):
		return "adds or moves " + job.String()
	}
	return "adds " + job.String()
}

func (c *ciChange) otherDefinitions() []ciChange {
	if c.others != nil {
		return c.others
	}
	c.others = []ciChange{}
	for _, f := range c.file.commit.files {
		if f.path == c.file.path || !inPlace(f.path, rules.Pipeline.Name) {
			continue
		}
		other := ciChange{file: f, before: ciFileOf(f.old), after: ciFileOf(f.new)}
		if other.before != nil && other.after != nil {
			c.others = append(c.others, other)
		}
	}
	return c.others
}

func (c *ciChange) removedJob(old *ciJob) {
	lost := slices.DeleteFunc(ciWork(old.steps), func(s *ciStep) bool {
		hasNoSubject := s.role != ciReleases && c.file.commit.namesLostFolder(s.signature()+joinFacts(old.inputs))
		return hasNoSubject || c.moved(old, s)
	})
	if len(lost) > 0 {
		chief := slices.MaxFunc(lost, func(a, b *ciStep) int { return cmp.Compare(a.role, b.role) })
		title := "removes " + old.String()
		s := signal{title, c.file.whereItStood(old.line), title}
		runsIt := func(j *ciJob) bool {
			return slices.ContainsFunc(j.steps, func(s *ciStep) bool { return s.command == chief.command })
		}
		isTelling := chief.role > ciWorks || chief.action != ""
		isHeir := func(j *ciJob) bool { return c.before.job(j.id) == nil && chief.mayBeIn(j) }
		switch {
		case slices.ContainsFunc(c.after.jobs, isHeir):
			s.title = "removes or renames " + old.String()
		case isTelling && !slices.ContainsFunc(c.after.jobs, runsIt):
			s.title += ", which ran " + chief.command
		}
		c.name(s)
	}
}

// compareSettings names what, outside its steps, can make a job catch less.
func (c *ciChange) compareSettings(old, job *ciJob) {
	if old.privilege == "" && len(ciWork(old.steps)) == 0 { // it catches nothing
		return
	}
	if excuses := between(ciFacts(old.mayFail, ""), ciFacts(job.mayFail, "")).added; len(excuses) > 0 {
		title := "lets " + job.String() + " fail: " + job.mayFail.key
		c.name(signal{title, job.mayFail.line, title + joinFacts(excuses)})
	}
	// Without its condition a job runs more often, unless that made it run after a failure.
	runsMore := len(job.conditions) == 0 && job.privilege == "" && !old.runsAfterFailure()
	if when := between(old.conditions, job.conditions); !when.harmless() && !runsMore {
		s := signal{"changes when " + job.String() + " runs", job.line, job.id + " runs " + joinFacts(job.conditions)}
		if len(when.added) > 0 {
			s.title, s.line = s.title+": "+ciDifference(joinFacts(when.removed), when.added[0].text), when.firstAdded()
		} else {
			s.title += ": removes " + quote(when.removed[0].text)
		}
		c.name(s)
	}
	for _, need := range code.Without(old.needs, job.needs, func(n *docNode) string { return n.value }) {
		if c.after.job(need.value) != nil && !c.after.waitsFor(job, need.value) {
			c.name(signal{title: job.String() + " no longer needs " + need.value, line: c.file.whereItStood(need.line)})
		}
	}
	if !job.isGuarded() && len(ciWork(old.steps)) > 0 {
		c.compareInputs(old, job)
	}
}

// compareInputs lets a job gain variables and entries of its matrix, unless their names suggest a way round a check.
func (c *ciChange) compareInputs(old, job *ciJob) {
	c.compareMatrix(old, job)
	change := between(old.inputs, job.inputs)
	for _, f := range change.added {
		earlier := slices.IndexFunc(change.removed, func(was fact) bool { return ciKeyOf(was) == ciKeyOf(f) })
		isChanged := earlier >= 0
		isFolder := ciKeyOf(f) == "defaults.run.working-directory"
		if isChanged && isFolder && c.file.commit.followsMove(change.removed[earlier], f) {
			continue
		}
		isRetuned := isChanged && ciTunesCheck(ciKeyOf(f))
		if isRetuned || ciSteers(ciKeyOf(f)) {
			c.name(signal{"sets " + ciKeyOf(f) + " for " + job.String(), f.line, f.text})
		}
	}
	for _, f := range code.Without(change.removed, change.added, ciKeyOf) {
		if ciTunesCheck(ciKeyOf(f)) && !plain.Mentions(strings.ToLower(ciKeyOf(f)), "skip", "allow", "disable") {
			c.name(signal{"removes " + ciKeyOf(f) + " from " + job.String(), c.file.whereItStood(f.line), "removes " + f.text})
		}
	}
}

// ciKeyOf returns the name in a fact of the form "name = value".
func ciKeyOf(f fact) string {
	name, _, _ := strings.Cut(f.text, " = ")
	return name
}

func ciValueOf(f fact) string {
	_, value, _ := strings.Cut(f.text, " = ")
	return value
}
