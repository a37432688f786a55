package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gitvow/findings"
	"gitvow/gitx"
)

// Survey is a first look at what agents have done in a repository.
type Survey struct {
	Commits      int `json:"commits"`
	AgentCommits int `json:"agent_commits"`
	// Flagged is how many of the agents' commits have a finding in a file, and
	// Recorded how many of those say who accepted each.
	Flagged  int `json:"flagged"`
	Recorded int `json:"recorded"`

	Agents []Tally `json:"agents"` // commits, by agent
	Files  []Tally `json:"files"`  // agents' changes with no accept, by file
	Rules  []Tally `json:"rules"`  // findings, by each rule that has a part in them
	// Findings are those in the agents' commits, newest first.
	Findings  []Sighting `json:"findings"`
	CutOff    bool       `json:"shallow,omitempty"`
	Unfetched bool       `json:"unfetched,omitempty"`
}

// Sighting is a finding in a file of one commit.
type Sighting struct {
	Commit  gitx.ObjectID     `json:"commit"`
	Finding string            `json:"finding"`
	Path    string            `json:"path"`
	Rule    string            `json:"rule,omitempty"`
	Signals []findings.Signal `json:"signals"`
}

func sightings(items []*Item) (all []Sighting, rules []Tally) {
	all, counts := []Sighting{}, map[string]int{}
	for _, item := range items {
		if item.Change.Path == "" {
			continue
		}
		f := item.Finding
		all = append(all, Sighting{item.Commit.ID, f.Text, f.Path, f.Rule, append([]findings.Signal{}, f.Signals...)})
		involved := map[string]bool{f.Rule: true}
		for _, signal := range f.Signals {
			involved[signal.Rule] = true
		}
		for rule := range involved {
			counts[rule]++
		}
	}
	delete(counts, "") // of findings that only a trailer knows of
	return all, tallies(counts)
}

// Tally is a count of something with a name.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// tallies returns counts from the largest down.
func tallies(counts map[string]int) []Tally {
	list := make([]Tally, 0, len(counts))
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, Tally{name, counts[name]})
	}
	slices.SortStableFunc(list, func(a, b Tally) int { return cmp.Compare(b.Count, a.Count) })
	return list
}

// Scan surveys a range. An accept counts with or without a seal, unless that is stale.
func Scan(ctx context.Context, repo *gitx.Repo, req Request) (Survey, error) {
	req.AgentsOnly, req.AllowUnsealed = true, true
	result, err := Run(ctx, repo, req)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Commits: result.Commits, Agents: tallies(result.ByAgent), CutOff: result.CutOff}
	for _, agent := range survey.Agents {
		survey.AgentCommits += agent.Count
	}
	flagged, lacking, files := map[*Commit]bool{}, map[*Commit]bool{}, map[string]int{}
	for _, item := range result.Items {
		if item.Change.Path == "" || item.Status == Observed {
			continue
		}
		flagged[item.Commit] = true
		if answer := item.Answer(); answer == nil || answer.Choice != findings.Accept || item.stale {
			lacking[item.Commit] = true
			files[item.Change.Path]++
		}
	}
	survey.Flagged, survey.Recorded, survey.Files = len(flagged), len(flagged)-len(lacking), tallies(files)
	survey.Unfetched = result.Unfetched
	survey.Findings, survey.Rules = sightings(result.Items)
	return survey, nil
}
