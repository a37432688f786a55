package card

import (
	"cmp"
	"path/filepath"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// BotOf names the bot under whose identity a commit was made, or returns "". It looks only at the author and committer.
type BotOf func(*gitx.Commit) string

// New returns the card for items, arranged, with its Repo and Branch, and each
// item's Owner and Precedent. It gives no item a reply. A person can answer
// without owners or history, so a failure to read those is only a Note.
// An answer in a bot's commit is no precedent.
func New(repo *gitx.Repo, items []Item, botOf BotOf) Card {
	objects := repo.Objects()
	defer objects.Close()
	c := Card{Repo: filepath.Base(repo.Root), Branch: repo.Branch(), Items: Arrange(items, DiffsFrom(objects))}
	var queries sync.WaitGroup
	var ownersErr, historyErr error
	if len(items) > 0 {
		queries.Go(func() { ownersErr = addOwners(repo, objects, c.Items) })
		queries.Go(func() { historyErr = addPrecedents(repo, c.Items, botOf) })
	}
	queries.Wait()
	if missing := cmp.Or(historyErr, ownersErr); missing != nil {
		for i, item := range c.Items {
			c.Items[i].Note = plain.Join(" ", item.Note, "Earlier decisions or owners may be missing: "+missing.Error())
		}
	}
	return c
}

func addOwners(repo *gitx.Repo, objects *gitx.Objects, items []Item) error {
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

func addPrecedents(repo *gitx.Repo, items []Item, botOf BotOf) error {
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = items[i].Finding.Text
	}
	earlier, err := precedentsOf(repo, texts, botOf)
	for i, text := range texts {
		items[i].Precedent = earlier[text]
	}
	return err
}

// DiffsFrom reads items' changes from objects, which must stay open while the card is shown.
func DiffsFrom(objects *gitx.Objects) Diffs {
	return func(item Item) (patch.Diff, error) { return patch.ThroughLFS(objects, item.Change.Change) }
}
