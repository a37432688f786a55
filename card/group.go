package card

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"gitvow/findings"
	"gitvow/findings/plain"
)

// Group is one change as a person answers it: a finding, or several files that take one answer.
// Each finding in it still gets an answer and a seal of its own.
type Group struct {
	First int // the index on the card of the first of its Items, which follow each other there
	Items []Item
}

// Groups returns the card's changes in order. Findings with different replies never share one.
func (c Card) Groups() []Group {
	var groups []Group
	first := 0
	for n, item := range c.Items {
		if n+1 == len(c.Items) || !item.goesWith(c.Items[n+1]) {
			groups, first = append(groups, Group{first, c.Items[first : n+1]}), n+1
		}
	}
	return groups
}

func (i Item) goesWith(next Item) bool {
	return i.Part.Group != 0 && i.Part.Group == next.Part.Group && i.Reply.Choice == next.Reply.Choice
}

// OpenGroups returns the groups that have no reply.
func (c Card) OpenGroups() []Group {
	return slices.DeleteFunc(c.Groups(), func(g Group) bool { return g.Items[0].Answered() })
}

// Split returns the card with each file of a group standing alone, leaving c as it was.
func (c Card) Split(g Group) Card {
	c.Items = slices.Clone(c.Items)
	for _, n := range g.Indexes() {
		c.Items[n].Part.Group = 0
	}
	return c
}

// Indexes returns those of the group's items on its card.
func (g Group) Indexes() []int {
	indexes := make([]int, len(g.Items))
	for i := range indexes {
		indexes[i] = g.First + i
	}
	return indexes
}

// Slice returns a part of the group.
func (g Group) Slice(from, to int) Group { return Group{g.First + from, g.Items[from:to]} }

// Key is equal for groups of exactly the same changes. That of a single item is its own.
func (g Group) Key() string {
	if len(g.Items) == 1 {
		return g.Items[0].Key()
	}
	hash := sha256.New()
	for _, item := range g.Items {
		fmt.Fprintln(hash, item.Key())
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Files returns the group's items, with a move once: as the end that the file went to, if that is among them.
func (g Group) Files() []Item {
	arrived := map[string]bool{}
	for _, item := range g.Items {
		arrived[item.Change.Path] = item.Moved()
	}
	return slices.DeleteFunc(slices.Clone(g.Items), func(item Item) bool {
		return item.Moved() && item.Change.Path == item.Move.From && arrived[item.Move.To]
	})
}

// IsOneEdit reports whether several files hold one edit and nothing else, so that any of them shows it.
func (g Group) IsOneEdit() bool { return len(g.Items) > 1 && g.Items[0].Part.Role == OnlyTheEdit }

// Action is Title in a person's words, for which a deletion or a move is no edit.
func (i Item) Action() string {
	switch {
	case i.Finding.Kind != findings.KindEdit:
	case i.Moved():
		return plain.Line("move " + i.Move.From + " → " + i.Move.To)
	case i.deleted():
		return plain.Line("delete " + i.Change.Path)
	}
	return i.Title()
}

// comparison says how the file's change stands to the edit that many share, if it has a part in one.
func (p Part) comparison() string {
	switch p.Role {
	case OnlyTheEdit:
		return "only " + cmp.Or(p.Edit, "the same edit")
	case MoreThanTheEdit:
		return "more than " + cmp.Or(p.Edit, "the edit that others share")
	}
	return ""
}

// Title names the change, such as "57 files: only `shop` → `store`". It is safe to print.
func (g Group) Title() string {
	files := g.Files()
	all := func(is func(Item) bool) bool {
		return !slices.ContainsFunc(files, func(item Item) bool { return !is(item) })
	}
	first, count := g.Items[0], plain.Count(len(files), "file")
	switch {
	case len(files) == 1:
		return files[0].Action()
	case first.named():
		return count + ": " + plain.Count(len(signalsOf(g.Items)), "signal")
	case first.Part.Role != "":
		return count + ": " + plain.Line(first.Part.comparison())
	case all(Item.Moved):
		return "move " + count
	case all(Item.deleted):
		return "delete " + count
	}
	return "edit " + count
}

// Headline is the most telling thing that the Title does not say. It is safe to print.
func (g Group) Headline() string {
	first := g.Items[0]
	switch {
	case first.named():
		return plain.Line(first.Finding.Signals[0].Title)
	case first.Part.Role != "" && len(g.Items) == 1:
		return plain.Line(first.Part.comparison())
	}
	return plain.Line(first.Finding.Reason)
}

// Facts returns those that hold for all of the group's items, without signals.
func (g Group) Facts() []Fact {
	shared := g.Items[0].context()
	for _, item := range g.Items[1:] {
		shared = without(shared, without(shared, item.context()))
	}
	return shared
}

// context is the item's facts without its signals, which are shown with their lines.
func (i Item) context() []Fact {
	return slices.DeleteFunc(i.Facts(), func(f Fact) bool { return f.IsSignal() || f.Label == LabelMore })
}

func without(facts, known []Fact) []Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return slices.Contains(known, f) })
}

// spotted is a signal, in the first of some files that has it.
type spotted struct {
	findings.Signal
	item   Item
	others int // how many more of the files have it
}

// Sighting identifies one signal in one file. The zero Sighting is none.
type Sighting struct {
	Path string
	findings.Signal
}

func (s spotted) sighting() Sighting { return Sighting{s.item.Change.Path, s.Signal} }

// Sightings returns the signals that a person must be shown before they can accept the group, in the order shown.
func (g Group) Sightings() []Sighting {
	var all []Sighting
	for _, s := range signalsOf(g.Items) {
		all = append(all, s.sighting())
	}
	return all
}

// signalsOf returns the signals of some files. One that several files have is given once.
func signalsOf(items []Item) []spotted {
	var all []spotted
	earlier := map[string]int{}
	for _, item := range items {
		own, repeated := len(all), map[string]bool{}
		for _, s := range inTurns(item.Finding.Signals) {
			at, known := earlier[s.Title]
			if known && !repeated[s.Title] {
				all[at].others++
			} else if !known {
				all = append(all, spotted{Signal: s, item: item})
			}
			repeated[s.Title] = true
		}
		for at := len(all) - 1; at >= own; at-- {
			earlier[all[at].Title] = at
		}
	}
	return all
}

// fact words the signal. Among several files it names its own.
func (s spotted) fact(inSeveral bool) Fact {
	text := s.Title
	if s.Rule != s.item.Finding.Rule {
		text += " (" + s.Rule + ")"
	}
	if !inSeveral {
		return Fact{LabelLine + " " + Label(strconv.Itoa(s.Line)), plain.Line(text)}
	}
	place := s.item.Change.Path + ":" + strconv.Itoa(s.Line)
	if s.others > 0 {
		place += " and " + plain.Count(s.others, "more file")
	}
	return Fact{Label(plain.Line(place)), plain.Line(text)}
}
