package card

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

// Part is what a finding's change is among the others on its card. The zero Part stands alone.
type Part struct {
	// Group is the same, and not zero, for the findings that take one answer.
	Group int  `json:"group,omitempty"`
	Role  Role `json:"role,omitempty"`
	// Edit words what many files share, such as "`shop` → `store`", and Swaps identifies it.
	Edit  string   `json:"edit,omitempty"`
	Swaps []string `json:"swaps,omitempty"`
}

// Role says how a file's change compares with an edit that many files share.
type Role string

// The roles. A file that has nothing to do with such an edit has none.
const (
	OnlyTheEdit     Role = "only"
	MoreThanTheEdit Role = "more"
)

const (
	manyFiles = 3 // share an edit before it is an item
	// A card with more items than this is folded.
	fewItems = 3
	// signalsInView is how many signals are sure to fit, with their lines, in the smallest dialog.
	signalsInView = 4
)

// Arrange returns items in the order in which they are shown, each with its Part.
// Signals come first, then the files that hold more than a shared edit, and last that edit.
func Arrange(items []Item, diffs Diffs) []Item {
	items = slices.Clone(items)
	for _, alike := range unnamedKin(items) {
		findSharedEdits(alike, diffs)
	}
	groups := make([][]Item, len(items))
	for n := range items {
		groups[n] = items[n : n+1 : n+1]
	}
	groups = merge(groups, sameMove)
	groups = merge(groups, sameEdit)
	for _, fold := range []likeness{samePlaceAndSort, sameSignalRule, samePlace, anySignals} {
		if len(groups) > fewItems {
			groups = merge(groups, fold)
		}
	}
	slices.SortStableFunc(groups, func(a, b []Item) int { return cmp.Compare(a[0].rank(), b[0].rank()) })
	arranged := make([]Item, 0, len(items))
	for n, group := range groups {
		for _, item := range group {
			if len(group) > 1 {
				item.Part.Group = n + 1
			}
			arranged = append(arranged, item)
		}
	}
	return arranged
}

func (i Item) named() bool { return len(i.Finding.Signals) > 0 }

// StandsOut reports whether the item has signals, or holds more than an edit that many files share.
func (i Item) StandsOut() bool { return i.named() || i.Part.Role == MoreThanTheEdit }

func (i Item) rank() int {
	firstToLast := []bool{AddsSecret(i.Finding), i.named(), i.Part.Role == MoreThanTheEdit, i.Part.Role == "", true}
	return slices.Index(firstToLast, true)
}

// kin is equal for the files that are asked about for one reason. It is empty for a finding that stands alone.
func (i Item) kin() string {
	if i.Finding.Kind != findings.KindEdit || AddsSecret(i.Finding) {
		return ""
	}
	return fmt.Sprintf("%q %q %q", i.Finding.Rule, i.Finding.Reason, i.Note)
}

// unnamedKin returns the sets of files among which an edit may be shared.
func unnamedKin(items []Item) map[string][]*Item {
	sets := map[string][]*Item{}
	for n, item := range items {
		if kin := item.kin(); kin != "" && !item.named() {
			sets[kin] = append(sets[kin], &items[n])
		}
	}
	return sets
}

// edited is a file with everything that its change does.
type edited struct {
	item  *Item
	swaps map[string]swap // by id
	// signature is equal for files with the same swaps.
	signature string
	hasSecret bool
}

// findSharedEdits gives a role to the files that hold an edit which many hold alone, commonest edit first.
func findSharedEdits(items []*Item, diffs Diffs) {
	if len(items) < manyFiles {
		return
	}
	var files []edited
	for _, item := range items {
		if file, readable := editedFile(item, diffs); readable {
			files = append(files, file)
		}
	}
	for {
		shared, count := commonest(files)
		if count < manyFiles {
			return
		}
		part := Part{Edit: shared.words(), Swaps: slices.Sorted(maps.Keys(shared.swaps))}
		var others []edited
		for _, file := range files {
			held := 0
			for _, id := range part.Swaps {
				if _, has := file.swaps[id]; has {
					held++
				}
			}
			switch held {
			case 0:
				others = append(others, file)
				continue
			case len(file.swaps):
				part.Role = OnlyTheEdit
			default:
				part.Role = MoreThanTheEdit
			}
			file.item.Part = part
		}
		files = others
	}
}

