package signals

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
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
	if change := between(c.before.shared, c.after.shared); !change.harmless() {
		notes = append(notes, "changes triggers or settings that all its jobs share: "+ciFirstChange(change))
	}
	for _, job := range c.after.jobs {
		var old []fact
		if was := c.before.job(job.id); was != nil {
			old = was.facts()
		}
		if change := between(old, job.facts()); job.privilege != "" && !change.harmless() {
			notes = append(notes, "changes "+job.String()+", which "+job.privilege+", at "+ciFirstChange(change))
		}
	}
	return notes
}

// ciFirstChange quotes the first line that arrives, or else the first that goes.
func ciFirstChange(change reading) string {
	if added := ciFirstOwnLine(change.added, change.removed); added != "" {
		return quote(added)
	}
	if removed := ciFirstOwnLine(change.removed, change.added); removed != "" {
		return "removes " + quote(removed)
	}
	return "the order or the number of its lines"
}

// ciFirstOwnLine returns the first line of some facts that others lack. A fact may hold several, such as the one
// before it or a whole input.
func ciFirstOwnLine(facts, others []fact) string {
	lines := func(all []fact) (texts []string) {
		for _, f := range all {
			texts = append(texts, strings.Split(f.text[strings.IndexByte(f.text, 0)+1:], "\n")...)
		}
		return texts
	}
	known := map[string]bool{"": true, "fi": true, "else": true, "done": true, "}": true} // they say nothing
	for _, text := range lines(others) {
		known[text] = true
	}
	for _, text := range lines(facts) {
		if !known[text] {
			return text
		}
	}
	return ""
}

// pairJobs gives each job the one that it was: that of the same id, or else a vanished one with most of its steps.
// A new job gets an empty one.
func (c *ciChange) pairJobs() map[*ciJob]*ciJob {
	id := func(j *ciJob) string { return j.id }
	earlier, vanished := map[*ciJob]*ciJob{}, code.Without(c.before.jobs, c.after.jobs, id)
	for _, job := range c.after.jobs {
		earlier[job] = &ciJob{}
		if old := c.before.job(job.id); old != nil {
			earlier[job] = old
			continue
		}
		i := slices.IndexFunc(vanished, func(old *ciJob) bool {
			work := ciWork(old.steps)
			isOnlyOne := len(vanished) == 1 && len(c.before.jobs) == len(c.after.jobs)
			isLost := func(s *ciStep) bool { return ciSuccessor(s, job.steps) < 0 }
			isEdited := isOnlyOne && len(work) > 0 && !slices.ContainsFunc(work, isLost)
			return isEdited || 2*len(code.Without(work, job.steps, (*ciStep).signature)) < len(work)
		})
		if i >= 0 {
			earlier[job] = vanished[i]
			vanished = slices.Delete(vanished, i, i+1)
		}
	}
	return earlier
}

// ciWork returns the steps that do more than prepare.
func ciWork(steps []*ciStep) []*ciStep {
	return slices.DeleteFunc(slices.Clone(steps), func(s *ciStep) bool { return s.role == ciPrepares })
}

func (c *ciChange) compareTriggers() {
	event := func(n *docNode) string { return n.key }
	for _, added := range code.Without(c.after.triggers, c.before.triggers, event) {
		widens := c.file.old.exists && c.after.isGuarded()
		if widens || ciOpenEvents.Has(added.key) {
			c.name(signal{title: "adds the trigger " + added.key, line: added.line})
		}
	}
	matters := func(j *ciJob) bool { return j.isGuarded() || len(ciWork(j.steps)) > 0 }
	if !c.file.new.exists || !slices.ContainsFunc(c.before.jobs, matters) {
		return
	}
	for _, old := range c.before.triggers {
		i := slices.IndexFunc(c.after.triggers, func(n *docNode) bool { return n.key == old.key })
		switch {
		case i >= 0:
			c.compareFilters(old, c.after.triggers[i])
		case old.key != "workflow_dispatch" && !c.isCalledOn(old.key):
			c.name(signal{title: "no longer runs on " + old.key, line: c.file.whereItStood(old.line)})
		}
	}
}

