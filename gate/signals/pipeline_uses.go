package signals

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/signals/code"
)

// compareUses names code from outside that is new, older or less firmly pinned.
func (c *ciChange) compareUses() {
	pinned := func(u ciUse) string { return u.name + "@" + u.ref }
	dropped := code.Without(c.before.outside, c.after.outside, pinned)
	for _, use := range code.Without(c.after.outside, c.before.outside, pinned) {
		same := func(old ciUse) bool { return strings.EqualFold(old.name, use.name) }
		if i := slices.IndexFunc(dropped, same); i >= 0 && !ciAdvances(dropped[i].ref, use.ref) {
			title := "moves " + use.name + " from " + ciShortRef(dropped[i].ref) + " to " + ciShortRef(use.ref)
			isOther := func(old ciUse) bool { return same(old) && old.ref != dropped[i].ref }
			if slices.ContainsFunc(dropped, isOther) { // it may have taken the place of either
				title = "uses " + use.name + " at " + ciShortRef(use.ref) + ", and drops " + ciShortRef(dropped[i].ref)
			}
			c.name(signal{title, use.line, pinned(use)})
		}
		if use.thirdParty && !slices.ContainsFunc(c.before.outside, same) && !c.usedElsewhere(use) {
			c.name(signal{"adds the external " + use.noun + " " + use.name, use.line, use.name})
		}
	}
}

// usedElsewhere reports whether one of the parent commit's workflows already runs the same code.
func (c *ciChange) usedElsewhere(use ciUse) bool {
	return c.anyWorkflow(use.name+"@", func(w *ciFile) bool {
		return slices.ContainsFunc(w.outside, func(u ciUse) bool { return u.name == use.name })
	})
}

// anyWorkflow reports whether something holds of the definition's old version, or of any of the parent commit's
// workflows that have some text.
func (c *ciChange) anyWorkflow(text string, holds func(*ciFile) bool) bool {
	const folder = ".github/workflows"
	if holds(c.before) {
		return true
	}
	for _, entry := range c.file.commit.list(folder) {
		other := c.file.commit.version(folder+"/"+entry.Name, entry.Entry)
		if entry.IsDir() || !strings.Contains(other.text(), text) {
			continue
		}
		if workflow := ciFileOf(other); workflow != nil && holds(workflow) {
			return true
		}
	}
	return false
}

func ciIsPin(ref string) bool {
	const shortestHash = 40
	hash := ref[strings.LastIndexByte(ref, ':')+1:]
	return len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
}

func ciShortRef(ref string) string {
	if ciIsPin(ref) {
		return "the pin " + ref[strings.LastIndexByte(ref, ':')+1:][:7]
	}
	return cmp.Or(ref, "its default branch")
}

// ciAdvances reports whether a reference is a pin, or a version that is no older and takes no pin's place.
func ciAdvances(from, to string) bool {
	if ciIsPin(to) || ciIsPin(from) {
		return ciIsPin(to)
	}
	numbers := func(ref string) (all []int) {
		for part := range strings.SplitSeq(ref[strings.LastIndexByte(ref, 'v')+1:], ".") {
			n, err := strconv.Atoi(part)
			if err != nil {
				break
			}
			all = append(all, n)
		}
		return all
	}
	old, now := numbers(from), numbers(to)
	shared := min(len(old), len(now))
	return len(now) > 0 && slices.Compare(now[:shared], old[:shared]) >= 0
}
