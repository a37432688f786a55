package commit

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// An answer is spent by the commit that records it, and settles no later change on top
// of that commit or on another branch, however alike. It can still serve while its own branch is rearranged.

// rearranging is how long a spent answer can go into another commit of the same change, once its branch has lost it.
const rearranging = 24 * time.Hour

// unspent returns those of the answers that the history of a commit does not
// record. Commits older than since, which may be zero, are not read.
func (f Flow) unspent(
	ctx context.Context, answers []findings.Answer, tip gitx.ObjectID, since time.Time,
) ([]findings.Answer, error) {
	if len(answers) == 0 || tip == "" {
		return answers, nil
	}
	history := gitx.LogRequest{Revisions: []string{string(tip)}, Since: since, Containing: trailer.Prefix}
	recorded, err := f.readRecord(ctx, history)
	spent := identities(recorded.answers)
	return lists.Where(answers, func(a findings.Answer) bool { return !spent[identity(a)] }), err
}

// spendRecorded spends the stored answers about a file that a parent's history already
// records. That makes up for a commit after which no hook of gitvow's ran.
func (f Flow) spendRecorded(ctx context.Context, path string, parent gitx.ObjectID) error {
	// An answer that was just given again has the same lines as the spent one, so only old ones can be told by them.
	const old, clockSkew = time.Hour, time.Minute
	stored, err := f.store().AnswersAbout(path)
	stored = lists.Where(stored, func(a findings.Answer) bool { return time.Since(a.At) > old })
	if err != nil || len(stored) == 0 {
		return err
	}
	left, err := f.unspent(ctx, stored, parent, stored[0].At.Add(-clockSkew))
	if err != nil {
		return err
	}
	recorded := lists.Where(stored, func(a findings.Answer) bool { return !slices.Contains(left, a) })
	return f.store().Spend("", recorded...)
}

// rearranged returns those of the lately spent answers whose commit this branch
// has had, and has lost to an amend, a reset or a rebase.
func (f Flow) rearranged(
	ctx context.Context, spent []findings.Answer, parent gitx.ObjectID,
) ([]findings.Answer, error) {
	spent = lists.Where(spent, func(a findings.Answer) bool { return !f.mayHaveLanded(ctx, a, parent) })
	if len(spent) == 0 {
		return nil, nil
	}
	tips, err := f.formerTips()
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	lost := gitx.LogRequest{Revisions: just(tips...).Revisions, Containing: trailer.Prefix}
	if parent != "" {
		lost.Revisions = append(lost.Revisions, "^"+string(parent))
	}
	recorded, err := f.readRecord(ctx, lost)
	had := identities(recorded.answers)
	return lists.Where(spent, func(a findings.Answer) bool { return had[identity(a)] }), err
}

// formerTips returns where the branch has lately stood, and where HEAD has since it came to this work.
// HEAD's moves cover a rebase, which is on no branch, and a branch that was made after a reset.
func (f Flow) formerTips() ([]gitx.ObjectID, error) {
	const mostMoves = 100
	moves, err := f.Repo.Moves("HEAD", mostMoves)
	if err != nil {
		return nil, err
	}
	var tips []gitx.ObjectID
	for i, move := range moves {
		tips = append(tips, move.To)
		stayed := i+1 < len(moves) && moves[i+1].To == move.To
		sameWork := stayed || move.Action == "reset" || strings.HasPrefix(move.Action, "commit")
		if !sameWork {
			break
		}
	}
	branch := f.Repo.Branch()
	if branch == "" {
		return tips, nil
	}
	moves, err = f.Repo.Moves("refs/heads/"+branch, mostMoves)
	for _, move := range moves {
		tips = append(tips, move.To)
	}
	return tips, err
}

