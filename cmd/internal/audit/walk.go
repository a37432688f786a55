package audit

import (
	"context"
	"errors"
	"slices"

	"gitvow/gate"
	"gitvow/gitx"
)

// Walk finds what branches have left for a reviewer to answer.
type Walk struct {
	Gate *gate.Gate
	Repo *gitx.Repo
	// Standard says what counts as settled. Its range and policy are set for each branch.
	Standard Request
}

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
		base = ""
		if branch.Upstream != "" {
			if base, err = w.Repo.CommitID(branch.Upstream); err != nil {
				return nil, err
			}
		} else if branch.Remote != "" {
			return nil, nil
		}
	}
	items, err := w.Unsettled(ctx, base, branch)
	return slices.DeleteFunc(items, func(item *Item) bool {
		lacksAnswer := item.Status == Unanswered || item.Status == Stale
		missed := base != "" && item.Commit.Agent != "" && lacksAnswer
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
