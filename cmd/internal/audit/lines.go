package audit

import (
	"slices"

	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// Place is one thing to point at in an item, with its line as the head has the file; 0 for none.
type Place struct {
	Item   *Item
	Signal findings.Signal // zero for an item that has none
	Line   int
}

// Places returns the items' signals, moved to where later commits have left their lines.
func Places(repo *gitx.Repo, head gitx.ObjectID, items []*Item) ([]Place, error) {
	objects := repo.Objects()
	defer objects.Close()
	trees := gitx.NewTrees(objects)
	var places []Place
	for _, item := range items {
		since := gitx.Change{Path: item.Change.Path, Old: item.Change.New}
		var diff patch.Diff
		var err error
		if since.Old.Exists() {
			since.New, err = trees.Entry(head, since.Path)
		}
		if err == nil && since.New.Exists() && since.New != since.Old {
			diff, err = patch.Of(objects, since)
		}
		if err != nil {
			return nil, err
		}
		place := func(signal findings.Signal, line int) {
			if !since.New.Exists() {
				line = 0
			}
			places = append(places, Place{item, signal, lineAfter(diff, line)})
		}
		for _, signal := range item.Finding.Signals {
			place(signal, signal.Line)
		}
		if len(item.Finding.Signals) == 0 {
			place(findings.Signal{}, item.Finding.Line)
		}
	}
	return places, nil
}

// lineAfter returns where a line is once a diff has been applied.
func lineAfter(diff patch.Diff, line int) int {
	if line == 0 {
		return 0
	}
	shift := 0
	for _, l := range slices.Concat(diff.Hunks...) {
		if l.Op != patch.Add && l.Old <= line {
			shift = l.New - l.Old
		}
	}
	return max(line+shift, 1)
}
