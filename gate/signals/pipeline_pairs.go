package signals

import (
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// pairJobs gives each job the one that it was: that of the same id, or else a vanished one with most of its steps.
// A new job gets an empty one.
func (c *ciChange) pairJobs() map[*ciJob]*ciJob {
	earlier, vanished := map[*ciJob]*ciJob{}, c.vanishedJobs()
	for _, job := range c.after.jobs {
		earlier[job] = &ciJob{}
		if old := c.before.job(job.id); old != nil {
			earlier[job] = old
			continue
		}
		i := slices.IndexFunc(vanished, func(old *ciJob) bool {
			work := ciWork(old.steps)
			isOnlyOne := len(vanished) == 1 && len(c.before.jobs) == len(c.after.jobs)
			isLost := func(s *ciStep) bool { return !s.mayBeIn(job) }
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

func (c *ciChange) vanishedJobs() []*ciJob {
	return code.Without(c.before.jobs, c.after.jobs, func(j *ciJob) string { return j.id })
}

// ciPair is a step before and after a change. One that arrives has no was, and one that goes has no now.
type ciPair struct {
	was, now *ciStep
	isGuess  bool // a title must hold even if the two have nothing to do with each other
}

// ciLikenesses are the signs that one step has become another, from the surest down.
var ciLikenesses = []func(was, now *ciStep) bool{
	(*ciStep).sharesName,
	(*ciStep).sharesCommands,
	func(was, now *ciStep) bool { return was.command == now.command },
	func(was, now *ciStep) bool { return was.role == now.role && was.program() == now.program() },
}

// ciPairSteps returns a pair for each step that goes, in their order, and then one for each that is left to arrive.
func ciPairSteps(gone, come []*ciStep) []ciPair {
	pairs, free := make([]ciPair, len(gone)), slices.Clone(come)
	for i, was := range gone {
		pairs[i].was = was
	}
	for _, isLike := range ciLikenesses {
		for i, pair := range pairs {
			if pair.now != nil {
				continue
			}
			heirs := slices.DeleteFunc(slices.Clone(free), func(now *ciStep) bool { return !isLike(pair.was, now) })
			if len(heirs) == 0 {
				continue
			}
			now := slices.MinFunc(heirs, func(a, b *ciStep) int { return pair.was.distance(a) - pair.was.distance(b) })
			isRival := func(other ciPair) bool { return other.now == nil && isLike(other.was, now) }
			pairs[i].now = now
			pairs[i].isGuess = len(heirs) > 1 || slices.ContainsFunc(pairs, isRival) || pair.was.seemsOther(now)
			free = slices.DeleteFunc(free, func(s *ciStep) bool { return s == now })
		}
	}
	for _, now := range free {
		pairs = append(pairs, ciPair{now: now})
	}
	return pairs
}

func (s *ciStep) sharesName(other *ciStep) bool { return s.name != "" && s.name == other.name }

func (s *ciStep) sharesCommands(other *ciStep) bool {
	return ciMostlySame(s.gist, other.gist, ciCommandOf)
}

// seemsOther reports whether a step has another name, and more is different than some added or removed words.
func (s *ciStep) seemsOther(other *ciStep) bool {
	return s.name != other.name && !s.sharesCommands(other) && !ciExtends(s.words(), other.words())
}

func (s *ciStep) words() []string { return strings.Fields(s.signature()) }

func (s *ciStep) program() string {
	name, _, _ := strings.Cut(ciSameRunner(strings.Fields(s.command)), " ")
	return name
}

// distance counts the words that only one of two steps has.
func (s *ciStep) distance(other *ciStep) int {
	lost, gained := code.Differences(s.words(), other.words(), strings.Clone)
	return len(lost) + len(gained)
}

// mayBeIn reports whether a job has a step that this one may have become.
func (s *ciStep) mayBeIn(job *ciJob) bool {
	return slices.ContainsFunc(ciLikenesses, func(isLike func(was, now *ciStep) bool) bool {
		return slices.ContainsFunc(job.steps, func(now *ciStep) bool { return isLike(s, now) })
	})
}

// ciMostlySame reports whether two lists share over half of the longer one.
func ciMostlySame[T any](a, b []T, key func(T) string) bool {
	shared := len(a) - len(code.Without(a, b, key))
	return 2*shared > max(len(a), len(b))
}

// ciExtends reports whether either of two lists has all the words of the other.
func ciExtends(a, b []string) bool {
	onlyA, onlyB := code.Differences(a, b, strings.Clone)
	return len(onlyA) == 0 || len(onlyB) == 0
}
