package commit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// Landed looks at the commits made since a move of HEAD. If one holds a finding
// that its trailers do not record, the notice says so to the person.
func (f Flow) Landed(before gitx.Move) (notice string, err error) {
	made, err := f.madeSince(before)
	if err != nil || len(made) == 0 {
		return "", err
	}
	q := just(made...)
	q.Changes = true
	var notices []string
	for commit, err := range f.Repo.Log(context.Background(), q) {
		var missed []string
		if err == nil {
			missed, err = f.missedBy(commit)
		}
		if err != nil {
			return "", err
		}
		if len(missed) > 0 {
			const notice = "gitvow: commit %s missed its card and landed without its trailers for %s:\n%s"
			count := plain.Count(len(missed), "finding")
			notices = append(notices, fmt.Sprintf(notice, commit.ID.Short(), count, list(missed)))
		}
	}
	if len(notices) == 0 {
		return "", nil
	}
	return strings.Join(notices, "") +
		"Check the git hooks with 'gitvow status'. To answer now, run 'gitvow review --base BASE'\n" +
		"in a terminal, with the branch or commit that this work starts from.", nil
}

// madeSince returns the commits that HEAD has moved to and that are new work, not replays or other branches.
func (f Flow) madeSince(before gitx.Move) ([]gitx.ObjectID, error) {
	const mostMoves = 200
	moves, err := f.Repo.Moves("HEAD", mostMoves)
	var made []gitx.ObjectID
	for i, move := range moves {
		if move == before {
			break
		}
		if i > 0 && moves[i-1].Action == "commit (amend)" { // the commit that replaced this one holds all of it
			continue
		}
		// update-ref, which ends a commit made with plumbing, gives no action.
		if slices.Contains([]string{"", "commit", "commit (initial)", "commit (amend)", "revert", "am"}, move.Action) {
			made = append(made, move.To)
		}
	}
	return made, err
}

// missedBy returns the findings in a commit that its message does not record.
func (f Flow) missedBy(commit *gitx.Commit) ([]string, error) {
	p, err := f.Gate.Policy(f.Repo)
	if err != nil {
		return nil, err
	}
	entries, err := f.ledger().Read()
	if err != nil {
		return nil, err
	}
	m := trailer.Given(commit.Message)
	sessions := m.Sessions()
	objects := f.Repo.Objects()
	defer objects.Close()
	content := gate.Changes{Parent: commit.Parent(), Files: commit.Changes, Content: objects}
	found, err := f.find(context.Background(), f.Gate.Loader().WithAllowed(p, f.Repo), content, signals.Merge{})
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 {
		held := lists.SetOf(gitx.Paths(commit.Changes))
		byProvider := func(f findings.Finding) bool { return held[f.Path] && f.Kind != findings.KindEdit }
		found = append(found, lists.Where(entries.Open, byProvider)...)
	}
	changes := make(map[string]gitx.Change, len(commit.Changes))
	for _, change := range commit.Changes {
		changes[change.Path] = change
	}
	recorded := byFinding(answersIn(m))
	var missed []string
	for _, finding := range found {
		said := recorded[finding.Text]
		// Without a session the hooks took the agent for a person, and left open what could have been asked.
		isOpen := slices.ContainsFunc(said, func(a findings.Answer) bool { return a.Choice == findings.Open })
		leftOpen := isOpen && len(sessions) > 0
		if finding.Observe || leftOpen || len(accounting(finding, said)) > 0 {
			continue
		}
		change, err := seal.Measure(objects, changes[finding.Path])
		if err != nil {
			return nil, err
		}
		if len(covering(seal.SubjectOf(objects, change), lists.Where(said, sealed))) == 0 {
			missed = append(missed, shortLine(finding.Text))
		}
	}
	return missed, nil
}
