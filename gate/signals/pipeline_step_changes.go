package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

func (c *ciChange) compareSteps(old, job *ciJob) {
	removed, added := code.Differences(old.steps, job.steps, (*ciStep).signature)
	if len(ciWork(removed)) > 0 && ciAreJoined(removed, added) {
		// In PowerShell, and in one entry of GitLab's, only the last command's failure may count.
		c.name(signal{title: "joins steps of " + job.String(), line: added[0].line})
		return
	}
	removed = slices.DeleteFunc(removed, func(was *ciStep) bool {
		return !slices.ContainsFunc(added, was.sharesName) && was.role != ciPrepares && c.moved(old, was)
	})
	pairs := ciPairSteps(removed, added)
	for _, pair := range pairs {
		switch was := pair.was; {
		case was == nil, was.role == ciPrepares:
		case was.role == ciWorks && old.isGuarded(): // any change to it is asked about through its facts
		case pair.now != nil:
			c.compareStep(pair)
		case !c.file.commit.namesLostFolder(was.signature()):
			c.name(c.file.ciLostStep(was, " from "+job.String(), pairs))
		}
	}
	for _, pair := range pairs {
		if s, isNew := pair.newRelease(); isNew {
			if c.mayHaveMoved(job, pair.now.mayBeIn) {
				s.title = c.wordArrival(job) + ", which runs " + pair.now.command
			}
			c.name(s)
		}
	}
}

func (c *ciChange) compareStep(pair ciPair) {
	was, now := pair.was, pair.now
	edit, matters := pair.edit()
	if !matters || c.followsFolder(was, now) {
		return
	}
	isAsSure := was.when == now.when && cmp.Or(now.excuse, was.excuse) == was.excuse
	if script := c.scriptWith(was, now); script != "" && isAsSure {
		edit.title = "moves commands of " + was.String() + " to " + script
	}
	c.name(edit)
}

// scriptWith returns the commit's file that a step newly calls, if that has most of the lines that the step has lost.
func (c *ciChange) scriptWith(was, now *ciStep) string {
	lost := between(was.facts, now.facts).removed
	for _, f := range c.file.commit.files {
		isCalled := strings.Contains(now.signature(), f.path) && !strings.Contains(was.signature(), f.path)
		isThere := func(one fact) bool {
			return strings.Contains(f.new.text(), one.text) && !strings.Contains(f.old.text(), one.text)
		}
		if isCalled && 2*len(slices.DeleteFunc(slices.Clone(lost), isThere)) < len(lost) {
			return f.path
		}
	}
	return ""
}

// ciLostStep words a step that has no successor, although its command may stand in one of the new ones.
func (f *file) ciLostStep(was *ciStep, place string, pairs []ciPair) signal {
	title := "removes " + was.String() + place
	words := strings.Fields(strings.TrimSuffix(was.command, "…"))
	for _, pair := range pairs {
		sought := words
		if pair.was == nil { // a step that is no other's successor needs less likeness
			sought = words[:min(len(words), 2)]
		}
		if pair.now != nil && strings.Contains(pair.now.signature(), strings.Join(sought, " ")) {
			return signal{"changes or removes " + was.String(), pair.now.line, title}
		}
	}
	return signal{title, f.whereItStood(was.line), title}
}

// newRelease names a step that releases, unless it did so before.
func (p ciPair) newRelease() (s signal, isNew bool) {
	if p.now == nil || p.now.role != ciReleases {
		return s, false
	}
	s = signal{"adds a step that runs " + p.now.command, p.now.line, p.now.signature()}
	if p.was != nil {
		s.title = "changes " + p.now.String() + ", which runs " + p.now.command
	}
	return s, p.was == nil || p.was.role != ciReleases
}

// edit is ciEdit, with a title that holds however sure the pair is.
func (p ciPair) edit() (s signal, matters bool) {
	s, matters = ciEdit(p.was, p.now)
	if p.isGuess {
		s.title = "changes or removes " + p.was.String()
	}
	return s, matters
}

// ciAreJoined reports whether fewer steps now run the same commands in the same order.
func ciAreJoined(before, after []*ciStep) bool {
	script := func(steps []*ciStep) string {
		var facts []fact
		for _, step := range steps {
			facts = append(facts, step.facts...)
		}
		return joinFacts(facts)
	}
	return len(after) > 0 && len(after) < len(before) && script(before) == script(after)
}

