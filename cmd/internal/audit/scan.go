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
	Findings []Sighting `json:"findings"`
	// Unsealed is how many of those have an accept without a seal, which anyone could have typed.
	Unsealed int `json:"unsealed,omitempty"`
	// Cards is about everyone's commits, since many agents leave no mark.
	Cards Cards `json:"cards"`
	// Limited says that there are older commits, which were not read.
	Limited   bool `json:"-"`
	CutOff    bool `json:"shallow,omitempty"`
	Unfetched bool `json:"unfetched,omitempty"`
}

// Cards is what a person would have been asked if an agent had made every commit.
type Cards struct {
	Commits  int        `json:"commits"` // how many would have had a card
	Rules    []Tally    `json:"rules"`
	Findings []Sighting `json:"findings"`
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

// Scan surveys a range or, if latest is not 0, about that many of its latest commits.
func Scan(ctx context.Context, repo *gitx.Repo, req Request, latest int) (Survey, error) {
	var survey Survey
	if latest > 0 {
		older, err := commitAfter(ctx, repo, req.Head, latest)
		if err != nil {
			return survey, err
		}
		req.Base, survey.Limited = older, older != ""
	}
	result, err := Run(ctx, repo, req)
	if err != nil {
		return survey, err
	}
	survey.Commits, survey.Agents = result.Commits, tallies(result.ByAgent)
	survey.CutOff, survey.Unfetched = result.CutOff, result.Unfetched
	for _, agent := range survey.Agents {
		survey.AgentCommits += agent.Count
	}
	carded, flagged, lacking, files := map[*Commit]bool{}, map[*Commit]bool{}, map[*Commit]bool{}, map[string]int{}
	for _, item := range result.Items {
		if item.Change.Path == "" || item.Status == Observed || item.Finding.Observe {
			continue
		}
		carded[item.Commit] = true
		if item.Commit.Agent == "" {
			continue
		}
		flagged[item.Commit] = true
		accepted := item.Answer() != nil && item.Answer().Choice == findings.Accept
		if accepted && item.Seal() == SealMissing {
			survey.Unsealed++
		}
		if !accepted || item.Seal() != SealValid {
			lacking[item.Commit] = true
			files[item.Change.Path]++
		}
	}
	survey.Flagged, survey.Recorded, survey.Files = len(flagged), len(flagged)-len(lacking), tallies(files)
	survey.Cards.Commits = len(carded)
	survey.Cards.Findings, survey.Cards.Rules = sightings(result.Items)
	byAgents := slices.DeleteFunc(slices.Clone(result.Items), func(item *Item) bool { return item.Commit.Agent == "" })
	survey.Findings, survey.Rules = sightings(byAgents)
	return survey, nil
}

// commitAfter returns the commit that git lists after a number of the latest, or "" if there are no more.
func commitAfter(ctx context.Context, repo *gitx.Repo, head gitx.ObjectID, latest int) (gitx.ObjectID, error) {
	for commit, err := range repo.Log(ctx, gitx.LogRequest{Revisions: []string{string(head)}}) {
		if err != nil {
			return "", err
		}
		if latest == 0 {
			return commit.ID, nil
		}
		latest--
	}
	return "", nil
}
