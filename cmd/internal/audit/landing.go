package audit

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"gitvow/cmd/internal/forge"
	"gitvow/cmd/internal/lists"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Landing is one step of a branch: a commit on its line of first parents with all that it
// merges, or all the commits of a pull request that the forge rebased or fast-forwarded.
type Landing struct {
	Commit gitx.ObjectID // the last
	At     time.Time
	// PullRequest is its number, or 0. A message is believed only if the forge has said nothing of the branch.
	PullRequest int

	parent  gitx.ObjectID // the branch before it; empty for a root
	number  int           // counts from the start of the period
	commits int           // how many it brought
}

// Era is a run of landings under one policy.
type Era struct {
	Policy *policy.Policy
	// Source is the commit whose policy it is.
	Source gitx.ObjectID
	// Broken says what was wrong with the repository's policy, if the built-in one had to stand in.
	Broken      *policy.Error
	First, Last *Landing
}

// mainline is a branch from the start of a period to its head.
type mainline struct {
	landings  []*Landing // oldest first
	inPeriod  int        // how many of them are; the rest came after it
	of        map[gitx.ObjectID]*Landing
	edits     map[string][]edit // by path, oldest first
	fromForge bool              // the forge's pull requests account for some of them
}

// edit is all that a landing did to a file.
type edit struct {
	gitx.Change
	landing *Landing
}

// readLandings returns the landings from the start of the request's period on.
func readLandings(ctx context.Context, repo *gitx.Repo, req Request) (*mainline, error) {
	merged := map[gitx.ObjectID]*forge.PullRequest{}
	isMerged := func(pull *forge.PullRequest) bool { return !pull.MergedAt.IsZero() }
	for _, pull := range lists.Where(req.PullRequests, isMerged) {
		for _, id := range pull.Commits {
			merged[id] = pull
		}
	}
	line := &mainline{of: map[gitx.ObjectID]*Landing{}, edits: map[string][]edit{}}
	var all []*Landing
	var newer *forge.PullRequest // that of the commit read last
	for c, err := range repo.Log(ctx, gitx.LogRequest{Revisions: between(req.Base, req.Head), FirstParent: true}) {
		if err != nil {
			return nil, err
		}
		id, pull := detached(c.ID), merged[c.ID]
		if pull == nil || pull != newer {
			all = append(all, &Landing{Commit: id, At: c.Committed, PullRequest: pullRequestIn(c)})
		}
		landing := all[len(all)-1]
		if pull != nil {
			landing.At, landing.PullRequest, line.fromForge = pull.MergedAt.Local(), pull.Number, true
		}
		landing.parent, line.of[id], newer = detached(c.Parent()), landing, pull
	}
	slices.Reverse(all)
	// A commit can claim any date, but it landed after its parent, and not in the future.
	tomorrow, previous := time.Now().AddDate(0, 0, 1), time.Unix(0, 0)
	for _, landing := range all {
		if line.fromForge && merged[landing.Commit] == nil {
			landing.PullRequest = 0
		}
		if landing.At.Before(previous) || landing.At.After(tomorrow) {
			landing.At = previous
		}
		previous = landing.At
		if landing.At.Before(req.Since) {
			landing.number = -1
			continue
		}
		landing.number = len(line.landings)
		line.landings = append(line.landings, landing)
		if req.Until.IsZero() || !landing.At.After(req.Until) {
			line.inPeriod++
		}
	}
	return line, nil
}

// between returns the revisions for what head has and base, which may be empty, lacks.
func between(base, head gitx.ObjectID) []string {
	if base == "" {
		return []string{string(head)}
	}
	return []string{string(head), "^" + string(base)}
}

// The default messages of GitHub's merge and squash, and of GitLab's merge.
var (
	pullRequestSubject = regexp.MustCompile(`^Merge pull request #(\d{1,9}) |\(#(\d{1,9})\)$`)
	mergeRequestLine   = regexp.MustCompile(`(?m)^See merge request \S*!(\d{1,9})$`)
)

func pullRequestIn(c *gitx.Commit) int {
	digits := ""
	if match := pullRequestSubject.FindStringSubmatch(c.Subject()); match != nil {
		digits = match[1] + match[2]
	} else if match := mergeRequestLine.FindStringSubmatch(c.Message); match != nil {
		digits = match[1]
	}
	number, _ := strconv.Atoi(digits) // none is 0
	return number
}

// readEdits notes what each landing did to each file.
func (m *mainline) readEdits(ctx context.Context, repo *gitx.Repo, revisions []string) error {
	for c, err := range repo.Log(ctx, gitx.LogRequest{Revisions: revisions, FirstParent: true, Changes: true}) {
		if err != nil {
			return err
		}
		for _, change := range c.Changes {
			edits := m.edits[change.Path]
			if last := len(edits) - 1; last >= 0 && edits[last].landing == m.of[c.ID] {
				edits[last].Old = change.Old
				continue
			}
			m.edits[change.Path] = append(edits, edit{change, m.of[c.ID]})
		}
	}
	for _, edits := range m.edits {
		slices.Reverse(edits)
	}
	return nil
}

// place gives each commit of a graph the first landing that reaches it.
func (m *mainline) place(graph []lineage) {
	for _, c := range graph { // children first, so a commit's own landing is final by now
		landing := m.of[c.id]
		landing.commits++
		for _, parent := range c.parents {
			if known := m.of[parent]; known == nil || known.number > landing.number {
				m.of[parent] = landing
			}
		}
	}
}

// editsFrom returns what was done to a file by the landing with a number, and by all later ones.
func (m *mainline) editsFrom(number int, file string) []edit {
	edits := m.edits[file]
	at, _ := slices.BinarySearchFunc(edits, number, func(e edit, n int) int { return e.landing.number - n })
	return edits[at:]
}

// eras divides the period, oldest first. A landing is under the policy that the branch
// held before it, so one that changes the policy is the last of its era.
func (m *mainline) eras(g *gate.Gate, repo *gitx.Repo) ([]Era, error) {
	changesPolicy := map[*Landing]bool{}
	for _, name := range policy.Names {
		for _, e := range m.edits[path.Join(policy.Folder, name)] {
			changesPolicy[e.landing] = e.landing.parent != "" && g.Candidate == ""
		}
	}
	var eras []Era
	for i, landing := range m.landings[:m.inPeriod] {
		if i == 0 || changesPolicy[m.landings[i-1]] {
			era := Era{Source: landing.parent, First: landing}
			if era.Source == "" { // nothing came before a root
				era.Source = landing.Commit
			}
			var err error
			if era.Policy, era.Broken, err = PolicyOrBuiltIn(g, repo, era.Source); err != nil {
				return nil, err
			}
			eras = append(eras, era)
		}
		eras[len(eras)-1].Last = landing
	}
	return eras, nil
}
