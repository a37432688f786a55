// Package protection finds, in one version of a file, the protections that it sets and the switches that
// turn them off, and compares two versions. It goes by the words in names, so that it also understands the
// settings of frameworks and applications that it has never met.
package protection

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// Stance is whether a fact protects.
type Stance uint8

// The stances. A setting whose value is worked out at run time is open.
const (
	Open Stance = iota
	Strong
	Weak
)

// Fact is one protection, or one switch that turns a protection off.
type Fact struct {
	Stance Stance
	Line   int
	Code   string // as it is written

	id        string // the same for every value of one setting
	verb      string // what a weak one does
	wording   string // its title, where the verb is only a guess from a name
	holder    string // the beginning of the call or block that it goes with, if any
	block     string // the beginning of the block around it
	scope     string // tells it from others of its id in the file
	certain   bool
	byDefault bool
	// mayOnlyFlip is for a parameter's default, which every caller may override.
	mayOnlyFlip bool
}

// Reader collects the facts of one version.
type Reader struct {
	facts   []Fact
	holders map[string]int
}

// mostFacts bounds those of a version, since each is compared with every other.
const mostFacts = 3000

func (r *Reader) add(f Fact) {
	if len(r.facts) == mostFacts {
		return
	}
	last := len(r.facts) - 1
	isRepeat := last >= 0 && r.facts[last].Line == f.Line && r.facts[last].id == f.id
	isOfOtherDirective := isRepeat && f.verb == widensPolicy && r.facts[last].Code != f.Code
	if !isRepeat || isOfOtherDirective {
		r.facts = append(r.facts, f)
	}
}

// Holder notes a call or block that could hold protections. One that goes with its holder is not lost.
func (r *Reader) Holder(name string) {
	if r.holders == nil {
		r.holders = map[string]int{}
	}
	r.holders[name]++
}

// Change is one way in which a version protects less than the one before.
type Change struct {
	Title string
	// Fact is the new version's, unless the protection is lost.
	Fact Fact
	Lost bool
	// Flipped means that the old version had the same setting, so no other file can account for the change.
	Flipped bool
}

// MayBeHabit reports whether a switch is one that an API without cookies sets on all its routes.
func (c Change) MayBeHabit() bool { return c.Fact.verb == withoutCSRF || c.Fact.verb == anyHost }

// OpensAccess reports whether a change is about who must sign in, which only a server decides.
func (c Change) OpensAccess() bool {
	verb := c.Fact.verb
	isVague := c.Flipped && strings.HasSuffix(verb, other.subject())
	return strings.HasSuffix(verb, authentication.subject()) || verb == opensListedRoute || isVague
}

// IsPublicProcedure reports whether the change adds one of tRPC's.
func (c Change) IsPublicProcedure() bool { return c.Fact.id == publicProcedure }

const publicProcedure = ":publicProcedure"

// Scope returns the OAuth scope that the change adds, or "".
func (c Change) Scope() string { return after(c.Fact.id, "scope ") }

// LostEntry returns what the change takes off a list of what is kept out or kept safe, or "".
func (c Change) LostEntry() string { return after(c.Fact.id, "closed ") }

func after(id, kind string) string {
	if rest, found := strings.CutPrefix(id, kind); found {
		return rest
	}
	return ""
}

// Difference is what only one of two versions has.
type Difference struct {
	gone, come    []Fact
	before, after *Reader
}

// Compare pairs the facts of two versions: first those that stand in the same place, then any that are alike.
func Compare(before, after *Reader) *Difference {
	d := &Difference{before.facts, after.facts, before, after}
	d.gone, d.come = code.Differences(d.gone, d.come, func(f Fact) string { return f.sort() + f.scope + "\n" + f.Code })
	d.gone, d.come = code.Differences(d.gone, d.come, func(f Fact) string { return f.sort() + f.scope })
	d.gone, d.come = code.Differences(d.gone, d.come, Fact.sort)
	d.gone = slices.DeleteFunc(d.gone, func(old Fact) bool {
		_, isRenamed := take(&d.come, old.isRenamed)
		return isRenamed
	})
	return d
}

func (f Fact) alike(other Fact) bool { return f.id == other.id && f.Stance == other.Stance }

// isRenamed reports whether two settings have the same value, and one's name is the other's with more to it.
// Frameworks have several names for the same protection from forged requests, and from redirects.
func (f Fact) isRenamed(other Fact) bool {
	const shortest = len("httponly")
	doSame := (senseOf(f.Code) & senseOf(other.Code)).has(csrf|follows) && f.holder == other.holder
	if doSame && f.Stance == Strong && other.Stance == Strong {
		return true
	}
	if f.Stance != other.Stance || min(len(f.id), len(other.id)) < shortest || strings.Contains(f.id, " ") {
		return false
	}
	holds := strings.Contains(f.id, other.id) || strings.Contains(other.id, f.id)
	return holds && !strings.Contains(other.id, " ")
}

// IsWhole reports whether all the facts of both versions were read.
func (d *Difference) IsWhole() bool { return max(len(d.before.facts), len(d.after.facts)) < mostFacts }

