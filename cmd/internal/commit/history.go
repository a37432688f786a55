package commit

import (
	"context"
	"maps"
	"slices"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// legacy is what some commits have recorded.
type legacy struct {
	sessions []string
	answers  []findings.Answer
}

func (f Flow) readLegacy(ctx context.Context, commits gitx.LogRequest) (legacy, error) {
	var l legacy
	if len(commits.Revisions) == 0 {
		return l, nil
	}
	for commit, err := range f.Repo.Log(ctx, commits) {
		if err != nil {
			return l, err
		}
		m := trailer.Given(commit.Message)
		l.sessions, l.answers = append(l.sessions, m.Sessions()...), append(l.answers, answersIn(m)...)
	}
	return l, nil
}

// just selects some commits without their ancestors.
func just(commits ...gitx.ObjectID) gitx.LogRequest {
	q := gitx.LogRequest{Order: gitx.AsGiven}
	for _, id := range commits {
		q.Revisions = append(q.Revisions, string(id))
	}
	return q
}

func (f Flow) head(ctx context.Context) (*gitx.Commit, error) {
	for commit, err := range f.Repo.Log(ctx, just("HEAD")) {
		return commit, err
	}
	return nil, gitx.ErrNoCommit
}

// backed returns those of the answers that the store holds or some commit has recorded.
func (f Flow) backed(ctx context.Context, answers []findings.Answer) ([]findings.Answer, error) {
	if len(answers) == 0 {
		return nil, nil
	}
	stored, err := f.store().Answers()
	if err != nil {
		return nil, err
	}
	missing := spellings(answers)
	foundAll := func(known []findings.Answer) bool {
		for _, answer := range known {
			delete(missing, spelling(answer))
		}
		return len(missing) == 0
	}
	if foundAll(stored) {
		return answers, nil
	}
	for commit, err := range f.Repo.Log(ctx, gitx.LogRequest{Everywhere: true, Containing: trailer.Prefix}) {
		if err != nil {
			return nil, err
		}
		if foundAll(answersIn(trailer.Given(commit.Message))) {
			break
		}
	}
	return where(answers, func(a findings.Answer) bool { return !missing[spelling(a)] }), nil
}

// reopenUndone opens again the findings of the commits that a reset has just
// taken off the branch, and returns what those commits had recorded, oldest first.
func (f Flow) reopenUndone(ctx context.Context) ([]findings.Answer, error) {
	tips, err := f.Repo.ResetFrom(f.Repo.Branch())
	if err != nil {
		return nil, err
	}
	undone := gitx.LogRequest{Revisions: just(tips...).Revisions, OffBranches: true, Containing: trailer.Prefix}
	l, err := f.readLegacy(ctx, undone)
	if err != nil {
		return nil, err
	}
	slices.Reverse(l.answers)
	return l.answers, f.store().Reopen(slices.Collect(maps.Keys(byFinding(l.answers)))...)
}