// editedFile reports false for a change of which its lines are not the whole story.
func editedFile(item *Item, diffs Diffs) (edited, bool) {
	d, err := diffs(item.latest())
	if err != nil || len(d.Hunks) == 0 || d.Old.Mode != d.New.Mode || item.Moved() {
		return edited{}, false
	}
	file := edited{item: item, swaps: map[string]swap{}}
	for _, e := range editsOf(d.Hunks) {
		for _, s := range e.swaps {
			file.swaps[s.id()] = s
		}
	}
	file.signature = strings.Join(slices.Sorted(maps.Keys(file.swaps)), " ")
	file.hasSecret = !slices.EqualFunc(redacted(item.Change.Path, d.Hunks), d.Hunks, slices.Equal[patch.Hunk])
	return file, len(file.swaps) > 0
}

// commonest returns a file whose swaps the most files have, and how many do. Of equals it takes the smaller edit.
func commonest(files []edited) (best edited, count int) {
	counts := map[string]int{}
	for _, file := range files {
		counts[file.signature]++
	}
	for _, file := range files {
		n := counts[file.signature]
		if cmp.Or(n-count, len(best.swaps)-len(file.swaps)) > 0 {
			best, count = file, n
		}
	}
	return best, count
}

// words quotes the file's swaps, if they are few and short enough for a title.
func (e edited) words() string {
	const mostSwaps, longest = 2, 60
	var quoted []string
	for _, s := range e.swaps {
		if !s.inLine || strings.TrimSpace(s.old) == "" || strings.TrimSpace(s.new) == "" {
			return ""
		}
		quoted = append(quoted, plain.Line("`"+s.old+"` → `"+s.new+"`"))
	}
	slices.Sort(quoted)
	words := strings.Join(quoted, ", ")
	if e.hasSecret || len(quoted) > mostSwaps || len(words) > longest {
		return ""
	}
	return words
}

// likeness returns a key that is equal for the groups that may become one, or "" for one that stays as it is.
type likeness func(Item) string

func sameMove(i Item) string {
	if !i.Moved() || i.Finding.Kind != findings.KindEdit || AddsSecret(i.Finding) {
		return ""
	}
	return fmt.Sprint(i.Move)
}

func sameEdit(i Item) string {
	if i.Part.Role == "" {
		return ""
	}
	return fmt.Sprint(i.kin(), i.Part.Role, i.Part.Swaps)
}

func samePlace(i Item) string {
	if i.named() || i.Part.Role != "" {
		return ""
	}
	return i.kin()
}

func samePlaceAndSort(i Item) string {
	if samePlace(i) == "" {
		return ""
	}
	return fmt.Sprint(i.kin(), i.Moved(), i.deleted())
}

func sameSignalRule(i Item) string {
	if !i.named() {
		return ""
	}
	return i.kin()
}

func anySignals(i Item) string {
	if sameSignalRule(i) == "" {
		return ""
	}
	return "note " + i.Note
}

// merge joins the groups that are alike, as long as all their signals stay in view.
func merge(groups [][]Item, alike likeness) [][]Item {
	var merged [][]Item
	candidates := map[string][]int{}
	for _, group := range groups {
		key := alike(group[0])
		hasRoom := func(at int) bool {
			return !group[0].named() || len(signalsOf(slices.Concat(merged[at], group))) <= signalsInView
		}
		switch found := slices.IndexFunc(candidates[key], hasRoom); {
		case key == "":
			merged = append(merged, group)
		case found < 0:
			candidates[key] = append(candidates[key], len(merged))
			merged = append(merged, group)
		default:
			at := candidates[key][found]
			merged[at] = append(merged[at], group...)
		}
	}
	for _, group := range merged { // a move is what its end with signals is
		slices.SortStableFunc(group, func(a, b Item) int { return cmp.Compare(a.rank(), b.rank()) })
	}
	return merged
}
