// Package cards joins findings with what their repository knows about them:
// who is answering, who owns each file, and what was decided before.
package cards

import (
	"path/filepath"
	"slices"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/patch"

	"golang.org/x/sync/errgroup"
)

// Build returns the card for items, with its Repo, Branch and By, and each
// item's Owner and Precedent. It gives no item a reply.
func Build(repo *gitx.Repo, items []card.Item) (card.Card, error) {
	c := card.Card{Repo: filepath.Base(repo.Root), Branch: repo.Branch(), Items: slices.Clone(items)}
	var queries errgroup.Group
	queries.Go(func() error {
		user, err := repo.User()
		c.By = findings.Who(user)
		return err
	})
	if len(items) > 0 {
		queries.Go(func() error { return addOwners(repo, c.Items) })
	}
	err := queries.Wait()
	return c, err
}

func addOwners(repo *gitx.Repo, items []card.Item) error {
	objects := repo.Objects()
	defer objects.Close()
	owners, err := patch.ReadOwners(repo, objects)
	for i := range items {
		if path := items[i].Finding.Path; path != "" {
			if names := owners.Of(path); len(names) > 0 {
				items[i].Owner = names[0]
			}
		}
	}
	return err
}

// Diffs reads items' changes from objects, which must stay open while the card is shown.
func Diffs(objects *gitx.Objects) card.Diffs {
	return func(item card.Item) (patch.Diff, error) { return patch.Of(objects, item.Change.Change) }
}
