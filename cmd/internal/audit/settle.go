package audit

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// assignStatus gives an item its status. answers are the decisions with its text,
// in its own commit or later, newest first.
func (a *auditor) assignStatus(item *Item, answers []*Decision) error {
	if at := slices.IndexFunc(answers, (*Decision).ByBot); at >= 0 {
		item.BotAnswer = answers[at]
		answers = slices.DeleteFunc(slices.Clone(answers), (*Decision).ByBot)
	}
	exempt := a.exempts(item.Commit)
	switch {
	case item.Finding.Observe:
		item.Status = Observed
		return nil
	case len(answers) == 0 || exempt:
		item.Status = Unanswered
		return nil
	case item.Change.Path == "":
		about, err := a.answersAbout(item.Commit, answers)
		a.standard().assignByLatest(item, about)
		return err
	}
	var changes []seal.Subject
	if slices.ContainsFunc(answers, (*Decision).sealed) {
		var err error
		if changes, err = a.measureAll(item); err != nil {
			return err
		}
	}
	a.standard().assignBySeals(item, changes, answers)
	return nil
}

// measureAll returns the changes of which a seal must cover one: for a merge, that from any parent.
func (a *auditor) measureAll(item *Item) ([]seal.Subject, error) {
	changes := []gitx.Change{item.Change}
	if item.merge != nil {
		changes = item.merge.fromParents
	}
	subjects := make([]seal.Subject, len(changes))
	for i, change := range changes {
		measured, err := a.measure(change)
		if err != nil {
			return nil, err
		}
		subjects[i] = seal.SubjectOf(a.objects, measured)
	}
	return subjects, nil
}

// answersAbout returns the answers that name a commit, or that named one which a rebase has since replaced.
func (a *auditor) answersAbout(commit *Commit, answers []*Decision) ([]*Decision, error) {
	var about []*Decision
	for _, d := range answers {
		concerns := d.names(commit)
		if !concerns {
			var err error
			if concerns, err = a.moves.orphaned(d.Commit); err != nil {
				return nil, err
			}
		}
		if concerns {
			about = append(about, d)
		}
	}
	return about, nil
}

// names reports whether a decision is in a commit, or in one that revisits it.
func (d *Decision) names(commit *Commit) bool {
	return d.Commit == commit || slices.ContainsFunc(d.Commit.Revisits, func(id string) bool {
		return strings.HasPrefix(string(commit.ID), id)
	})
}

// assignByLatest gives its status to an item that has no content, such as a command.
func (s standard) assignByLatest(item *Item, about []*Decision) {
	item.Status = Unanswered
	for _, d := range slices.Backward(about) {
		status := s.statusOf(d)
		if item.Finding.Kind == findings.KindCommand && trailer.Answered(d.Choice) && status != Stale {
			status = s.statusOfCommand(d)
		}
		// A squash lists a finding as open beside its answer, and an outsider cannot void an authority's accept.
		reopens := item.Answer() != nil && !trailer.Answered(d.Choice)
		overrules := item.Status == Accepted && status == NoAuthority
		if reopens || overrules {
			continue
		}
		item.Status, item.Answers = status, []*Decision{d}
	}
}

// answersInForce are a finding's decisions about one change that no later one has replaced, by kind.
type answersInForce struct {
	accepts  []*Decision // sealed, oldest first
	refusal  *Decision   // a decline or referral of the whole change; nothing older counts
	partial  *Decision   // the same, of one part of a squash
	partials []*Decision // all such
	unsealed *Decision   // an accept
	open     *Decision
	observed *Decision
	stale    *Decision // an answer that is meant for the change, whether or not its seal covers it
}

func (s standard) inForce(item *Item, changes []seal.Subject, answers []*Decision) (held answersInForce) {
	latest := map[findings.Digest]*Decision{}
	for _, d := range answers {
		if held.refusal != nil {
			break
		}
		if d.Seal == nil {
			if d.names(item.Commit) {
				held.addUnsealed(d)
			}
			continue
		}
		later := latest[d.Seal.Change.Digest]
		if later == nil {
			if d.Choice != findings.Accept || s.authorised(d) {
				latest[d.Seal.Change.Digest] = d
			}
		} else if later.Choice != d.Choice || later.Scope != d.Scope {
			continue
		}
		held.addSealed(d, item, changes)
	}
	slices.Reverse(held.accepts)
	return held
}

func (held *answersInForce) addUnsealed(d *Decision) {
	switch {
	case d.Choice == findings.Open:
		held.open = cmp.Or(held.open, d)
	case d.Choice == findings.Observed:
		held.observed = d
	case d.Choice != findings.Accept:
		held.refusal = d
	case d.Broken:
		held.stale = cmp.Or(held.stale, d)
	case held.open == nil:
		held.unsealed = cmp.Or(held.unsealed, d)
	}
}

func (held *answersInForce) addSealed(d *Decision, item *Item, changes []seal.Subject) {
	switch {
	case d.Choice == findings.Accept:
		held.accepts = append(held.accepts, d)
		if d.names(item.Commit) {
			held.stale = cmp.Or(held.stale, d)
		}
	case cover(changes, []*Decision{d}) != nil:
		held.refusal = d
	case d.Commit == item.Commit:
		held.partial, held.partials = cmp.Or(held.partial, d), append(held.partials, d)
	}
}

