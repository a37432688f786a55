package signals

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/findings/plain"
)

// compareMatrix names the runs that a job loses.
func (c *ciChange) compareMatrix(old, job *ciJob) {
	change := withoutWidened(between(old.matrix, job.matrix))
	had, has := ciByKey(old.matrix), ciByKey(job.matrix)
	allLost, allGained := ciByKey(change.removed), ciByKey(change.added)
	goesWithFolder := len(change.removed) > 0 && c.file.commit.namesLostFolder(joinFacts(change.removed))
	for _, f := range change.removed {
		lost, gained := allLost[ciKeyOf(f)], allGained[ciKeyOf(f)]
		mayTakeOver := func(now fact) bool { return has[ciKeyOf(f)] == nil && had[ciKeyOf(now)] == nil }
		takesOver := func(now fact) bool { return mayTakeOver(now) && ciValueOf(now) == ciValueOf(f) }
		isSplit := len(gained) > len(lost)
		isRenamed := slices.ContainsFunc(change.added, takesOver)
		losesNoRun := isSplit || isRenamed || strings.Contains(f.text, "exclude.")
		if losesNoRun || goesWithFolder {
			continue
		}
		title := "removes " + quote(f.text) + " from " + job.String()
		s := signal{title, c.file.whereItStood(f.line), title}
		switch {
		case len(gained) > 0 && strings.Contains(f.text+gained[0].text, "${{"): // which may well come to the same
			s.title, s.key = "changes "+job.String()+": "+quote(gained[0].text), job.id+gained[0].text
		case len(gained) == len(lost):
			now := gained[slices.Index(lost, f)]
			if ciRaisesFloor(f, now) {
				continue
			}
			s.key = job.id + f.text + now.text
			s.title = "changes or removes " + quote(f.text) + " in " + job.String()
			if len(lost) == 1 {
				s.title = "changes " + job.String() + ": " + quote(f.text) + " becomes " + quote(ciValueOf(now))
			}
		case slices.ContainsFunc(change.added, mayTakeOver):
			s.title = "renames or removes " + quote(f.text) + " in " + job.String()
		case slices.ContainsFunc(job.matrix, func(kept fact) bool { return kept.text == f.text }):
			s.title = "removes an entry with " + quote(f.text) + " from " + job.String()
		}
		c.name(s)
	}
	for _, f := range change.added {
		if plain.Mentions(f.text, "exclude.", "self-hosted") && !strings.HasSuffix(f.text, " = ") {
			c.name(signal{title: "adds " + quote(f.text) + " to " + job.String(), line: f.line})
		}
	}
}

func ciByKey(facts []fact) map[string][]fact {
	byKey := map[string][]fact{}
	for _, f := range facts {
		byKey[ciKeyOf(f)] = append(byKey[ciKeyOf(f)], f)
	}
	return byKey
}

// ciRaisesFloor reports whether a number that a result must reach goes up.
func ciRaisesFloor(old, now fact) bool {
	from, fromErr := strconv.ParseFloat(ciValueOf(old), 64)
	to, toErr := strconv.ParseFloat(ciValueOf(now), 64)
	return fromErr == nil && toErr == nil && to >= from && infraTellsOf(ciKeyOf(old), "min minimum floor")
}
