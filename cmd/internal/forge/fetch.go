package forge

import (
	"errors"
	"maps"
	"slices"

	"gitvow/gitx"
)

// Fetch gets what the clone lacks of some pull requests' bases, heads and approved commits, from the first
// of the remotes that has each. It returns the commits that none has. If nothing is lacking, none is asked.
func Fetch(repo *gitx.Repo, remotes []string, pulls []*PullRequest) []gitx.ObjectID {
	missing := lacking(repo, pulls)
	for _, remote := range remotes {
		if len(missing) == 0 || repo.FetchCommits(remote, missing) == nil {
			return nil
		}
		if repo.Answers(remote) {
			missing = fetchByHalves(repo, remote, missing)
		}
	}
	return missing
}

func lacking(repo *gitx.Repo, pulls []*PullRequest) []gitx.ObjectID {
	objects := repo.Offline().Objects()
	defer objects.Close()
	missing := map[gitx.ObjectID]bool{}
	for _, pull := range pulls {
		wanted := []gitx.ObjectID{pull.Base, pull.Head}
		for _, review := range pull.Approvals() {
			if review.Commit != "" {
				wanted = append(wanted, gitx.ObjectID(review.Commit))
			}
		}
		for _, id := range wanted {
			if _, err := objects.Read(string(id), 0); err != nil && !errors.Is(err, gitx.ErrTooLarge) {
				missing[id] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(missing))
}

// fetchByHalves gets what it can of a list that has failed, as one commit that is gone makes it, and returns the rest.
func fetchByHalves(repo *gitx.Repo, remote string, ids []gitx.ObjectID) (missing []gitx.ObjectID) {
	failuresLeft := 32 // a remote that gives nothing is soon left alone
	for failed := [][]gitx.ObjectID{ids}; len(failed) > 0; failed = failed[1:] {
		list := failed[0]
		if len(list) == 1 || failuresLeft <= 0 {
			missing = append(missing, list...)
			continue
		}
		for half := range slices.Chunk(list, (len(list)+1)/2) {
			if repo.FetchCommits(remote, half) != nil {
				failed, failuresLeft = append(failed, half), failuresLeft-1
			}
		}
	}
	return missing
}