// mayHaveLanded looks for a commit with the answer, or one that changes its file
// and answers nothing for that, as does a squash that has lost its trailers.
func (f Flow) mayHaveLanded(ctx context.Context, answer findings.Answer, tip gitx.ObjectID) bool {
	if answer.Spent.On == tip {
		return false
	}
	if answer.Spent.On == "" || tip == "" {
		return true
	}
	since := gitx.LogRequest{Revisions: []string{string(tip), "^" + string(answer.Spent.On)}, Changes: true}
	for commit, err := range f.Repo.Log(ctx, since) {
		if err != nil {
			return true
		}
		said := byFinding(answersIn(trailer.Given(commit.Message)))[answer.Finding]
		unexplained := len(said) == 0 && slices.Contains(gitx.Paths(commit.Changes), answer.Change.Path)
		if unexplained || identities(said)[identity(answer)] {
			return true
		}
	}
	return false
}

// repeatsSpent reports whether a cherry-pick brings back answers that HEAD's history has recorded before.
// Such a commit is new work, whereas a backport takes its answers to a branch that never had them.
func (f Flow) repeatsSpent(ctx context.Context, progress gitx.Progress) (bool, error) {
	if progress.Picking == "" || progress.Rebasing {
		return false, nil
	}
	picked, err := f.commitAt(ctx, progress.Picking)
	if err != nil {
		return false, err
	}
	aboutFile := func(a findings.Answer) bool { return a.Change.Digest != 0 }
	answers := lists.Where(answersIn(trailer.Given(picked.Message)), aboutFile)
	left, err := f.unspent(ctx, answers, progress.Head, picked.At)
	return len(left) < len(answers), err
}

// undoneTips returns the commits from which a reset has just taken the branch back.
func (f Flow) undoneTips() ([]gitx.ObjectID, error) {
	tips, err := f.Repo.ResetFrom(f.Repo.Branch())
	if err != nil {
		return nil, err
	}
	var undone []gitx.ObjectID
	for _, tip := range tips {
		// A reset sideways, such as to the squash of the branch, undoes nothing.
		backwards, err := f.Repo.Reaches(tip, "HEAD")
		if err != nil {
			return nil, err
		}
		if backwards {
			undone = append(undone, tip)
		}
	}
	return undone, nil
}

// squashedByReset returns, oldest first, the answers of the commits that a reset has undone about the files
// that are being committed as those left them. They serve even while another branch holds the commits.
func (f Flow) squashedByReset(ctx context.Context, undone []gitx.ObjectID) ([]findings.Answer, error) {
	var answers []findings.Answer
	for _, tip := range undone {
		commits := gitx.LogRequest{Revisions: []string{string(tip), "^HEAD"}, Containing: trailer.Prefix}
		recorded, err := f.readRecord(ctx, commits)
		if err != nil {
			return nil, err
		}
		if len(recorded.answers) == 0 {
			continue
		}
		differing, err := f.Repo.Staged(tip)
		if err != nil {
			return nil, err
		}
		changed := lists.SetOf(gitx.Paths(differing))
		answers = append(answers, lists.Where(recorded.answers, func(a findings.Answer) bool {
			return a.Seen != findings.Seen{} && findings.Parse(a.Finding).PathAmong(changed.Has) == ""
		})...)
	}
	slices.Reverse(answers)
	return answers, nil
}

// reopenUndone opens again the findings of the commits that a reset has left
// on no branch, restores their answers, and returns those, oldest first.
func (f Flow) reopenUndone(ctx context.Context, undone []gitx.ObjectID) ([]findings.Answer, error) {
	commits := gitx.LogRequest{Revisions: just(undone...).Revisions, OffBranches: true, Containing: trailer.Prefix}
	recorded, err := f.readRecord(ctx, commits)
	if err != nil {
		return nil, err
	}
	slices.Reverse(recorded.answers)
	if err := f.store().Restore(recorded.answers...); err != nil {
		return nil, err
	}
	return recorded.answers, f.store().Reopen(slices.Collect(maps.Keys(findingsOf(recorded.answers)))...)
}
