package forge

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/gitx"
)

const (
	commitsPerQuery = 100
	pullsPerQuery   = 50
)

// Anyone can review a public pull request, so only those who may push are asked for. A commit's authors include its
// co-authors. Each commit that may be listed counts against the rate limit, so a query of 50 takes about 27 points.
const githubPullFields = `
fragment pull on PullRequest {
  number url baseRefOid headRefOid mergedAt
  mergeCommit { oid }
  author { __typename login }
  assignees(first: 10) { nodes { login } }
  commits(last: 50) { nodes { commit { authors(first: 5) { nodes { email user { login } } } } } }
  timelineItems(itemTypes: [BASE_REF_CHANGED_EVENT], last: 1) { nodes { ... on BaseRefChangedEvent { createdAt } } }
  latestOpinionatedReviews(first: 100, writersOnly: true) {
    pageInfo { hasNextPage }
    nodes { author { __typename login } commit { oid } submittedAt state }
  }
}`

type githubCommit struct{ Oid gitx.ObjectID }

type githubActor struct {
	Type  string `json:"__typename"`
	Login string
}

type githubPull struct {
	Number                 int
	URL                    string
	BaseRefOid, HeadRefOid gitx.ObjectID
	MergedAt               time.Time
	MergeCommit            githubCommit
	Author                 githubActor
	Assignees              connection[githubActor]
	Commits                connection[struct {
		Commit struct {
			Authors connection[struct {
				Email string
				User  githubActor
			}]
		}
	}]
	TimelineItems            connection[struct{ CreatedAt time.Time }]
	LatestOpinionatedReviews *connection[struct {
		Author      githubActor
		Commit      githubCommit
		SubmittedAt time.Time
		State       string
	}]
}

type queueEntry struct {
	BaseCommit, HeadCommit githubCommit
	PullRequest            struct{ Number int }
}

func askGitHub(ctx context.Context, gh client, req Request, history *graph, file *File) error {
	settings, err := inRepository[struct {
		URL                      string
		SquashMergeAllowed       bool
		SquashMergeCommitMessage string
	}](ctx, gh, "url squashMergeAllowed squashMergeCommitMessage", "")
	if err != nil {
		return err
	}
	file.Repository = settings.URL
	file.SquashDropsTrailers = settings.SquashMergeAllowed && settings.SquashMergeCommitMessage != "COMMIT_MESSAGES"

	// The queue goes first, so that an entry which lands meanwhile is found by its commits.
	queued, err := queueEntries(ctx, gh, req.Queue, history)
	if err != nil {
		return err
	}
	commitsOf := map[int][]gitx.ObjectID{req.Number: nil}
	if req.Number == 0 {
		if commitsOf, err = associatedPulls(ctx, gh, file.Repository, history.recent); err != nil {
			return err
		}
	}
	numbers := slices.AppendSeq(slices.Collect(maps.Keys(commitsOf)), maps.Keys(queued))
	slices.Sort(numbers)
	if file.PullRequests, err = githubPulls(ctx, gh, slices.Compact(numbers)); err != nil {
		return err
	}
	for _, pull := range file.PullRequests {
		if entry, waits := queued[pull.Number]; waits {
			pull.Base, pull.MergeCommit = entry.BaseCommit.Oid, entry.HeadCommit.Oid
		} else if history.has(pull.MergeCommit) && pull.MergeCommit != pull.Head {
			pull.Base = history.landedOn(pull.MergeCommit, func(id gitx.ObjectID) bool {
				return slices.Contains(commitsOf[pull.Number], id)
			})
		}
	}
	return nil
}

// inRepository asks for some fields of the repository.
func inRepository[Fields any](ctx context.Context, gh client, fields, fragments string) (Fields, error) {
	query := "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {\n" +
		fields + "\n} }" + fragments
	data, err := graphQL[struct{ Repository *Fields }](ctx, gh, query, "-F", "owner={owner}", "-F", "name={repo}")
	if err == nil && data.Repository == nil {
		err = gh.failure("the repository was not found")
	}
	if err != nil {
		var none Fields
		return none, err
	}
	return *data.Repository, nil
}

// queueEntries returns those of a branch's merge queue that the range holds, by pull request.
func queueEntries(ctx context.Context, gh client, branch string, history *graph) (map[int]queueEntry, error) {
	literal := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	entries := map[int]queueEntry{}
	for after, more := []byte("null"), branch != ""; more; {
		fields := fmt.Sprintf(`mergeQueue(branch: %s) { entries(first: 100, after: %s) {
			pageInfo { hasNextPage endCursor }
			nodes { baseCommit { oid } headCommit { oid } pullRequest { number } }
		} }`, literal(branch), after)
		page, err := inRepository[struct {
			MergeQueue struct{ Entries *connection[queueEntry] }
		}](ctx, gh, fields, "")
		if err != nil {
			return nil, err
		}
		queue := page.MergeQueue.Entries
		if queue == nil {
			return nil, gh.failure(branch + " has no merge queue")
		}
		for _, entry := range queue.Nodes {
			if history.has(entry.HeadCommit.Oid) {
				entries[entry.PullRequest.Number] = entry
			}
		}
		after, more = literal(queue.PageInfo.EndCursor), queue.PageInfo.HasNextPage
	}
	return entries, nil
}

