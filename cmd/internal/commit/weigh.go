package commit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// ledger is what agents have done in the worktree that no commit has recorded.
type ledger struct {
	open    []findings.Finding
	touched []string
}

func (f Flow) readLedger() (ledger, error) {
	open, openErr := f.store().Open()
	touched, touchedErr := f.store().Touched()
	return ledger{open, touched}, errors.Join(openErr, touchedErr)
}

// paths returns the files that agents have changed.
func (l ledger) paths() set {
	paths := setOf(l.touched)
	for _, finding := range l.open {
		if finding.Path != "" {
			paths[finding.Path] = true
		}
	}
	return paths
}

func (l ledger) commands() []findings.Finding {
	return where(l.open, func(f findings.Finding) bool { return f.Kind == findings.KindCommand })
}

// weighing turns changes into items.
type weighing struct {
	Flow
	policy  *policy.Policy
	objects *gitx.Objects
	ledger  ledger
	// carded reports whether a file's findings are put to a person. Any other's
	// only receive the answers that already cover them.
	carded func(path string) bool
	// recorded holds, by finding, the decisions in the commits that this one replaces or quotes.
	recorded map[string][]findings.Answer
}

func strict(p *policy.Policy) bool { return p.Decisions.Mode == policy.Strict }

// items returns the items for some changes and commands, in the card's order.
func (w weighing) items(ctx context.Context, changes []gitx.Change, commands []findings.Finding) ([]item, error) {
	derived, err := w.derive(ctx, changes)
	if err != nil {
		return nil, err
	}
	for _, command := range commands {
		derived = append(derived, card.Item{Finding: command, Change: occasion(command.Raised.Format(time.RFC3339Nano))})
	}
	anyCarded := slices.ContainsFunc(pathsOf(changes), w.carded)
	var items []item
	for _, shown := range derived {
		it, finding := item{Item: shown}, shown.Finding
		if finding.Observe {
			it.leave(findings.Observed)
		} else {
			if it.said, err = w.store().AnswersTo(finding); err != nil {
				return nil, err
			}
			it.settle(w.recorded[finding.Text], strict(w.policy))
		}
		carded := finding.Kind == findings.KindCommand || finding.Path == "" && anyCarded || finding.Path != "" && w.carded(finding.Path)
		if carded || it.settled() && !finding.Observe {
			items = append(items, it)
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return a.Finding.Raised.Compare(b.Finding.Raised) })
	return items, nil
}

// derive returns the findings in those of the changes that may need a trailer.
func (w weighing) derive(ctx context.Context, changes []gitx.Change) ([]card.Item, error) {
	changes, err := w.relevant(changes)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	found, err := w.Gate.Changes(ctx, w.policy, w.Repo, changes)
	if err != nil {
		return nil, err
	}
	if found = append(found, w.underivable(found, changes)...); len(found) == 0 {
		return nil, nil
	}
	byPath := make(map[string]gitx.Change, len(changes))
	var versions []string
	for _, change := range changes {
		byPath[change.Path] = change
		versions = append(versions, change.Path, string(change.New.Blob))
	}
	whole := occasion(versions...)
	first := make(map[string]findings.Finding, len(w.ledger.open))
	for _, finding := range w.ledger.open {
		first[finding.Text] = finding
	}
	now := time.Now().UTC()
	items := make([]card.Item, len(found))
	for i, finding := range found {
		finding.Session, finding.Raised = cmp.Or(first[finding.Text].Session, w.Session), cmp.Or(first[finding.Text].Raised, now)
		items[i] = card.Item{Finding: finding, Change: whole}
		if change, inFile := byPath[finding.Path]; !inFile {
			items[i].Finding.Path = ""
		} else if items[i].Change, err = seal.Measure(w.objects, change); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// underivable returns the recorded edits that the content cannot show, because
// their rule also looks at the call: its tool, its input or the hour.
func (w weighing) underivable(found []findings.Finding, changes []gitx.Change) []findings.Finding {
	rules := set{}
	for _, layer := range w.policy.Layers {
		for _, rule := range layer.Rules {
			rules[rule.Name] = rules[rule.Name] || layer.InForce(rule.Name, rule.Action)
		}
	}
	held, derived := setOf(pathsOf(changes)), setOf(textsOf(found))
	return where(w.ledger.open, func(f findings.Finding) bool {
		return f.Kind == findings.KindEdit && rules[f.Rule] && held[f.Path] && !derived[f.Text]
	})
}

func textsOf(found []findings.Finding) []string {
	texts := make([]string, len(found))
	for i, finding := range found {
		texts[i] = finding.Text
	}
	return texts
}

// relevant keeps a person's own work from the providers, unless it has answers waiting for it.
func (w weighing) relevant(changes []gitx.Change) ([]gitx.Change, error) {
	held, recorded := setOf(pathsOf(changes)), map[string][]findings.Answer{}
	for text, answers := range w.recorded {
		path := fileOf(text, held)
		recorded[path] = append(recorded[path], where(answers, sealed)...)
	}
	var kept []gitx.Change
	for _, change := range changes {
		keep, err := w.carded(change.Path), error(nil)
		if !keep {
			keep, err = w.answered(change, recorded[change.Path])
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

func (w weighing) answered(change gitx.Change, recorded []findings.Answer) (bool, error) {
	answers, err := w.store().AnswersAbout(change.Path)
	if answers = append(answers, recorded...); err != nil || len(answers) == 0 {
		return false, err
	}
	measured, err := seal.Measure(w.objects, change)
	return err == nil && len(covering(measured, answers)) > 0, err
}
