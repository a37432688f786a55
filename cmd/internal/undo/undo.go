// Package undo shows a person the copies that gitvow has kept: as a list, or as a picker with a preview.
package undo

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"gitvow/card/style"
	"gitvow/cmd/internal/lists"
	"gitvow/findings/plain"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
)

// Turn is one turn's copies, with the number by which --turn knows it.
type Turn struct {
	Number int
	keep.Turn
	folders map[string]keep.Copy // all of the turn's, by path, whatever was chosen
}

// Listing is some turns of a store, the latest first, as seen from a folder.
type Listing struct {
	Store keep.Store
	Dir   string
	Turns []Turn
}

func (l Listing) name(c keep.Copy) string { return plain.Line(c.Name(l.Dir)) }

// shown leaves out the folders that only stand for the way to other copies.
func (t Turn) shown() []keep.Item {
	holding := lists.SetBy(t.Turn, func(item keep.Item) string { return filepath.Dir(item.Path) })
	return slices.DeleteFunc(slices.Clone(t.Turn), func(item keep.Item) bool {
		return item.Mode.IsDir() && holding[item.Path]
	})
}

func (l Listing) heading(t Turn) string {
	last := t.Turn[len(t.Turn)-1]
	who := cmp.Or(plain.Line(last.Agent), "deleted between turns")
	if t.Restore() {
		who = "replaced by gitvow undo"
	}
	heading := fmt.Sprintf("Turn %d · %s · %s", t.Number, who, plain.Ago(time.Since(last.At)))
	if !paths.Within(l.Dir, last.Project) {
		heading += " · " + plain.Line(last.Project)
	}
	return heading
}

// fate says in a word what has become of an item's original.
func fate(item keep.Item, state keep.State) string {
	switch {
	case state == keep.InPlace:
		return "in place"
	case state == keep.Gone && item.Edited:
		return "moved"
	case state == keep.Gone:
		return "deleted"
	case item.Edited:
		return "edited"
	}
	return "replaced"
}

func cause(item keep.Item) string {
	if item.Call == "" && item.Agent == "" {
		return "as it was in the turn before"
	}
	if item.Call == "" {
		return "as it was when the turn began"
	}
	return "before: " + plain.Line(item.Call)
}

func size(item keep.Item) string {
	if item.Mode.IsDir() || item.Tip != nil {
		return ""
	}
	return keep.Size(item.Size)
}

func whose(item keep.Item) string {
	if item.Persons && !item.Mode.IsDir() {
		return "yours"
	}
	return ""
}

// List prints the listing.
func (l Listing) List(out io.Writer) {
	ink := style.For(out)
	for i, turn := range l.Turns {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, ink.Strong.Render(l.heading(turn)))
		said := ""
		for _, item := range turn.shown() {
			if why := cause(item); why != said {
				fmt.Fprintln(out, "  "+ink.Faint.Render(plain.Clip(why, min(style.Width(out)-2, 100))))
				said = why
			}
			fate := fate(item, l.Store.State(item.Copy))
			fmt.Fprintf(out, "    %-8s  %9s  %-5s  %s\n", fate, size(item), whose(item), l.name(item.Copy))
		}
	}
}

// Entry is a copy as --json shows it.
type Entry struct {
	Turn    int        `json:"turn"`
	Kind    string     `json:"kind"` // file, symlink, folder, staged, branch or stash
	Path    string     `json:"path"`
	Name    string     `json:"name,omitempty"` // a branch's, or a stash's message
	Size    int64      `json:"size"`
	State   keep.State `json:"state"`
	Persons bool       `json:"persons"`
	Edited  bool       `json:"edited"`
	Agent   string     `json:"agent,omitempty"`
	Session string     `json:"session,omitempty"`
	Call    string     `json:"call,omitempty"`
	At      time.Time  `json:"at"`
}

// Entries returns every copy in the listing.
func (l Listing) Entries() []Entry {
	entries := []Entry{}
	for _, turn := range l.Turns {
		for _, item := range turn.Turn {
			e := Entry{
				Turn: turn.Number, Kind: "file", Path: item.Path, Size: item.Size, State: l.Store.State(item.Copy),
				Persons: item.Persons, Edited: item.Edited,
				Agent: item.Agent, Session: item.Session, Call: item.Call, At: item.At,
			}
			switch {
			case item.Tip != nil && item.Tip.Branch != "":
				e.Kind, e.Name = "branch", item.Tip.Branch
			case item.Tip != nil:
				e.Kind, e.Name = "stash", item.Tip.Subject
			case item.StagedIn != "":
				e.Kind = "staged"
			case item.Mode.IsDir():
				e.Kind = "folder"
			case !item.Mode.IsRegular():
				e.Kind = "symlink"
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// Report prints what a restore has done, and returns how many copies it failed to bring back.
func (l Listing) Report(out, errOut io.Writer, results []keep.Restored) (failed int) {
	const mostNamed = 20
	holding := lists.SetBy(results, func(r keep.Restored) string { return filepath.Dir(r.Path) })
	restored, replaced := 0, 0
	for _, r := range results {
		if r.Err != nil {
			fmt.Fprintf(errOut, "gitvow: %s was not restored: %s\n", l.name(r.Copy), plain.Text(r.Err.Error()))
			failed++
			continue
		}
		if r.Mode.IsDir() && holding[r.Path] {
			continue
		}
		if r.Replaced {
			replaced++
		}
		restored++
		if r.Renamed != "" {
			fmt.Fprintf(out, "Restored %s as %s, since its name is in use\n", l.name(r.Copy), plain.Line(r.Renamed))
		} else if restored <= mostNamed {
			fmt.Fprintln(out, "Restored", l.name(r.Copy))
		}
	}
	if restored > mostNamed {
		fmt.Fprintf(out, "…and %d more.\n", restored-mostNamed)
	}
	if replaced > 0 {
		fmt.Fprintln(out, "What was there is kept; 'gitvow undo --turn=1' brings that back.")
	}
	if len(results) == 0 {
		fmt.Fprintln(out, "Nothing to restore: it is all in place.")
	}
	return failed
}