// associatedPulls returns the commits that GitHub credits to each of a repository's pull requests.
func associatedPulls(ctx context.Context, gh client, url string, ids []gitx.ObjectID) (map[int][]gitx.ObjectID, error) {
	const fragment = `
fragment pulls on Commit { associatedPullRequests(first: 10) { nodes { number repository { url } } } }`
	type commit struct {
		AssociatedPullRequests *connection[struct {
			Number     int
			Repository struct{ URL string }
		}]
	}
	commitsOf := map[int][]gitx.ObjectID{}
	for batch := range slices.Chunk(ids, commitsPerQuery) {
		var fields strings.Builder
		for _, id := range batch {
			fmt.Fprintf(&fields, "c%[1]s: object(oid: \"%[1]s\") { ...pulls }\n", id)
		}
		found, err := inRepository[map[string]*commit](ctx, gh, fields.String(), fragment)
		if err != nil {
			return nil, err
		}
		for _, id := range batch {
			c, answered := found["c"+string(id)]
			if answered && c == nil { // it was never pushed
				continue
			}
			if !answered || c.AssociatedPullRequests == nil {
				return nil, gh.failure("the pull requests of " + id.Short() + " were withheld")
			}
			for _, pull := range c.AssociatedPullRequests.Nodes {
				if pull.Repository.URL == url { // a fork shares commits with its parent, but not numbers
					commitsOf[pull.Number] = append(commitsOf[pull.Number], id)
				}
			}
		}
	}
	return commitsOf, nil
}

func githubPulls(ctx context.Context, gh client, numbers []int) ([]*PullRequest, error) {
	var pulls []*PullRequest
	for batch := range slices.Chunk(numbers, pullsPerQuery) {
		var fields strings.Builder
		for _, number := range batch {
			fmt.Fprintf(&fields, "p%[1]d: pullRequest(number: %[1]d) { ...pull }\n", number)
		}
		found, err := inRepository[map[string]githubPull](ctx, gh, fields.String(), githubPullFields)
		if err != nil {
			return nil, err
		}
		for _, number := range batch {
			pull := found[fmt.Sprint("p", number)]
			if reviews := pull.LatestOpinionatedReviews; reviews == nil || reviews.PageInfo.HasNextPage {
				return nil, gh.failure(fmt.Sprint("not all reviews of pull request ", number, " were given"))
			}
			pulls = append(pulls, pull.convert())
		}
	}
	return pulls, nil
}

func (g githubPull) convert() *PullRequest {
	pull := &PullRequest{
		Number: g.Number, URL: g.URL, Author: g.Author.name(), Base: g.BaseRefOid, Head: g.HeadRefOid,
		MergeCommit: g.MergeCommit.Oid, MergedAt: g.MergedAt, Logins: map[string]string{}, Reviews: []Review{},
	}
	if agents.CommittingAs(gitx.Identity{Email: pull.Author}) != nil { // a cloud agent assigns whoever gave it the task
		for _, assignee := range g.Assignees.Nodes {
			pull.Requesters = append(pull.Requesters, assignee.Login)
		}
	}
	for _, node := range g.Commits.Nodes {
		for _, author := range node.Commit.Authors.Nodes {
			if author.User.Login != "" {
				pull.Logins[strings.ToLower(author.Email)] = author.User.Login
			}
		}
	}
	var retargetedAt time.Time
	for _, event := range g.TimelineItems.Nodes {
		retargetedAt = event.CreatedAt
	}
	for _, node := range g.LatestOpinionatedReviews.Nodes {
		review := Review{
			Login: node.Author.name(), Bot: node.Author.Type == "Bot", Commit: string(node.Commit.Oid),
			At: node.SubmittedAt, State: State(strings.ToLower(node.State)),
		}
		if review.State == Approved && review.At.Before(retargetedAt) {
			review.State = retargeted
		}
		if review.Login != "" { // a deleted account has none
			pull.Reviews = append(pull.Reviews, review)
		}
	}
	return pull
}

// name returns a login as the rest of GitHub spells it.
func (a githubActor) name() string {
	if a.Type == "Bot" {
		return strings.TrimSuffix(a.Login, "[bot]") + "[bot]"
	}
	return a.Login
}