// assignBySeals gives its status to an item that has content.
func (s standard) assignBySeals(item *Item, changes []seal.Subject, answers []*Decision) {
	held := s.inForce(item, changes, answers)
	fallsShort := func(d *Decision) bool { return s.statusOf(d) != Accepted }
	valid := slices.DeleteFunc(slices.Clone(held.accepts), fallsShort)
	used := coverInTurn(item, changes, valid)
	if used == nil {
		used = held.addUp(item, changes, valid)
	}
	if used == nil && len(valid) < len(held.accepts) {
		used = coverInTurn(item, changes, held.accepts)
	}
	if used == nil && len(valid) < len(held.accepts) {
		used = held.addUp(item, changes, held.accepts)
	}
	if used != nil {
		item.Status, item.Answers = Accepted, used
		if at := slices.IndexFunc(used, fallsShort); at >= 0 {
			item.Status = s.statusOf(used[at]) // the accept that falls short goes last, where reports look
			item.Answers = append(slices.Delete(slices.Clone(used), at, at+1), used[at])
		}
		return
	}
	if item.Finding.Rule != "" { // the policy asks about it, whatever the committer's policy did
		held.observed = nil
	}
	d := cmp.Or(held.unsealed, held.refusal, held.partial, held.open, held.stale, held.observed)
	if d == nil {
		item.Status = Unanswered
		return
	}
	item.Status, item.Answers = s.statusOf(d), []*Decision{d}
	if d == held.stale {
		item.Status, item.stale = Stale, true
	}
	if d == held.partial { // its seal holds if the commit's seals, whatever they answer, add up to the change
		own := slices.DeleteFunc(slices.Clone(answers), func(d *Decision) bool {
			return d.Seal == nil || d.Commit != item.Commit
		})
		item.stale = cover(changes, own) == nil && account(item, own) == nil
	}
	// Its answers were about signals alone, and a squash has left none of them.
	onlySignals := !slices.ContainsFunc(answers, func(d *Decision) bool {
		return d.names(item.Commit) && d.Seal != nil && d.Seen == findings.Seen{}
	})
	if item.Finding.Rule == "" && item.stale && !d.Broken && onlySignals {
		item.stale = false
		item.undo()
	}
}

// addUp returns those of some accepts that settle a squash which they do not cover alone. Beside the declined
// parts that they have reworked, they either cover it or have seen all there is to it.
func (held *answersInForce) addUp(item *Item, changes []seal.Subject, accepts []*Decision) []*Decision {
	if held.refusal != nil {
		return nil
	}
	own := lists.Where(slices.Concat(accepts, held.partials), func(d *Decision) bool { return d.Commit == item.Commit })
	slices.SortFunc(own, func(a, b *Decision) int { return b.age - a.age })
	if used := acceptsAmong(cover(changes, own)); len(used) > 0 {
		return used
	}
	return acceptsAmong(account(item, own))
}

// account returns, oldest first, those of the decisions in an item's own commit that have seen all there is to it.
// One in a later commit could be about the same signal in another change.
func account(item *Item, decisions []*Decision) []*Decision {
	own := lists.Where(decisions, func(d *Decision) bool { return d.Commit == item.Commit })
	slices.SortFunc(own, func(a, b *Decision) int { return b.age - a.age })
	answers := make([]findings.Answer, len(own))
	for i, d := range own {
		answers[i] = d.Answer()
		if d.reworkedByAny(own) { // its signals went or were asked again, so one that is back is new
			answers[i].Seen.Marks = ""
		}
	}
	var used []*Decision
	for _, i := range seal.Account(*item.Finding, answers) {
		used = append(used, own[i])
	}
	return used
}

// coverInTurn tries the commit's own accepts, then all, then each later one
// alone: a seal left over from another base must not spoil one that fits.
func coverInTurn(item *Item, changes []seal.Subject, accepts []*Decision) []*Decision {
	own := 0
	for own < len(accepts) && accepts[own].Commit == item.Commit {
		own++
	}
	if used := cover(changes, accepts[:own]); used != nil || own == len(accepts) {
		return used
	}
	if used := cover(changes, accepts); used != nil {
		return used
	}
	for i := range accepts[own:] {
		if used := cover(changes, accepts[own+i:own+i+1]); used != nil {
			return used
		}
	}
	return nil
}

// cover returns those of the sealed decisions, given oldest first, that cover one of the changes.
func cover(changes []seal.Subject, sealed []*Decision) []*Decision {
	if len(sealed) == 0 {
		return nil
	}
	seals := make([]findings.Change, len(sealed))
	for i, d := range sealed {
		seals[i] = d.Seal.Change
	}
	for _, change := range changes {
		if indexes, ok := seal.Cover(change, seals); ok {
			used := make([]*Decision, len(indexes))
			for i, index := range indexes {
				used[i] = sealed[index]
			}
			return used
		}
	}
	return nil
}
