package commit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/ledger"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// itemFinder finds the items in some changes, each with the answers that it has so far.
type itemFinder struct {
	Flow
	policy  *policy.Policy
	objects *gitx.Objects
	parent  gitx.ObjectID // the commit that the changes lead from
	// beside and merge are as in content.
	beside  []gitx.Change
	merge   signals.Merge
	entries ledger.Entries
	// carded reports whether a file's findings are put to a person. Any other's
	// only receive the answers that already cover them.
	carded func(path string) bool
	// recorded holds, by finding, the decisions in the commits that this one replaces or quotes.
	recorded map[string][]findings.Answer
}

func strict(p *policy.Policy) bool { return p.Decisions.Mode == policy.Strict }

// items returns the items for some changes and commands, in the card's order.
func (w itemFinder) items(ctx context.Context, changes []gitx.Change, commands []findings.Finding) ([]item, error) {
	if err := w.recallSpent(ctx, changes); err != nil {
		return nil, err
	}
	derived, err := w.derive(ctx, changes)
	if err != nil {
		return nil, err
	}
	for _, command := range commands {
		run := standInChange(command.Raised.Format(time.RFC3339Nano))
		derived = append(derived, card.Item{Finding: command, Change: run})
	}
	anyCarded := slices.ContainsFunc(gitx.Paths(changes), w.carded)
	var items []item
	for _, shown := range derived {
		it, finding := item{Item: shown, subject: seal.SubjectOf(w.objects, shown.Change)}, shown.Finding
		if finding.Observe {
			it.leave(findings.Observed)
		} else {
			it.said, err = w.store().AnswersTo(finding)
			if err != nil {
				return nil, err
			}
			it.findCover(w.recorded[finding.Text], strict(w.policy))
		}
		carded := anyCarded || finding.Kind == findings.KindCommand
		if finding.Path != "" {
			carded = w.carded(finding.Path)
		}
		covered := it.settled() && !finding.Observe
		if carded || covered {
			items = append(items, it)
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return a.Finding.Raised.Compare(b.Finding.Raised) })
	return items, nil
}

// recallSpent sorts out which of the stored answers about some changes are spent,
// and adds to recorded those that can serve again.
func (w itemFinder) recallSpent(ctx context.Context, changes []gitx.Change) error {
	if !w.store().MayHaveAnswers() {
		return nil
	}
	var spent []findings.Answer
	for _, change := range changes {
		if err := w.spendRecorded(ctx, change.Path, w.parent); err != nil {
			return err
		}
		lately, err := w.store().SpentAbout(change.Path, time.Now().Add(-rearranging))
		if err != nil {
			return err
		}
		spent = append(spent, lately...)
	}
	answers, err := w.rearranged(ctx, spent, w.parent)
	for _, answer := range answers {
		w.recorded[answer.Finding] = append(w.recorded[answer.Finding], answer)
	}
	return err
}

// derive returns the findings in those of the changes that may need a trailer.
func (w itemFinder) derive(ctx context.Context, changes []gitx.Change) ([]card.Item, error) {
	content := gate.Changes{Parent: w.parent, Beside: slices.Concat(changes, w.beside), Content: w.objects}
	changes, err := w.relevant(changes)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	content.Files, content.Providers = changes, w.Gate.TrustedProviders(w.policy, w.Repo)
	content.LooksIntoLFS = true
	found, err := w.find(ctx, w.Gate.Loader().WithAllowed(w.policy, w.Repo), content, w.merge)
	if err != nil {
		return nil, err
	}
	found = append(found, w.raisedByCalls(found, changes)...)
	byPath := make(map[string]gitx.Change, len(changes))
	var versions []string
	for _, change := range changes {
		byPath[change.Path] = change
		versions = append(versions, change.Path, string(change.New.Blob))
	}
	whole := standInChange(versions...)
	first := make(map[string]findings.Finding, len(w.entries.Open))
	for _, finding := range w.entries.Open {
		first[finding.Text] = finding
	}
	now := time.Now().UTC()
	items := make([]card.Item, len(found))
	for i, finding := range found {
		finding.Session = cmp.Or(first[finding.Text].Session, w.Session)
		finding.Raised = cmp.Or(first[finding.Text].Raised, now)
		items[i] = card.Item{Finding: finding, Change: whole}
		change, inFile := byPath[finding.Path]
		if !inFile {
			items[i].Finding.Path = ""
			continue
		}
		items[i].Change, err = seal.Measure(w.objects, change)
		if err != nil {
			return nil, err
		}
	}
	card.PairMoves(items, w.objects, content.Beside, signals.Moves)
	return items, nil
}

// find is gate.Find as the audit will repeat it. A partial clone fetches the changed files together, and no others.
func (f Flow) find(
	ctx context.Context, p *policy.Policy, changes gate.Changes, merge signals.Merge,
) ([]findings.Finding, error) {
	if f.Repo.IsPartial() {
		_ = f.Repo.FetchBlobs(changes.Files) // what stays missing is asked about, in a sensitive place
		changes.Content = f.Repo.Offline().Objects()
		defer changes.Content.Close()
	}
	changes.Signals = signals.NewReader(changes.Content).Merging(merge)
	return gate.Find(ctx, p, changes)
}

// raisedByCalls returns the recorded edits that the content cannot show, because
// their rule also looks at the call: its tool, its input or the hour.
func (w itemFinder) raisedByCalls(found []findings.Finding, changes []gitx.Change) []findings.Finding {
	return lists.Where(ledger.Unconfirmed(w.entries.Open, changes, found), ledger.ByCall(w.policy))
}

// relevant keeps a person's own work from the providers, unless it has answers waiting for it.
func (w itemFinder) relevant(changes []gitx.Change) ([]gitx.Change, error) {
	held, recorded := lists.SetOf(gitx.Paths(changes)), map[string][]findings.Answer{}
	for text, answers := range w.recorded {
		path := findings.Parse(text).PathAmong(held.Has)
		recorded[path] = append(recorded[path], lists.Where(answers, sealed)...)
	}
	var kept []gitx.Change
	for _, change := range changes {
		keep, err := w.carded(change.Path), error(nil)
		if !keep {
			keep, err = w.hasAnswers(change, recorded[change.Path])
		}
		if err != nil {
			return nil, err
		}
		if keep {
			kept = append(kept, change)
		}
	}
	return kept, nil
}

func (w itemFinder) hasAnswers(change gitx.Change, recorded []findings.Answer) (bool, error) {
	if slices.ContainsFunc(recorded, func(a findings.Answer) bool { return a.Seen != findings.Seen{} }) {
		return true, nil
	}
	answers, err := w.store().AnswersAbout(change.Path)
	answers = append(answers, recorded...)
	if err != nil || len(answers) == 0 {
		return false, err
	}
	measured, err := seal.Measure(w.objects, change)
	return err == nil && len(covering(seal.SubjectOf(w.objects, measured), answers)) > 0, err
}
