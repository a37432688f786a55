package signals

import (
	"path"
	"slices"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/signals/guards"
	"gitvow/gitx"
)

// Overview is what the card watches in a commit's files.
type Overview struct {
	// Places counts the files in each sensitive place, by the name of its rule.
	Places map[string]int
	// Guards are some of those that the repository defines, whose loss is a signal.
	Guards []string
	// Partial says that the repository is too large for every folder to have been counted.
	Partial bool
}

// Overview looks over a commit, from the top down and within fixed bounds.
func (r *Reader) Overview(p *policy.Policy, id gitx.ObjectID) (Overview, error) {
	const mostFolders, mostSources = 3000, 80
	c := newCommit(r, p, gate.Changes{Parent: id})
	overview := Overview{Places: map[string]int{}}
	var homes []*version
	folders := []string{"."}
	for i := 0; i < min(len(folders), mostFolders); i++ {
		for _, entry := range c.list(folders[i]) {
			file := path.Join(folders[i], entry.Name)
			switch {
			case c.vendors(file + "/"):
			case entry.IsDir():
				folders = append(folders, file)
			case !isDocumentation(file):
				overview.count(p, file)
				if mayServe(file) && slices.ContainsFunc(rules.Words(file), guardHomes.Has) {
					homes = append(homes, c.version(file, entry.Entry))
				}
			}
		}
	}
	overview.Partial = len(folders) > mostFolders
	if !rules.InForce(p, rules.LostSafeguard.Name, rules.LostSafeguard.Action) {
		return overview, c.err
	}
	slices.SortStableFunc(homes, func(a, b *version) int { return likeliness(b.path) - likeliness(a.path) })
	for _, home := range homes[:min(len(homes), mostSources)] {
		for _, name := range guards.Defined(home.source()) {
			if !slices.Contains(overview.Guards, name) {
				overview.Guards = append(overview.Guards, name)
			}
		}
	}
	return overview, c.err
}

func (o *Overview) count(p *policy.Policy, file string) {
	for _, place := range rules.Path(file) {
		if rules.InForce(p, place.Rule, place.Action) && !p.Excepts(place.Rule, file) {
			o.Places[place.Rule]++
		}
	}
}

// likeliness ranks the homes of guards, so that the files read are not all helpers and utilities.
func likeliness(file string) int {
	words := rules.Words(file)
	rank := 0
	for _, word := range []string{"auth", "authz", "permissions", "security", "access"} {
		if slices.Contains(words, word) {
			rank = 1
		}
	}
	for _, word := range []string{"decorators", "middleware", "middlewares", "guard", "guards", "concerns"} {
		if slices.Contains(words, word) {
			rank = 2
		}
	}
	return rank
}
