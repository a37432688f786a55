package audit

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// settle gives an item its status. answers are the decisions with its text, in its own commit or later, newest first.
func (a *auditor) settle(item *Item, answers []*Decision) error {
	switch {
	case item.Finding.Observe:
		item.Status = Observed
		return nil
	case len(answers) == 0 || a.AgentsOnly && item.Commit.Agent == "":
		item.Status = Unanswered
		return nil
	case item.Change.Path == "":
		return a.settleByName(item, answers)
	}
	var changes []findings.Change
	if slices.ContainsFunc(answers, func(d *Decision) bool { return d.Seal != nil }) {
		var err error
		if changes, err = a.measureAll(item); err != nil {
			return err
		}
	}
	a.standard().settle(item, changes, answers)
	return nil
}

// measureAll returns the changes of which a seal must cover one: for a merge, that from any parent.
func (a *auditor) measureAll(item *Item) ([]findings.Change, error) {
	changes := []gitx.Change{item.Change}
	if item.merge != nil {
		changes = item.merge.fromParents
	}
	measured := make([]findings.Change, len(changes))
	for i, change := range changes {
		var err error
		if measured[i], err = a.measure(change); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// settleByName settles a finding that has no content, by the latest answer that names its commit.
func (a *auditor) settleByName(item *Item, answers []*Decision) error {
	var about []*Decision
	for _, d := range answers {
		concerns := d.names(item.Commit)
		if !concerns {
			var err error
			if concerns, err = a.moves.orphaned(d.Commit); err != nil {
				return err
			}
		}
		if concerns {
			about = append(about, d)
		}
	}
	a.standard().settleByName(item, about)
	return nil
}

// names reports whether a decision is in a commit, or in one that revisits it.
func (d *Decision) names(commit *Commit) bool {
	return d.Commit == commit || slices.ContainsFunc(d.Commit.Revisits, func(id string) bool { return strings.HasPrefix(string(commit.ID), id) })
}

func (s standard) settleByName(item *Item, about []*Decision) {
	item.Status = Unanswered
	for _, d := range slices.Backward(about) {
		status := s.statusOf(d)
		if item.Finding.Kind == findings.KindCommand && trailer.Answered(d.Choice) && status != Stale {
			status = s.statusOfCommand(d)
		}
		// A squash lists a finding as open beside its answer, and an outsider cannot void an authority's accept.
		if item.Answer() != nil && !trailer.Answered(d.Choice) || item.Status == Accepted && status == NoAuthority {
			continue
		}
		item.Status, item.Answers = status, []*Decision{d}
	}
}

// standing is what a finding's decisions come to for one change, once later ones have replaced earlier.
type standing struct {
	accepts  []*Decision // sealed, oldest first
	refusal  *Decision   // a decline or referral of the whole change; nothing older counts
	partial  *Decision   // the same, of one part of a squash
	unsealed *Decision   // an accept
	open     *Decision
	observed *Decision
	stale    *Decision // an answer that is meant for the change, whether or not its seal covers it
}

func (s standard) weigh(item *Item, changes []findings.Change, answers []*Decision) (w standing) {
	latest := map[findings.Digest]*Decision{}
	for _, d := range answers {
		if w.refusal != nil {
			break
		}
		if d.Seal == nil {
			if d.names(item.Commit) {
				w.addUnsealed(d)
			}
			continue
		}
		later := latest[d.Seal.Change.Digest]
		if later != nil && (later.Choice != d.Choice || later.Scope != d.Scope) {
			continue
		}
		if later == nil && (d.Choice != findings.Accept || s.authorised(d)) {
			latest[d.Seal.Change.Digest] = d
		}
		w.addSealed(d, item, changes)
	}
	slices.Reverse(w.accepts)
	return w
}

func (w *standing) addUnsealed(d *Decision) {
	switch {
	case d.Choice == findings.Open:
		w.open = cmp.Or(w.open, d)
	case d.Choice == findings.Observed:
		w.observed = d
	case d.Choice != findings.Accept:
		w.refusal = d
	case d.Broken:
		w.stale = cmp.Or(w.stale, d)
	case w.open == nil:
		w.unsealed = cmp.Or(w.unsealed, d)
	}
}

func (w *standing) addSealed(d *Decision, item *Item, changes []findings.Change) {
	switch {
	case d.Choice == findings.Accept:
		if w.accepts = append(w.accepts, d); d.names(item.Commit) {
			w.stale = cmp.Or(w.stale, d)
		}
	case cover(changes, []*Decision{d}) != nil:
		w.refusal = d
	case d.Commit == item.Commit:
		w.partial = cmp.Or(w.partial, d)
	}
}

func (s standard) settle(item *Item, changes []findings.Change, answers []*Decision) {
	w := s.weigh(item, changes, answers)
	valid := slices.DeleteFunc(slices.Clone(w.accepts), func(d *Decision) bool { return s.statusOf(d) != Accepted })
	if used := coverInTurn(item, changes, valid); used != nil {
		item.Status, item.Answers = Accepted, used
		return
	}
	if len(valid) < len(w.accepts) {
		if used := coverInTurn(item, changes, w.accepts); used != nil {
			item.Status, item.Answers = Accepted, used
			if at := slices.IndexFunc(used, func(d *Decision) bool { return s.statusOf(d) != Accepted }); at >= 0 {
				item.Status, item.Answers = s.statusOf(used[at]), append(slices.Delete(slices.Clone(used), at, at+1), used[at])
			}
			return
		}
	}
	if item.Finding.Rule != "" { // the policy asks about it, whatever the committer's policy did
		w.observed = nil
	}
	d := cmp.Or(w.unsealed, w.refusal, w.partial, w.open, w.stale, w.observed)
	if d == nil {
		item.Status = Unanswered
		return
	}
	item.Status, item.Answers = s.statusOf(d), []*Decision{d}
	if d == w.stale {
		item.Status, item.stale = Stale, true
	}
	if d == w.partial { // its seal holds if the commit's seals, whatever they answer, add up to the change
		own := slices.DeleteFunc(slices.Clone(answers), func(d *Decision) bool { return d.Seal == nil || d.Commit != item.Commit })
		item.stale = cover(changes, own) == nil
	}
}

// coverInTurn tries the commit's own accepts, then all, then each later one
// alone: a seal left over from another base must not spoil one that fits.
func coverInTurn(item *Item, changes []findings.Change, accepts []*Decision) []*Decision {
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
func cover(changes []findings.Change, sealed []*Decision) []*Decision {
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
