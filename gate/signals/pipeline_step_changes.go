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
	hadName := map[string]bool{}
	for _, was := range removed {
		hadName[was.name] = true
	}
	for _, was := range ciWork(removed) {
		// Any change to a privileged job is asked about through its facts.
		if was.role == ciWorks && old.isGuarded() {
			continue
		}
		// A step that keeps its name is its own successor, and no other's.
		heirs := slices.DeleteFunc(slices.Clone(added), func(s *ciStep) bool {
			return s.name != "" && s.name != was.name && hadName[s.name]
		})
		i := ciSuccessor(was, heirs)
		if isGuess := i >= 0 && heirs[i].name != was.name; isGuess && c.moved(old, was) {
			continue
		}
		if i >= 0 {
			c.compareStep(was, heirs[i])
			added = slices.DeleteFunc(added, func(s *ciStep) bool { return s == heirs[i] })
		} else if !c.moved(old, was) && !c.file.commit.namesLostFolder(was.signature()) {
			c.name(c.lostStep(job, was, added))
		}
	}
	for _, step := range added {
		if step.role == ciReleases {
			c.name(signal{c.wordRelease(job, step), step.line, step.signature()})
		}
	}
}

func (c *ciChange) compareStep(was, now *ciStep) {
	edit, matters := ciEdit(was, now)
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
		isThere := func(one fact) bool { return strings.Contains(f.new.text(), one.text) }
		if isCalled && 2*len(slices.DeleteFunc(slices.Clone(lost), isThere)) < len(lost) {
			return f.path
		}
	}
	return ""
}

// lostStep words a step that has no successor among some new ones, although its command may stand in one of them.
func (c *ciChange) lostStep(job *ciJob, was *ciStep, added []*ciStep) signal {
	title := "removes " + was.String() + " from " + job.String()
	if heir := slices.IndexFunc(added, was.livesOnIn); heir >= 0 {
		return signal{"replaces " + was.String() + " with " + added[heir].String(), added[heir].line, title}
	}
	return signal{title, c.file.whereItStood(was.line), title}
}

// wordRelease words a step that releases, in a job that did not have it.
func (c *ciChange) wordRelease(job *ciJob, step *ciStep) string {
	runsSame := func(s *ciStep) bool { return s.command == step.command }
	for _, old := range c.before.jobs {
		if c.after.job(old.id) == nil && slices.ContainsFunc(old.steps, runsSame) {
			return "makes " + job.String() + " run " + step.command + ", as " + old.String() + " did"
		}
	}
	return "adds a step that runs " + step.command
}

// livesOnIn reports whether a longer script runs the command that gives a step its role.
func (s *ciStep) livesOnIn(other *ciStep) bool {
	isLonger := s.action == "" && other.command != "" && len(other.facts) > 1
	return isLonger && strings.Contains(other.signature(), strings.TrimSuffix(s.command, "…"))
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
	sharesName := strings.Contains(now.name, was.name) || strings.Contains(was.name, now.name)
	if !sharesName && was.command != now.command { // it may well be another step
		return "replaces " + was.String() + " with " + now.String()
	}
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
	words := func(text string) []string { return strings.Fields(redact.Text(text)) }
	return cmp.Or(wordChange(words(old), words(now)), quote(now))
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
