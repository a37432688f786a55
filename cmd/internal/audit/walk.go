package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gitx"
)

// Walk takes a reviewer through what branches have left unsettled, one card for each branch.
type Walk struct {
	Gate *gate.Gate
	Repo *gitx.Repo
	// Standard says what counts as settled. Its range and policy are set for each branch.
	Standard Request

	// given spares the reviewer the commits that stacked branches share.
	given map[questionKey]findings.Reply
}

// questionKey is equal for questions that one answer settles.
type questionKey struct {
	text   string
	change findings.Change
}

func keyOf(item card.Item) questionKey { return questionKey{item.Finding.Text, item.Change} }

// Unsettled returns a branch's exceptions that an answer can settle. Without a base, it reads the whole history.
func (w *Walk) Unsettled(ctx context.Context, base gitx.ObjectID, branch gitx.Branch) ([]*Item, error) {
	req := w.Standard
	req.Base, req.Head, req.Whole = base, branch.Tip, base != ""
	var err error
	if base == "" {
		req.Providers = false
		req.Policy, _, err = PolicyOrBuiltIn(w.Gate, w.Repo, branch.Tip)
	} else {
		req.Policy, _, err = PolicyFor(w.Gate, w.Repo, base, branch.Tip)
	}
	if err != nil {
		return nil, err
	}
	result, err := Run(ctx, w.Repo, req)
	if err != nil {
		return nil, err
	}
	return result.Exceptions(), nil
}

// Unattended returns what agents left on a branch with nobody's answer. On the
// base branch itself, that is what has not been pushed, or else what is marked open.
func (w *Walk) Unattended(ctx context.Context, baseName string, base gitx.ObjectID, branch gitx.Branch) (_ []*Item, err error) {
	if isBase := baseName == branch.Name || baseName == "origin/"+branch.Name; isBase {
		if base = ""; branch.Upstream != "" {
			if base, err = w.Repo.CommitID(branch.Upstream); err != nil {
				return nil, err
			}
		} else if branch.Remote != "" {
			return nil, nil
		}
	}
	items, err := w.Unsettled(ctx, base, branch)
	return slices.DeleteFunc(items, func(item *Item) bool {
		missed := base != "" && item.Commit.Agent != "" && (item.Status == Unanswered || item.Status == Stale)
		return item.Status != Open && !missed
	}), err
}

// DefaultBase returns the name of the branch that the others are bound for.
func DefaultBase(repo *gitx.Repo) (string, error) {
	if name := repo.RemoteDefault("origin"); name != "" {
		return name, nil
	}
	for _, name := range []string{"origin/main", "origin/master", "main", "master"} {
		if _, err := repo.CommitID(name); err == nil {
			return name, nil
		}
	}
	return "", errors.New("there is no main, master or origin/HEAD to compare the branches with; name one with --base")
}

// Ask puts a branch's items to the reviewer. With an error, it returns the answers given so far.
func (w *Walk) Ask(ctx context.Context, branch gitx.Branch, items []*Item) (*Revisit, error) {
	revisit := new(Revisit)
	objects := w.Repo.Objects()
	defer objects.Close()
	questions, err := questionsFor(objects, items)
	if err != nil {
		return revisit, err
	}
	user, err := w.Repo.Author()
	if err != nil {
		return revisit, err
	}
	by := findings.Who(user)
	err = w.showCard(ctx, branch, by, questions, card.DiffsFrom(objects))
	now := time.Now()
	for _, q := range questions {
		if q.Reply = w.given[keyOf(q.Item)]; q.Answered() {
			revisit.add(q.commit, q.Answer(by, findings.ViaTerminal, now))
		}
	}
	return revisit, err
}

func (w *Walk) showCard(ctx context.Context, branch gitx.Branch, by string, questions []question, diffs card.Diffs) error {
	if w.given == nil {
		w.given = map[questionKey]findings.Reply{}
	}
	var fresh []card.Item
	for _, q := range questions {
		if _, asked := w.given[keyOf(q.Item)]; !asked {
			fresh, w.given[keyOf(q.Item)] = append(fresh, q.Item), findings.Reply{}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	c, err := card.Build(w.Repo, fresh)
	if err != nil {
		return err
	}
	c.Branch, c.By = branch.Name, by
	c, err = terminal.Ask(ctx, c, diffs, terminal.Options{Verb: "record the answers", NoSendBack: true})
	for _, item := range c.Items {
		w.given[keyOf(item)] = item.Reply
	}
	return err
}
