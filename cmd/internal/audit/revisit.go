package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// question is a committed finding, measured so that it can be answered.
type question struct {
	card.Item
	commit gitx.ObjectID
}

// questionsFor prepares items for a card, oldest first. Each says where it stands.
func questionsFor(objects *gitx.Objects, items []*Item) ([]question, error) {
	var questions []question
	for _, run := range slices.Backward(ByCommit(items)) {
		for _, item := range run {
			q := question{Item: card.Item{Finding: *item.Finding, Note: item.note()}, commit: item.Commit.ID}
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
	if answer := i.Answer(); answer != nil && (i.Status == Declined || i.Status == Referred) {
		standing = answer.By + " " + card.Describe(answer.Reply)
	}
	return fmt.Sprintf("%s %q, %s", i.Commit.ID.Short(), plain.Clip(i.Commit.Subject, 50), standing)
}

// Answer gives one reply to the named findings, or to all. by is empty unless the user answers for someone else.
func (s *Showing) Answer(repo *gitx.Repo, on gitx.Branch, names []string, reply findings.Reply, by string) (*Revisit, error) {
	id := s.Commit.ID
	if reached, err := repo.Reaches(on.Tip, string(id)); err != nil || !reached {
		return nil, cmp.Or(err, fmt.Errorf("commit %s is not on this branch; switch to the branch that holds it", id.Short()))
	}
	items, err := s.pickAll(names)
	if err != nil || len(items) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("commit %s has no findings; to answer for a file that it changes, add --finding PATH", id.Short()))
	}
	objects := repo.Objects()
	defer objects.Close()
	questions, err := questionsFor(objects, items)
	if err != nil {
		return nil, err
	}
	user, err := repo.Author()
	if err != nil {
		return nil, err
	}
	via, who := findings.ViaCLI, findings.Who(user)
	if by = findings.Word(by); by != "" && by != who {
		via, who = findings.ViaRelayed, by
	}
	asked := make([]card.Item, len(questions))
	for i, q := range questions {
		asked[i] = q.Item
	}
	c, err := card.Build(repo, asked)
	revisit, now := new(Revisit), time.Now()
	for i := range c.Items {
		revisit.add(id, c.With(reply, i).Items[i].Answer(who, via, now))
	}
	return revisit, err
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
			return nil, fmt.Errorf("commit %s has no finding %q; 'gitvow show %[1]s' lists its findings", s.Commit.ID.Short(), name)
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
		if item != nil && (item.Change.Path != "" || item.Finding.Kind == findings.KindUnchecked || item.Finding.Kind == findings.KindReview) {
			return item
		}
	}
	return nil
}

// Revisit is a set of answers about commits that a branch already holds.
type Revisit struct {
	commits []gitx.ObjectID
	answers []findings.Answer
}

// add includes an answer about a commit. Its reason loses any secrets.
func (r *Revisit) add(commit gitx.ObjectID, answer findings.Answer) {
	if !slices.Contains(r.commits, commit) {
		r.commits = append(r.commits, commit)
	}
	answer.Reason = redact.Text(answer.Reason)
	if !slices.Contains(r.answers, answer) {
		r.answers = append(r.answers, answer)
	}
}

// Len returns the number of answers.
func (r *Revisit) Len() int { return len(r.answers) }

// Trailers returns the lines of the answers.
func (r *Revisit) Trailers() []string {
	var lines []string
	for _, answer := range r.answers {
		lines = append(lines, trailer.Lines(answer)...)
	}
	return lines
}

// Commit records the answers in an empty commit on a branch. It runs no hook and
// touches neither the index nor the worktree. The answers are also kept in the
// store, from which a later local squash takes them.
func (r *Revisit) Commit(repo *gitx.Repo, on gitx.Branch) (gitx.ObjectID, error) {
	about := plain.Count(len(r.commits), "commit")
	if len(r.commits) == 1 {
		about = r.commits[0].Short()
	}
	lines := []string{"chore: answer " + plain.Count(len(r.answers), "finding") + " of " + about, ""}
	for _, commit := range r.commits {
		lines = append(lines, trailer.Revisits(commit))
	}
	if err := findings.StoreOf(repo).Keep(slices.DeleteFunc(slices.Clone(r.answers), func(a findings.Answer) bool { return a.Change.Path == "" })...); err != nil {
		return "", err
	}
	return repo.AppendEmpty(on, strings.Join(append(lines, r.Trailers()...), "\n")+"\n")
}
