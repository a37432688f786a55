package forge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gitvow/gitx"
)

// Kind is a forge's software.
type Kind string

// The kinds.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
)

// Request says which commits' pull requests are wanted, and from where.
type Request struct {
	Kind   Kind
	Remote string        // has the commits that were reviewed
	Base   gitx.ObjectID // empty for all of Head's history
	Head   gitx.ObjectID
	Since  time.Time

	// Number is the open pull request that the range is. The forge cannot tell that from a fork's commits.
	Number int
	// Queue is the branch whose merge queue made the range.
	Queue string
}

// Ask returns the pull requests behind a range, and fetches the commits of theirs that the clone lacks.
// Those that the remote no longer has are returned too: what was approved at them cannot be compared.
func Ask(ctx context.Context, repo *gitx.Repo, req Request) (file *File, unfetched []gitx.ObjectID, err error) {
	history, err := readGraph(ctx, repo, req)
	if err != nil {
		return nil, nil, err
	}
	file = &File{Version: fileVersion}
	if req.Kind == GitLab {
		err = askGitLab(ctx, client{"glab", repo.Root}, req, history, file)
	} else {
		err = askGitHub(ctx, client{"gh", repo.Root}, req, history, file)
	}
	if err != nil {
		return nil, nil, err
	}
	placed := []*PullRequest{}
	for _, pull := range file.PullRequests {
		if err := pull.check(); err != nil {
			return nil, nil, fmt.Errorf("the forge's answer is not understood: %w", err)
		}
		isAsked := pull.Number == req.Number
		history.place(pull)
		if len(pull.Commits) > 0 || isAsked {
			placed = append(placed, pull)
		}
	}
	slices.SortFunc(placed, func(a, b *PullRequest) int { return b.Number - a.Number })
	file.PullRequests = placed

	unfetched = Fetch(repo, []string{req.Remote}, placed)
	for _, pull := range placed {
		if err := updateBase(repo, pull, req.Base, unfetched); err != nil {
			return nil, nil, err
		}
	}
	return file, unfetched, nil
}

// updateBase gives an open pull request the range's base where that is newer: a forge notes its base only now and then.
func updateBase(repo *gitx.Repo, pull *PullRequest, base gitx.ObjectID, unfetched []gitx.ObjectID) error {
	lacking := slices.Contains(unfetched, pull.Base)
	if pull.MergeCommit != "" || base == "" {
		if lacking {
			return fmt.Errorf("the base of pull request %d, %s, could not be fetched", pull.Number, pull.Base.Short())
		}
		return nil
	}
	newer, err := repo.Offline().Reaches(base, string(pull.Base))
	if newer || lacking {
		pull.Base = base
	}
	return err
}