// ciTopicBranches are merged and forgotten.
const ciTopicBranches argv.Names = "feat/* feature/* fix/* bugfix/* chore/* test/* claude/* codex/* copilot/* cursor/*"

// isCalledOn reports whether another of the commit's workflows calls this one, and runs on every event of a kind.
func (c *ciChange) isCalledOn(event string) bool {
	isUnfiltered := func(n *docNode) bool {
		return n.key == event && n.get("paths") == nil && n.get("paths-ignore") == nil
	}
	calls := func(j *ciJob) bool {
		return len(j.conditions) == 0 && len(j.steps) == 1 && j.steps[0].command == "./"+c.file.path
	}
	return slices.ContainsFunc(c.otherDefinitions(), func(other ciChange) bool {
		return slices.ContainsFunc(other.after.triggers, isUnfiltered) && slices.ContainsFunc(other.after.jobs, calls)
	})
}

// compareFilters names what makes a trigger fire less often.
func (c *ciChange) compareFilters(old, now *docNode) {
	const filters argv.Names = "paths* branches* tags* types"
	value := func(n *docNode) string { return n.value }
	for _, filter := range now.children {
		if !filters.Has(filter.key) {
			continue
		}
		was, ignores := old.get(filter.key), strings.HasSuffix(filter.key, "-ignore")
		excludes := func(n *docNode) bool { return ignores != strings.HasPrefix(n.value, "!") }
		place := now.key + "." + filter.key
		usual := []*docNode{{value: "opened"}, {value: "synchronize"}} // the types of a pull request that bring code
		keepsDefaults := filter.key == "types" && len(code.Without(usual, filter.entries(), value)) == 0
		if was == nil && !ignores && !keepsDefaults {
			c.name(signal{title: "filters the trigger " + now.key + " by " + filter.key, line: filter.line})
		}
		for _, entry := range code.Without(filter.entries(), was.entries(), value) {
			widens := c.after.isGuarded() && !strings.HasPrefix(filter.key, "paths") && was != nil
			narrows := excludes(entry) && !c.onlySparesProse(filter.key, entry.value)
			if narrows || widens {
				c.name(signal{title: "adds " + quote(entry.value) + " to " + place, line: entry.line})
			}
		}
		for _, entry := range code.Without(was.entries(), filter.entries(), value) {
			covers := func(n *docNode) bool { return doublestar.MatchUnvalidated(n.value, entry.value) }
			isCovered := slices.ContainsFunc(filter.entries(), covers)
			isOneBranch := filter.key == "branches" && !strings.Contains(entry.value, "*")
			isTopic := isOneBranch && ciTopicBranches.Has(entry.value)
			isVoid := filter.key == "paths" && c.file.commit.lacksFolderOf(entry.value)
			if !excludes(entry) && !isCovered && !isTopic && !isVoid && !c.leaves(entry.value) {
				c.name(signal{title: "removes " + quote(entry.value) + " from " + place, line: filter.line})
			}
		}
	}
}

// onlySparesProse reports whether a pattern that a filter leaves out names nothing but prose and an editor's settings,
// in a workflow that shows no sign of checking those.
func (c *ciChange) onlySparesProse(filter, pattern string) bool {
	const prose argv.Names = "*.md *.rst *.adoc llms*.txt license license.txt .editorconfig"
	readsProse := plain.Mentions(strings.ToLower(c.file.new.text()), "markdown", "spell", "lychee", "vale", "mkdocs",
		"sphinx", "gitleaks", "trufflehog", "secret-scan", "detect-secrets")
	pattern = strings.TrimPrefix(pattern, "!")
	isProse := named(pattern, prose) || argv.Names(".vscode/* .idea/* .github/ISSUE_TEMPLATE/*").Has(pattern)
	return strings.HasPrefix(filter, "paths") && isProse && !readsProse
}

