package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gitx"
)

// Question is a committed finding, measured so that it can be answered.
type Question struct {
	card.Item
	Commit gitx.ObjectID
}

// QuestionsFor prepares items for a card, oldest first. Each says where it stands.
func QuestionsFor(repo *gitx.Repo, items []*Item) ([]Question, error) {
	objects := repo.Objects()
	defer objects.Close()
	var questions []Question
	for _, run := range slices.Backward(ByCommit(items)) {
		for _, item := range run {
			q := Question{Item: card.Item{Finding: *item.Finding, Note: item.note()}, Commit: item.Commit.ID}
			if item.Change.Path != "" {
				var err error
				if q.Change, err = seal.Measure(objects, item.Change); err != nil {
					return nil, err
				}
			}
			questions = append(questions, q)
		}
	}
	return questions, nil
}

// ByCommit splits items into those of each commit.
func ByCommit(items []*Item) [][]*Item {
	var runs [][]*Item
	for start, end := 0, 1; end <= len(items); end++ {
		if end == len(items) || items[end].Commit != items[start].Commit {
			runs, start = append(runs, items[start:end]), end
		}
	}
	return runs
}

func (i *Item) note() string {
	standing := string(i.Status)
	objected := i.Status == Declined || i.Status == Referred
	if answer := i.Answer(); answer != nil && objected {
		standing = answer.By + " " + card.Describe(answer.Reply)
	}
	return fmt.Sprintf("%s %q, %s", i.Commit.ID.Short(), plain.Clip(i.Commit.Subject, 50), standing)
}

// Answerable returns the named findings, or all, if they can be answered on a branch.
func (s *Showing) Answerable(repo *gitx.Repo, on gitx.Branch, names []string) ([]*Item, error) {
	id := s.Commit.ID
	if reached, err := repo.Reaches(on.Tip, string(id)); err != nil || !reached {
		return nil, cmp.Or(err,
			fmt.Errorf("commit %s is not on this branch; switch to the branch that holds it", id.Short()))
	}
	items, err := s.pickAll(names)
	if err != nil || len(items) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("commit %s has no findings; "+
			"to answer for a file that it changes, add --finding PATH", id.Short()))
	}
	return items, nil
}

// pickAll returns the findings that a person means by number, text or path; all of them if they name none.
// Any file that the commit changes can be picked, because another policy may flag it.
func (s *Showing) pickAll(names []string) ([]*Item, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(s.Items), func(item *Item) bool { return item.Status == Observed }), nil
	}
	var picked []*Item
	for _, name := range names {
		item := s.pick(name)
		if item == nil {
			return nil, fmt.Errorf("commit %s has no finding %q; 'gitvow show %[1]s' lists its findings",
				s.Commit.ID.Short(), name)
		}
		if !slices.Contains(picked, item) {
			picked = append(picked, item)
		}
	}
	return picked, nil
}

func (s *Showing) pick(name string) *Item {
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(s.Items) {
		return s.Items[n-1]
	}
	for _, text := range [...]string{name, findings.Edit(name).Text} {
		if at := slices.IndexFunc(s.Items, func(item *Item) bool { return item.Finding.Text == text }); at >= 0 {
			return s.Items[at]
		}
	}
	found := commitItems{commit: s.Commit, changes: s.changes}
	for _, text := range [...]string{findings.Edit(name).Text, name} {
		item := found.about(&Decision{Entry: trailer.Entry{Decision: findings.Decision{Finding: text}}})
		// Only the base's providers know of a finding without a file, and verify spells those out.
		if item == nil {
			continue
		}
		if item.Change.Path != "" || item.Finding.Kind == findings.KindUnchecked || item.Finding.Kind == findings.KindReview {
			return item
		}
	}
	return nil
}

// Revisit is a set of answers about commits that a branch already holds.
type Revisit struct {
	commits []gitx.ObjectID
	answers []findings.Answer
	asked   []findings.Finding // one for each answer
}

// Answer includes the answer to a question, with what it has seen.
func (r *Revisit) Answer(q Question, answer findings.Answer) {
	answer.Seen = seal.Seen(q.Finding)
	if !slices.Contains(r.commits, q.Commit) {
		r.commits = append(r.commits, q.Commit)
	}
	if !slices.Contains(r.answers, answer) {
		r.answers, r.asked = append(r.answers, answer), append(r.asked, q.Finding)
	}
}

// Len returns the number of answers.
func (r *Revisit) Len() int { return len(r.answers) }

// Commit records the answers in an empty commit on a branch. It runs no hook and
// touches neither the index nor the worktree. The answers are also kept in the
// store, from which a later local squash takes them.
func (r *Revisit) Commit(ctx context.Context, g *gate.Gate, repo *gitx.Repo, on gitx.Branch) (gitx.ObjectID, error) {
	p, _, err := PolicyOrBuiltIn(g, repo, on.Tip)
	if err != nil {
		return "", err
	}
	fixes := make([]Fix, len(r.answers))
	for i := range fixes {
		fixes[i] = Fix{r.asked[i], &r.answers[i]}
	}
	if err := NoteReworks(ctx, repo, p, on.Tip, fixes); err != nil {
		return "", err
	}
	about := plain.Count(len(r.commits), "commit")
	if len(r.commits) == 1 {
		about = r.commits[0].Short()
	}
	lines := []string{"chore: answer " + plain.Count(len(r.answers), "finding") + " of " + about, ""}
	for _, commit := range r.commits {
		lines = append(lines, trailer.Revisits(commit))
	}
	for _, answer := range r.answers {
		lines = append(lines, trailer.Lines(answer)...)
	}
	inFiles := lists.Where(r.answers, func(a findings.Answer) bool { return a.Change.Path != "" })
	if err := findings.StoreOf(repo).Keep(inFiles...); err != nil {
		return "", err
	}
	return repo.AppendEmpty(on, strings.Join(lines, "\n")+"\n")
}
