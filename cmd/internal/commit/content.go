package commit

import (
	"slices"

	"gitvow/cmd/internal/lists"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// method is how a commit is being made, as far as git's state does not show it.
type method struct {
	amend bool
	// automatic says that git produced all the content, in a clean merge or pick.
	automatic bool
	revert    bool
	// ownsRevert holds the committer to account for what a revert undoes, and
	// not only for how its conflicts were resolved.
	ownsRevert bool
	// sideBranch says that the branch may yet be squashed onto what it is merging,
	// where only a seal that starts from that side's file still fits.
	sideBranch bool
}

// content is what a commit holds that is its committer's own doing.
type content struct {
	parent gitx.ObjectID
	// changes lead from the commit's parent. They leave out whatever git replayed from other commits.
	changes []gitx.Change
	// beside also holds what git replayed, from which a file may have moved. In a merge it holds only such origins.
	beside []gitx.Change
	merge  signals.Merge
	// replay says that the commit repeats, joins or undoes others.
	replay bool
	// amended holds the paths in which a plain amend differs from the commit that it replaces. It is nil otherwise.
	amended lists.Set
}

func (f Flow) readContent(p gitx.Progress, m method) (content, error) {
	c := content{parent: p.Head, replay: m.automatic || m.revert}
	if m.automatic {
		return c, nil
	}
	base, trees := p.Head, sources(p, m)
	amendsMerge, parents := false, append([]gitx.ObjectID{p.Head}, p.Merging...)
	if m.amend {
		ancestry, err := f.Repo.Ancestry()
		if err != nil {
			return c, err
		}
		base, c.parent, amendsMerge = ancestry.Base, ancestry.Base, len(ancestry.Merged) > 0
		parents = append([]gitx.ObjectID{base}, ancestry.Merged...)
		if p.Rebasing || amendsMerge { // what HEAD holds was replayed
			trees = append(trees, p.Head)
		}
	}
	changes, err := f.Repo.Staged(base)
	if err != nil {
		return c, err
	}
	c.changes, c.beside = changes, changes
	if len(p.Merging) > 0 || amendsMerge {
		// A merge that is amended stands in for its other parent.
		other := append(slices.Clone(p.Merging), p.Head)[0]
		theirs, err := f.Repo.Staged(other)
		if err != nil {
			return c, err
		}
		c.merge = signals.Merge{Repo: f.Repo, Parents: parents, Sides: [][]gitx.Change{changes, theirs}}
		// A conflict that is resolved for our side changes the file only as their side sees it.
		if p.Automatic != "" || amendsMerge {
			c.changes = eitherSide(changes, theirs, m.sideBranch)
		}
	}
	if len(trees) > 0 {
		c.replay = true
		c.changes, err = f.resolutions(p, c.changes, trees)
		if err != nil {
			return c, err
		}
	}
	if len(c.merge.Sides) > 0 {
		c.changes, c.beside = f.followMoves(c.changes, c.merge.Sides)
	}
	if m.amend && !c.replay {
		changes, err = f.Repo.Staged(p.Head)
		c.amended = lists.SetOf(gitx.Paths(changes))
	}
	return c, err
}

// followMoves returns a merge's own changes with each file that a side has moved under its new path alone, and the
// deletions that those come from. Git may see a conflict at either end.
func (f Flow) followMoves(own []gitx.Change, sides [][]gitx.Change) (changes, origins []gitx.Change) {
	paths := lists.SetOf(gitx.Paths(own))
	mayHaveMoved := func(c gitx.Change) bool { return paths[c.Path] && (!c.Old.Exists() || !c.New.Exists()) }
	left, arrived := lists.Set{}, lists.Set{}
	differing := map[string]int{} // from how many sides: a file that both had is deleted by the merge itself
	for _, change := range slices.Concat(sides...) {
		differing[change.Path]++
	}
	objects := f.Repo.Objects()
	defer objects.Close()
	var arrivals []gitx.Change
	for _, side := range sides {
		if !slices.ContainsFunc(side, mayHaveMoved) {
			continue
		}
		moves := signals.Moves(objects, side)
		for _, change := range side {
			to, isMoved := moves[change.Path]
			if isMoved && differing[change.Path] == 1 && (paths[change.Path] || paths[to]) {
				origins = append(origins, change)
				left[change.Path], arrived[to] = !paths[to], !paths[to]
			}
		}
		isArrival := func(c gitx.Change) bool { return arrived[c.Path] && !c.Old.Exists() }
		arrivals = append(arrivals, lists.Where(side, isArrival)...)
	}
	changes = lists.Where(own, func(c gitx.Change) bool { return !left[c.Path] })
	return append(changes, lists.Distinct(arrivals, func(c gitx.Change) string { return c.Path })...), origins
}

// resolutions returns those of a replay's changes that differ from all of the trees that git had.
func (f Flow) resolutions(p gitx.Progress, changes []gitx.Change, trees []gitx.ObjectID) ([]gitx.Change, error) {
	differs := map[string]int{}
	for _, tree := range trees {
		differing, err := f.Repo.Staged(tree)
		if err != nil {
			return nil, err
		}
		for _, change := range differing {
			differs[change.Path]++
		}
	}
	if len(p.Merging) > 0 && p.Automatic != "" {
		// A conflict without markers can be resolved as git left it.
		resolved, err := f.Repo.Resolved()
		if err != nil {
			return nil, err
		}
		for _, path := range resolved {
			differs[path] = len(trees)
		}
	}
	return lists.Where(changes, func(c gitx.Change) bool { return differs[c.Path] == len(trees) }), nil
}

// eitherSide returns one change for each file of a merge: from our parent, or
// from theirs if that is preferred or alone differs.
func eitherSide(ours, theirs []gitx.Change, preferTheirs bool) []gitx.Change {
	if preferTheirs {
		ours, theirs = theirs, ours
	}
	taken := lists.SetOf(gitx.Paths(ours))
	return slices.Concat(ours, lists.Where(theirs, func(c gitx.Change) bool { return !taken[c.Path] }))
}

func (f Flow) onSideBranch(p *policy.Policy) bool {
	return !slices.Contains(p.Decisions.ProductionBranches, f.Repo.Branch())
}

// sources returns the trees from which git, and not the committer, brought files into the commit.
func sources(p gitx.Progress, m method) []gitx.ObjectID {
	if m.revert && !m.ownsRevert && p.Automatic != "" {
		return []gitx.ObjectID{p.Automatic}
	}
	return p.Sources()
}

// replaced returns the commits whose trailers this one takes over, oldest first.
func replaced(p gitx.Progress, m method) []gitx.ObjectID {
	switch {
	case len(p.Folding) > 0:
		return append([]gitx.ObjectID{p.Head}, p.Folding...)
	case m.amend && p.Head != "":
		return []gitx.ObjectID{p.Head}
	case p.Picking != "" && !p.Picked:
		return []gitx.ObjectID{p.Picking}
	}
	squashed := slices.Clone(p.Squashing)
	slices.Reverse(squashed)
	return squashed
}