// leaves reports whether the commit deletes or moves a file, or the part of the application that a pattern names.
func (c *ciChange) leaves(path string) bool {
	if f := c.file.commit.byPath[path]; f != nil {
		return !f.new.exists
	}
	return c.file.commit.namesLostFolder(path)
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
		narrows, isUsual := isSecret && old.has(ciEverySecret), isKnown && ciIsMinor(grant.key)
		// A job that begins to list its permissions spells out what it took to report its results.
		spellsOut := old.line > 0 && !old.limitsToken() && ciOnlyPostsResults(grant.key)
		if !narrows && !isUsual && !spellsOut {
			c.name(grant)
		}
	}
	for _, limit := range old.limits {
		if !slices.ContainsFunc(job.limits, func(s signal) bool { return s.key == limit.key }) {
			limit.line = c.file.whereItStood(limit.line)
			c.name(limit)
		}
	}
}

func (c *ciChange) compareSteps(old, job *ciJob) {
	added := code.Without(job.steps, old.steps, (*ciStep).signature)
	for _, was := range ciWork(code.Without(old.steps, job.steps, (*ciStep).signature)) {
		// Any change to a privileged job is asked about through its facts.
		if was.role == ciWorks && old.isGuarded() {
			continue
		}
		if i := ciSuccessor(was, added); i >= 0 {
			if edit, matters := ciEdit(was, added[i]); matters && !c.followsFolder(was, added[i]) {
				c.name(edit)
			}
			added = slices.Delete(added, i, i+1)
		} else if !c.moved(old, was) && !c.file.commit.namesLostFolder(was.signature()) {
			title := "removes " + was.String() + " from " + job.String()
			c.name(signal{title: title, line: c.file.whereItStood(was.line)})
		}
	}
	for _, step := range added {
		if step.role == ciReleases {
			c.name(signal{"adds a step that runs " + step.command, step.line, step.signature()})
		}
	}
}

// followsFolder reports whether all that a check no longer does named a folder that the commit moves or removes.
func (c *ciChange) followsFolder(was, now *ciStep) bool {
	lost := between(was.gist, now.gist).removed
	stays := func(f fact) bool { return !c.file.commit.namesLostFolder(f.text) }
	isAsSure := was.role != ciReleases && was.when == now.when && was.excuse == now.excuse
	return isAsSure && len(lost) > 0 && !slices.ContainsFunc(lost, stays)
}

// ciSuccessor returns the index of the step that one has become, or -1.
func ciSuccessor(was *ciStep, steps []*ciStep) int {
	program := func(s *ciStep) string {
		name, _, _ := strings.Cut(ciSameRunner(strings.Fields(s.command)), " ")
		return name
	}
	for _, fits := range []func(*ciStep) bool{
		func(s *ciStep) bool { return was.name != "" && s.name == was.name },
		func(s *ciStep) bool { return s.command == was.command },
	} {
		if i := slices.IndexFunc(steps, fits); i >= 0 {
			return i
		}
	}
	likest, fewest := -1, 0
	for i, s := range steps {
		if s.role != was.role || program(s) != program(was) {
			continue
		}
		lost, gained := code.Differences(strings.Fields(was.signature()), strings.Fields(s.signature()), strings.Clone)
		if differing := len(lost) + len(gained); likest < 0 || differing < fewest {
			likest, fewest = i, differing
		}
	}
	return likest
}

