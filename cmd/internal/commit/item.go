package commit

import (
	"fmt"
	"hash/fnv"
	"slices"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/seal"
)

// item is one finding in a commit, with what has been said about it.
type item struct {
	card.Item
	subject seal.Subject // its change
	// said holds the store's answers to the finding, about any change, oldest first.
	said []findings.Answer
	// cover holds the answers that settle it, and that its commit will record.
	cover []findings.Answer
}

func (it item) settled() bool { return len(it.cover) > 0 }

// exact returns the latest answer about exactly the item's change.
func (it item) exact() (findings.Answer, bool) {
	for _, answer := range slices.Backward(it.said) {
		if answer.Change == it.Change {
			return answer, true
		}
	}
	return findings.Answer{}, false
}

// stoppedBy reports whether an answer keeps the item out of a commit.
func (it item) stoppedBy(answer findings.Answer, strict bool) bool {
	return card.Card{Strict: strict}.Stops(it.Item, answer.Choice)
}

// objection returns the answer, if any, by which a person has refused exactly this change.
func (it item) objection(strict bool) (findings.Answer, bool) {
	answer, found := it.exact()
	return answer, found && it.stoppedBy(answer, strict)
}

// findCover works out the item's cover from what was said and from the trailers of other commits.
func (it *item) findCover(recorded []findings.Answer, strict bool) {
	it.cover = nil
	if answer, found := it.exact(); found {
		if !it.stoppedBy(answer, strict) {
			it.cover = []findings.Answer{answer}
		}
		return
	}
	if it.Change.Path == "" {
		return
	}
	usable := func(a findings.Answer) bool { return answered(a) && sealed(a) && !it.stoppedBy(a, strict) }
	it.cover = covering(it.subject, lists.Where(distinct(slices.Concat(recorded, it.said)), usable))
	if it.settled() {
		return
	}
	seen := accounting(it.Finding, recorded)
	if !slices.ContainsFunc(seen, func(a findings.Answer) bool { return it.stoppedBy(a, strict) }) {
		it.cover = seen
	}
}

// accounting returns those of some committed answers that have seen all there is to a finding, or none.
func accounting(finding findings.Finding, recorded []findings.Answer) []findings.Answer {
	var used []findings.Answer
	for _, i := range seal.Account(finding, recorded) {
		used = append(used, recorded[i])
	}
	return used
}

// recording returns the item's cover as its commit records it. An answer that settles it alone has seen all of it.
func (it item) recording() []findings.Answer {
	cover := slices.Clone(it.cover)
	if len(cover) == 1 && sealed(cover[0]) && cover[0].Seen == (findings.Seen{}) {
		cover[0].Seen = seal.Seen(it.Finding)
	}
	return cover
}

// covering returns those of the answers that together cover a change, or none.
func covering(change seal.Subject, answers []findings.Answer) []findings.Answer {
	seals := make([]findings.Change, len(answers))
	for i, answer := range answers {
		seals[i] = answer.Change
	}
	used, _ := seal.Cover(change, seals)
	var cover []findings.Answer
	for _, i := range used {
		cover = append(cover, answers[i])
	}
	return cover
}

// leave records that nobody answered the item.
func (it *item) leave(choice findings.Choice) {
	decision := findings.Decision{Finding: it.Finding.Text, Reply: findings.Reply{Choice: choice}}
	it.cover = []findings.Answer{{Decision: decision}}
}

// outdated returns the answers to earlier versions of the item's change.
func (it item) outdated() []findings.Answer {
	return lists.Where(it.said, func(a findings.Answer) bool {
		return a.Change.Path != "" && a.Change.Old == it.Change.Old && a.Change != it.Change
	})
}

// standInChange stands in for the change of a finding that concerns no one file, so
// that its answer too holds for what the person saw and for nothing later.
func standInChange(parts ...string) findings.Change {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q", parts)
	return findings.Change{Digest: findings.Digest(hash.Sum64())}
}