func take(from *[]Fact, wanted func(Fact) bool) (taken Fact, found bool) {
	at := slices.IndexFunc(*from, wanted)
	if at < 0 {
		return taken, false
	}
	taken = (*from)[at]
	*from = slices.Delete(*from, at, at+1)
	return taken, true
}

// changes returns what protects less.
func (d *Difference) changes() []Change {
	var changes []Change
	come, excused := slices.Clone(d.come), map[string]int{}
	for _, old := range d.gone {
		now, replaced := take(&come, func(f Fact) bool { return f.id == old.id && f.scope == old.scope })
		if !replaced && old.certain {
			now, replaced = take(&come, func(f Fact) bool { return f.id == old.id })
		}
		matters := old.certain && !old.byDefault
		telling := old.Stance == Strong || now.certain
		switch {
		case replaced && now.Stance == Weak && telling,
			replaced && now.Stance == Open && old.Stance == Strong && matters:
			title := "changes " + old.Code + " to " + now.Code
			changes = append(changes, Change{Title: title, Fact: now, Flipped: true})
		case replaced || old.Stance != Strong || !matters || d.goesWithBlock(old):
		case strings.HasPrefix(old.id, "closed /") && !old.isCatchAll() && slices.ContainsFunc(d.come, Fact.isCatchAll):
		case old.isPattern() && slices.ContainsFunc(d.come, Fact.isPattern): // which of two is wider cannot be told
		case old.holder != "" && excused[old.holder+old.id] < d.before.holders[old.holder]-d.after.holders[old.holder]:
			excused[old.holder+old.id]++
		default:
			changes = append(changes, Change{Title: "removes " + old.Code, Fact: old, Lost: true})
		}
	}
	return append(changes, d.newSwitches(come)...)
}

// newSwitches returns those among some facts that turn off what nothing did before.
func (d *Difference) newSwitches(come []Fact) (changes []Change) {
	gone := slices.Clone(d.gone)
	for _, now := range come {
		if now.Stance != Weak || !now.certain || slices.ContainsFunc(d.gone, now.isWithin) {
			continue
		}
		_, isRespelt := take(&gone, now.respells)
		isNewMatcher := now.verb == skipsMiddleware && slices.ContainsFunc(d.come, Fact.isCatchAll)
		isFirstPolicy := now.verb == widensPolicy && d.addsPolicy() // which allows less than none did
		if isRespelt || isNewMatcher || isFirstPolicy {
			continue
		}
		changes = append(changes, Change{Title: cmp.Or(now.wording, now.verb+": "+now.Code), Fact: now})
	}
	return changes
}

// isWithin reports whether an entry of a list is one that a pattern such as /api/** or /api(.*) stood for.
func (f Fact) isWithin(pattern Fact) bool {
	if f.verb == widensPolicy && pattern.id == "entry https:" {
		return strings.HasPrefix(f.id, "entry https://") && f.List() == pattern.List()
	}
	start := strings.TrimSuffix(strings.TrimSuffix(pattern.id, "(.*)"), "/**")
	return start != pattern.id && f.verb == pattern.verb && start != "entry " && strings.HasPrefix(f.id+"/", start+"/")
}

// List returns the name of the list or the directive that an entry stands in.
func (f Fact) List() string { return f.Code[strings.LastIndexByte(f.Code, ' ')+1:] }

// respells reports whether a switch does what another did: in other words, or for the same route under a prefix.
func (f Fact) respells(old Fact) bool {
	if old.Stance != Weak {
		return false
	}
	if route := after(old.id, "entry /"); route != "" {
		return f.verb == old.verb && strings.HasSuffix(f.id, "/"+route) && !strings.HasPrefix(route, "*")
	}
	isForAll := !strings.Contains(f.id+old.id, " ") && f.block == old.block
	allowsAny := func(f Fact) bool { return f.verb == anyOrigin || f.verb == anyHost }
	if allowsAny(f) && allowsAny(old) {
		return strings.Contains(f.id, "hosts") == strings.Contains(old.id, "hosts")
	}
	return isForAll && f.verb == old.verb && slices.Contains([]string{withoutCSRF, anyProxy}, f.verb)
}

// isPattern reports whether an entry of a list of what is kept out is a regular expression.
func (f Fact) isPattern() bool {
	return strings.ContainsAny(after(f.id, "closed "), `[\`) && !f.isCatchAll()
}

// isCatchAll reports whether an entry of a Next.js matcher stands for every path but some.
func (f Fact) isCatchAll() bool { return f.id == "closed "+catchAll }

// addsPolicy reports whether only the new version has a content security policy.
func (d *Difference) addsPolicy() bool {
	limitsScripts := func(f Fact) bool { return f.id == "defaultsrc" || f.id == "scriptsrc" }
	return slices.ContainsFunc(d.come, limitsScripts) && !slices.ContainsFunc(d.before.facts, limitsScripts)
}

// goesWithBlock reports whether a protection has gone with the whole of a block, while other blocks keep theirs.
func (d *Difference) goesWithBlock(old Fact) bool {
	isGone := old.block != "" && d.before.holders[old.block] > d.after.holders[old.block]
	return isGone && slices.ContainsFunc(d.after.facts, old.alike)
}
