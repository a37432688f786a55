// Package cards joins findings with what their repository knows about them:
// who is answering, who owns each file, and what was decided before.
package cards

import (
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"gitvow/card"
	"gitvow/cmd/internal/precedent"
	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/patch"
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
		queries.Go(func() error { return addPrecedents(repo, c.Items) })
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

func addPrecedents(repo *gitx.Repo, items []card.Item) error {
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = items[i].Finding.Text
	}
	earlier, err := precedent.Of(repo, texts)
	for i, text := range texts {
		items[i].Precedent = earlier[text]
	}
	return err
}

// Diffs reads items' changes from objects, which must stay open while the card is shown.
func Diffs(objects *gitx.Objects) card.Diffs {
	return func(item card.Item) (patch.Diff, error) { return patch.Of(objects, item.Change.Change) }
}