// ciEdit names what a step has become, and reports whether that can make it catch less or release something else.
func ciEdit(was, now *ciStep) (s signal, matters bool) {
	whole, change := between(was.facts, now.facts), between(was.gist, now.gist)
	if was.role != ciReleases {
		change = withoutWidened(change)
	}
	passesChecks := strings.Contains(now.signature(), "createCommitStatus") // it can say that any has passed
	steers := slices.IndexFunc(change.added, func(f fact) bool {
		diverts := plain.Mentions(ciCommandOf(f)+" ", "exit 0 ", "return ", "cd ", "trap ", "alias ", "PATH=", "working-directory")
		isInputOfCheck := was.role == ciChecks && was.action != ""
		return diverts || isInputOfCheck || passesChecks || ciSteers(f.text)
	})
	exempts := func(f fact) bool {
		name, _, _ := strings.Cut(f.text, "=")
		return was.action != "" && plain.Mentions(name, "skip", "ignore", "exclude")
	}
	change.removed = slices.DeleteFunc(change.removed, exempts)
	// A command that only tidies up may fail.
	isExcused := now.excuse != "" && was.excuse == ""
	excusesOther := strings.HasPrefix(now.excuse, "||") && len(change.removed) == 0
	if was.role == ciReleases {
		change, steers = between(ciUnbroken(was.facts), ciUnbroken(now.facts)), 0
	}
	s = signal{title: "changes " + was.String(), line: cmp.Or(change.firstAdded(), whole.firstAdded(), now.line)}
	switch {
	case isExcused && !excusesOther && was.role != ciReleases:
		s.title, s.key = "adds "+now.excuse+" to "+was.String(), now.excuse
	case now.when != was.when && now.when != "":
		s.title, s.key = "runs "+was.String()+" only if "+quote(now.when), now.when
	case len(change.removed) > 0:
		s.title, s.key = ciLoss(was, now, change), change.removed[0].text
	case len(change.added) > 0 && steers >= 0:
		s.title, s.key = s.title+": "+quote(now.asWritten(change.added[steers])), change.added[steers].text
	default:
		return s, was.role == ciReleases
	}
	s.key = "changes a step: " + s.key
	return s, true
}

