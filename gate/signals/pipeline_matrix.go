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
	alike := func(facts []fact, like fact) []fact {
		return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return ciKeyOf(f) != ciKeyOf(like) })
	}
	for _, f := range change.removed {
		lost, gained := alike(change.removed, f), alike(change.added, f)
		isSplit := len(gained) > len(lost)
		isRenamed := len(alike(job.matrix, f)) == 0 && slices.ContainsFunc(change.added, func(now fact) bool {
			return ciValueOf(now) == ciValueOf(f) && len(alike(old.matrix, now)) == 0
		})
		losesNoRun := isSplit || isRenamed || strings.Contains(f.text, "exclude.")
		if losesNoRun || c.file.commit.namesLostFolder(joinFacts(change.removed)) {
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
			s.title = "changes " + job.String() + ": " + quote(f.text) + " becomes " + quote(ciValueOf(now))
			s.key = job.id + f.text + now.text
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

func ciValueOf(f fact) string { return strings.TrimPrefix(f.text, ciKeyOf(f)+" = ") }

// ciRaisesFloor reports whether a number that a result must reach goes up.
func ciRaisesFloor(old, now fact) bool {
	from, fromErr := strconv.ParseFloat(ciValueOf(old), 64)
	to, toErr := strconv.ParseFloat(ciValueOf(now), 64)
	return fromErr == nil && toErr == nil && to >= from && infraTellsOf(ciKeyOf(old), "min minimum floor")
}