// followsFolder reports whether all that a check no longer does named a folder that the commit moves or removes.
func (c *ciChange) followsFolder(was, now *ciStep) bool {
	lost := between(was.gist, now.gist).removed
	stays := func(f fact) bool { return !c.file.commit.namesLostFolder(f.text) }
	isAsSure := was.role != ciReleases && was.when == now.when && was.excuse == now.excuse
	return isAsSure && len(lost) > 0 && !slices.ContainsFunc(lost, stays)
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
	if was.isChore() && now.isChore() { // it matters only in how it can fail
		goesOn := func(f fact) bool { return !strings.HasPrefix(f.text, "exit") }
		change.removed = slices.DeleteFunc(change.removed, goesOn)
	}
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
		s.key = change.added[steers].text
		// A command that was there before may only now come to steer the step.
		if written := now.asWritten(change.added[steers]); !strings.Contains(was.signature(), written) {
			s.title = "adds " + quote(written) + " to " + was.String()
			if name, _, isSetting := strings.Cut(written, " = "); isSetting && strings.Contains(was.signature(), name+" = ") {
				s.title = "changes " + quote(name) + " in " + was.String()
			}
		}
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
	if slices.ContainsFunc(change.added, func(f fact) bool { return ciCommandOf(f) == lost }) {
		return "changes the script around " + quote(written) + " in " + was.String()
	}
	successor := ciLikest(written, now, change.added)
	if successor == "" && strings.Contains(now.signature(), written) { // it had that more than once
		return "changes " + was.String()
	}
	if len(change.added) == 0 {
		return "removes " + quote(written) + " from " + was.String()
	}
	program, _, _ := strings.Cut(written, " ")
	runsSame := func(f fact) bool { return slices.Contains(strings.Fields(now.asWritten(f)), program) }
	if successor == "" && slices.ContainsFunc(change.added, runsSame) {
		return "changes or removes " + quote(written) + " in " + was.String()
	}
	if successor == "" {
		return "rewrites " + was.String() + " without " + quote(written)
	}
	if words := ciInserted(written, successor); words != "" {
		return "adds " + quote(words) + " to " + was.String()
	}
	if words := ciInserted(successor, written); words != "" {
		return "removes " + quote(words) + " from " + was.String()
	}
	return "changes " + was.String() + ": " + ciDifference(written, successor)
}

// ciLikest returns the new line of a step that an old one has become: its only one, the same input, or else the one
// that keeps most of its words, if that is half. It returns "" if there is none.
func ciLikest(old string, step *ciStep, added []fact) (likest string) {
	if len(added) == 1 && len(step.gist) == 1 {
		return step.asWritten(added[0])
	}
	words := strings.Fields(old)
	fewestLost := len(words)/2 + 1
	for _, f := range added {
		line := step.asWritten(f)
		if input, _, _ := strings.Cut(old, " = "); strings.HasPrefix(line, input+" = ") {
			return line
		}
		if lost := len(code.Without(words, strings.Fields(line), strings.Clone)); lost < fewestLost {
			likest, fewestLost = line, lost
		}
	}
	return likest
}

// ciInserted returns the one run of words by which a command is longer than another, or "".
func ciInserted(shorter, longer string) string {
	few, many := strings.Fields(shorter), strings.Fields(longer)
	start := sameStart(few, many)
	end := len(many) - (len(few) - start)
	if start == 0 || end <= start || !slices.Equal(few[start:], many[end:]) {
		return ""
	}
	if slices.ContainsFunc(many[start:end], argv.Names("|| && | ;").Has) { // more than arguments
		return ""
	}
	return strings.Join(many[start:end], " ")
}

func (s *ciStep) asWritten(f fact) string { return cmp.Or(s.written[ciCommandOf(f)], ciCommandOf(f)) }

func ciCommandOf(f fact) string {
	command, _, _ := strings.Cut(f.text, ciWithin)
	return command
}

// ciDifference quotes a new text, or if it is long, says how it differs from the old one.
func ciDifference(old, now string) string {
	const fits = 70
	old, now = strings.TrimPrefix(strings.TrimSpace(old), "if: "), strings.TrimPrefix(now, "if: ")
	if len(now) <= fits {
		return quote(now)
	}
	if before, after, wraps := strings.Cut(now, "("+old+")"); wraps {
		return "adds " + quote(before+"(…)"+after)
	}
	before, after := strings.Fields(redact.Text(old)), strings.Fields(redact.Text(now))
	if !ciExtends(before, after) && !ciMostlySame(before, after, strings.Clone) { // they may be unrelated
		return quote(now)
	}
	return cmp.Or(wordChange(before, after), quote(now))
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