// ciUnbroken drops what a line gains or loses when another comes after it: a backslash, or a command's last bracket.
func ciUnbroken(lines []fact) (facts []fact) {
	for _, l := range lines {
		text := strings.TrimSuffix(l.text, ` \`)
		if strings.Count(text, ")") > strings.Count(text, "(") {
			text = strings.TrimSuffix(text, ")")
		}
		facts = append(facts, fact{text, l.line})
	}
	return facts
}

// ciLoss words the first thing that a step no longer does as it did.
func ciLoss(was, now *ciStep, change reading) string {
	lost, written := ciCommandOf(change.removed[0]), was.asWritten(change.removed[0])
	program, _, _ := strings.Cut(lost, " ")
	if slices.ContainsFunc(change.added, func(f fact) bool { return ciCommandOf(f) == lost }) {
		return "changes when " + was.String() + " runs or fails on " + quote(written)
	}
	alike := slices.IndexFunc(change.added, func(f fact) bool { return strings.HasPrefix(f.text, program) })
	if len(change.added) == 0 {
		return "removes " + quote(written) + " from " + was.String()
	}
	successor := now.asWritten(change.added[max(alike, 0)])
	if words := ciInserted(written, successor); words != "" {
		return "adds " + quote(words) + " to " + was.String()
	}
	if words := ciInserted(successor, written); words != "" {
		return "removes " + quote(words) + " from " + was.String()
	}
	return "changes " + was.String() + ": " + ciDifference(written, successor)
}

// ciInserted returns the one run of words by which a command is longer than another, or "".
func ciInserted(shorter, longer string) string {
	few, many := strings.Fields(shorter), strings.Fields(longer)
	start := ciSameStart(few, many)
	end := len(many) - (len(few) - start)
	if start == 0 || end <= start || !slices.Equal(few[start:], many[end:]) {
		return ""
	}
	if slices.ContainsFunc(many[start:end], argv.Names("|| && | ;").Has) { // more than arguments
		return ""
	}
	return strings.Join(many[start:end], " ")
}

// ciSameStart counts the words with which two lists begin alike.
func ciSameStart(a, b []string) (same int) {
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return same
}

func (s *ciStep) asWritten(f fact) string { return cmp.Or(s.written[ciCommandOf(f)], ciCommandOf(f)) }

func ciCommandOf(f fact) string {
	command, _, _ := strings.Cut(f.text, ciWithin)
	return command
}

// ciDifference quotes a new text, from a little before where it leaves the old one if it is long.
func ciDifference(old, now string) string {
	const fits, lead = 70, 2
	before, after := strings.Fields(old), strings.Fields(now)
	same := ciSameStart(before, after)
	if len(now) <= fits || same <= lead {
		return quote(strings.TrimPrefix(now, "if: "))
	}
	return quote("… " + strings.Join(after[same-lead:], " "))
}

// moved reports whether the commit adds the same step to another job that is as sure to run, in this file or another.
func (c *ciChange) moved(from *ciJob, step *ciStep) bool {
	count := func(in *ciFile) (n int) {
		for _, job := range in.jobs {
			isAsSure := len(job.conditions) == 0 || joinFacts(job.conditions) == joinFacts(from.conditions)
			mayFailAnew := job.mayFail != nil && from.mayFail == nil
			hasStep := slices.ContainsFunc(job.steps, step.isLike)
			if isAsSure && !mayFailAnew && hasStep {
				n++
			}
		}
		return n
	}
	if count(c.after) >= count(c.before) {
		return true
	}
	return slices.ContainsFunc(c.otherDefinitions(), func(other ciChange) bool {
		lostEvents := code.Without(c.before.triggers, other.after.triggers, func(n *docNode) string { return n.key })
		called := "./" + strings.TrimSuffix(strings.TrimSuffix(other.file.path, "/action.yml"), "/action.yaml")
		runsAsOften := len(lostEvents) == 0 || strings.Contains(c.file.new.text(), "uses: "+called)
		return runsAsOften && count(other.after) > count(other.before)
	})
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
		if isTelling && !slices.ContainsFunc(c.after.jobs, runsIt) {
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
	key := func(f fact) string {
		name, _, _ := strings.Cut(f.text, " = ")
		return name
	}
	count := func(facts []fact, like fact) int {
		return len(slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return key(f) != key(like) }))
	}
	matrix := withoutWidened(between(old.matrix, job.matrix))
	for _, f := range matrix.removed {
		isSplit := count(matrix.added, f) > count(matrix.removed, f)
		if isSplit || strings.Contains(f.text, "exclude.") || c.file.commit.namesLostFolder(joinFacts(matrix.removed)) {
			continue
		}
		s := signal{title: "removes " + quote(f.text) + " from " + job.String(), line: c.file.whereItStood(f.line)}
		successor := slices.IndexFunc(matrix.added, func(now fact) bool { return key(now) == key(f) })
		if successor >= 0 && strings.Contains(f.text, "${{") { // what it comes to may well be the same
			s.key, s.title = s.title, "changes "+job.String()+": "+quote(matrix.added[successor].text)
		}
		c.name(s)
	}
	for _, f := range matrix.added {
		if plain.Mentions(f.text, "exclude.", "self-hosted") && !strings.HasSuffix(f.text, " = ") {
			c.name(signal{title: "adds " + quote(f.text) + " to " + job.String(), line: f.line})
		}
	}
	change := between(old.inputs, job.inputs)
	for _, f := range change.added {
		earlier := slices.IndexFunc(change.removed, func(was fact) bool { return key(was) == key(f) })
		isChanged := earlier >= 0
		isFolder := key(f) == "defaults.run.working-directory"
		if isChanged && isFolder && c.file.commit.followsMove(change.removed[earlier], f) {
			continue
		}
		isRetuned := isChanged && ciTunesCheck(key(f))
		if isRetuned || ciSteers(key(f)) {
			c.name(signal{"sets " + key(f) + " for " + job.String(), f.line, f.text})
		}
	}
	for _, f := range code.Without(change.removed, change.added, key) {
		if ciTunesCheck(key(f)) {
			c.name(signal{"removes " + key(f) + " from " + job.String(), c.file.whereItStood(f.line), "removes " + f.text})
		}
	}
}
