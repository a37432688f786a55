package protection

import (
	"slices"
	"strconv"
	"strings"
)

// Commit is what all of a commit's files do, by which a move can be told from a loss. Each question is worked out
// once, since every file may ask it.
type Commit struct {
	// Differences returns that of each file which touches a protection.
	Differences func() []*Difference
	// Files returns the changed lines of each file.
	Files func() []Lines

	all       *tally
	had       map[*Spelling]bool
	constants map[string][]string // the paths that give a name to each string
	addsLimit *bool
}

// Lines are those that one file loses and gains.
type Lines struct {
	Path           string
	Removed, Added []string
}

// sort returns what facts that are alike have in common.
func (f Fact) sort() string { return f.id + "\n" + strconv.Itoa(int(f.Stance)) }

// tally counts the facts that go and come.
type tally struct{ gone, come map[string]int }

func tallyOf(differences ...*Difference) *tally {
	t := &tally{map[string]int{}, map[string]int{}}
	for _, d := range differences {
		for _, f := range d.gone {
			t.gone[f.sort()]++
		}
		for _, f := range d.come {
			t.come[f.sort()]++
		}
	}
	return t
}

// Unexplained returns what protects less in one of the commit's files, other than the ends of moves between files.
func (c *Commit) Unexplained(d *Difference) []Change {
	changes := d.changes()
	if len(changes) == 0 {
		return nil
	}
	if c.all == nil {
		c.all = tallyOf(c.Differences()...)
	}
	own := tallyOf(d)
	return slices.DeleteFunc(changes, func(change Change) bool {
		s := change.Fact.sort()
		switch {
		case change.Lost: // many uses may become one helper
			return c.all.come[s] > own.come[s]
		case change.Flipped:
			return false
		}
		own.gone[s]++ // each that goes elsewhere accounts for one
		return c.all.gone[s] >= own.gone[s]
	})
}

// Had reports whether a removed line has a spelling, which has then only moved or been respelt.
func (c *Commit) Had(s *Spelling) bool {
	if c.had == nil {
		c.had = map[*Spelling]bool{}
	}
	if _, isKnown := c.had[s]; !isKnown {
		c.had[s] = slices.ContainsFunc(c.Files(), func(f Lines) bool { return slices.ContainsFunc(f.Removed, s.in) })
	}
	return c.had[s]
}

// AddsRateLimit reports whether an added line speaks of one.
func (c *Commit) AddsRateLimit() bool {
	if c.addsLimit == nil {
		c.addsLimit = new(slices.ContainsFunc(c.Files(), func(f Lines) bool {
			return slices.ContainsFunc(f.Added, MentionsRateLimit)
		}))
	}
	return *c.addsLimit
}

// assignedString matches a string that is given a name. Its group is the content.
var assignedString = expression(`= ["']([^"'\n]+)["']`)

// NamesElsewhere reports whether a file other than one gives a name to a string.
func (c *Commit) NamesElsewhere(text, path string) bool {
	if c.constants == nil {
		c.constants = map[string][]string{}
		for _, f := range c.Files() {
			for _, match := range assignedString().FindAllStringSubmatch(strings.Join(f.Added, "\n"), -1) {
				c.constants[match[1]] = append(c.constants[match[1]], f.Path)
			}
		}
	}
	return slices.ContainsFunc(c.constants[text], func(other string) bool { return other != path })
}
