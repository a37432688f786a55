package commit

import (
	"cmp"
	"context"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// record is what the trailers of some commits say.
type record struct {
	sessions []string
	agent    string
	answers  []findings.Answer
}

func (f Flow) readRecord(ctx context.Context, commits gitx.LogRequest) (record, error) {
	var r record
	if len(commits.Revisions) == 0 {
		return r, nil
	}
	for commit, err := range f.Repo.Log(ctx, commits) {
		if err != nil {
			return r, err
		}
		m := trailer.Given(commit.Message)
		r.sessions = append(r.sessions, m.Sessions()...)
		r.agent = cmp.Or(r.agent, m.Agent())
		r.answers = append(r.answers, recordedIn(commit)...)
	}
	return r, nil
}

// recordedIn returns a commit's decisions. A bot's answers never count, so no later commit may take them over.
func recordedIn(commit *gitx.Commit) []findings.Answer {
	answers := answersIn(trailer.Given(commit.Message))
	if agents.BotOf(commit) == "" {
		return answers
	}
	return lists.Where(answers, func(a findings.Answer) bool { return !answered(a) })
}

// just selects some commits without their ancestors.
func just(commits ...gitx.ObjectID) gitx.LogRequest {
	q := gitx.LogRequest{Order: gitx.AsGiven}
	for _, id := range commits {
		q.Revisions = append(q.Revisions, string(id))
	}
	return q
}

func (f Flow) commitAt(ctx context.Context, revision gitx.ObjectID) (*gitx.Commit, error) {
	return f.first(ctx, just(revision))
}

// withChanges is commitAt for a commit whose changes are wanted too.
func (f Flow) withChanges(ctx context.Context, revision gitx.ObjectID) (*gitx.Commit, error) {
	q := just(revision)
	q.Changes = true
	return f.first(ctx, q)
}

func (f Flow) first(ctx context.Context, q gitx.LogRequest) (*gitx.Commit, error) {
	for commit, err := range f.Repo.Log(ctx, q) {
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
		if foundAll(recordedIn(commit)) {
			break
		}
	}
	return lists.Where(answers, func(a findings.Answer) bool { return !missing[spelling(a)] }), nil
}
