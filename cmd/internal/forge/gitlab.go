package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitvow/gitx"
)

// GitLab does not say at which commit an approval was given, and may keep it through later pushes. So the
// approval's time is held against the merge request's versions. Those take a request each, which is spared
// where the merge request's activity shows no push after the approval.

const (
	gitlabProject = "projects/:fullpath"
	// requestsPerQuery keeps a query within GitLab's limits on complexity and time.
	requestsPerQuery = 20
)

const gitlabQuery = `query($path: ID!) { project(fullPath: $path) { mergeRequests(iids: [%s], first: %d) { nodes {
  iid
  diffRefs { baseSha }
  commits(first: 100) { nodes { authorEmail author { username } } }
  approvedBy(first: 100) { nodes { username bot } }
  notes(last: 100) { nodes { createdAt author { username } systemNoteMetadata { action } } }
} } } }`

type gitlabUser struct {
	Username string
	Bot      bool
}

// mergeRequest is what the REST API lists. GraphQL lacks the squash's commit.
type mergeRequest struct {
	IID          int           `json:"iid"`
	URL          string        `json:"web_url"`
	Author       gitlabUser    `json:"author"`
	Head         gitx.ObjectID `json:"sha"`
	MergeCommit  gitx.ObjectID `json:"merge_commit_sha"`
	SquashCommit gitx.ObjectID `json:"squash_commit_sha"`
	MergedAt     time.Time     `json:"merged_at"`
}

// gitlabActivity is what GraphQL adds to a mergeRequest.
type gitlabActivity struct {
	IID      string
	DiffRefs struct{ BaseSha gitx.ObjectID }
	Commits  connection[struct {
		AuthorEmail string
		Author      gitlabUser
	}]
	ApprovedBy *connection[gitlabUser]
	Notes      *connection[struct {
		CreatedAt          time.Time
		Author             gitlabUser
		SystemNoteMetadata struct{ Action string }
	}]
}

type gitlabVersion struct {
	Head      gitx.ObjectID `json:"head_commit_sha"`
	CreatedAt time.Time     `json:"created_at"`
}

func askGitLab(ctx context.Context, glab client, req Request, history *graph, file *File) error {
	project, err := restObject[struct {
		Path string `json:"path_with_namespace"`
		URL  string `json:"web_url"`
	}](ctx, glab, gitlabProject)
	if err != nil {
		return err
	}
	file.Repository = project.URL
	requests, err := mergeRequests(ctx, glab, req.Number, history)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(requests, requestsPerQuery) {
		var iids []string
		for _, request := range batch {
			iids = append(iids, strconv.Quote(strconv.Itoa(request.IID)))
		}
		data, err := graphQL[struct {
			Project struct{ MergeRequests connection[gitlabActivity] }
		}](ctx, glab, fmt.Sprintf(gitlabQuery, strings.Join(iids, ", "), len(batch)), "-f", "path="+project.Path)
		if err != nil {
			return err
		}
		found := data.Project.MergeRequests.Nodes
		for _, request := range batch {
			at := slices.IndexFunc(found, func(a gitlabActivity) bool { return a.IID == strconv.Itoa(request.IID) })
			if at < 0 || found[at].ApprovedBy == nil || found[at].Notes == nil {
				return glab.failure(fmt.Sprint("the approvals of merge request ", request.IID, " were withheld"))
			}
			pull := request.convert(found[at], history)
			if pull.Reviews, err = gitlabReviews(ctx, glab, pull, found[at]); err != nil {
				return err
			}
			file.PullRequests = append(file.PullRequests, pull)
		}
	}
	return nil
}

// mergeRequests returns the one with a number, or else those that end in a commit of the range.
func mergeRequests(ctx context.Context, glab client, number int, history *graph) ([]mergeRequest, error) {
	if number != 0 {
		request, err := restObject[mergeRequest](ctx, glab, fmt.Sprint(gitlabProject, "/merge_requests/", number))
		return []mergeRequest{request}, err
	}
	if len(history.recent) == 0 {
		return nil, nil
	}
	since := history.earliest.AddDate(0, 0, -1).UTC().Format(time.RFC3339) // an author's clock can be fast
	var requests []mergeRequest
	for _, state := range []string{"merged", "opened"} {
		path := gitlabProject + "/merge_requests?per_page=100&state=" + state + "&updated_after=" + since
		listed, err := restList[mergeRequest](ctx, glab, path)
		if err != nil {
			return nil, err
		}
		requests = append(requests, listed...)
	}
	return slices.DeleteFunc(requests, func(r mergeRequest) bool {
		return !history.has(r.landing()) && !history.has(r.Head)
	}), nil
}

// landing returns the last commit with which a merge request landed, or "". A fast-forward makes none of its own.
func (r mergeRequest) landing() gitx.ObjectID {
	if r.MergedAt.IsZero() {
		return ""
	}
	return cmp.Or(r.MergeCommit, r.SquashCommit, r.Head)
}

func (r mergeRequest) convert(activity gitlabActivity, history *graph) *PullRequest {
	pull := &PullRequest{
		Number: r.IID, URL: r.URL, Author: r.Author.Username, Base: activity.DiffRefs.BaseSha, Head: r.Head,
		MergeCommit: r.landing(), MergedAt: r.MergedAt, Logins: map[string]string{},
	}
	if history.has(pull.MergeCommit) && pull.MergeCommit != pull.Head {
		pull.Base = history.landedOn(pull.MergeCommit, func(gitx.ObjectID) bool { return false })
	}
	for _, commit := range activity.Commits.Nodes {
		if commit.Author.Username != "" {
			pull.Logins[strings.ToLower(commit.AuthorEmail)] = commit.Author.Username
		}
	}
	return pull
}

func gitlabReviews(ctx context.Context, glab client, pull *PullRequest, activity gitlabActivity) ([]Review, error) {
	reviews := []Review{}
	var versions []gitlabVersion
	for _, user := range activity.ApprovedBy.Nodes {
		review := Review{Login: user.Username, Bot: user.Bot, Commit: string(pull.Head), State: Approved}
		review.At = activity.latest("approved", user.Username)
		if activity.retargetedBetween(review.At, pull.MergedAt) {
			review.State = retargeted
		}
		// The note about a push is written a moment after it, which matters while its pipeline runs.
		mayBeOlder := pull.MergedAt.IsZero() || !activity.latest("commit", "").Before(review.At)
		if mayBeOlder && versions == nil {
			var err error
			path := fmt.Sprint(gitlabProject, "/merge_requests/", pull.Number, "/versions?per_page=100")
			if versions, err = restList[gitlabVersion](ctx, glab, path); err != nil {
				return nil, err
			}
		}
		if mayBeOlder {
			review.Commit = string(headAt(versions, review.At))
		}
		reviews = append(reviews, review)
	}
	return reviews, nil
}

// latest returns when a user, or with "" anyone, last did something; zero if the activity does not show it.
func (a gitlabActivity) latest(action, username string) time.Time {
	var at time.Time
	for _, note := range a.Notes.Nodes {
		theirs := username == "" || note.Author.Username == username
		if theirs && note.SystemNoteMetadata.Action == action && note.CreatedAt.After(at) {
			at = note.CreatedAt
		}
	}
	return at
}

// retargetedBetween reports whether the target branch may have changed after one time and before another, if not zero.
// GitLab Free keeps approvals through that. The note's action also stands for deleting or restoring either branch.
func (a gitlabActivity) retargetedBetween(from, until time.Time) bool {
	for _, note := range a.Notes.Nodes {
		inTime := until.IsZero() || note.CreatedAt.Before(until)
		if note.SystemNoteMetadata.Action == "branch" && note.CreatedAt.After(from) && inTime {
			return true
		}
	}
	return false
}

// headAt returns a merge request's head at a time. If that is unknown, it is the first that it had.
func headAt(versions []gitlabVersion, at time.Time) gitx.ObjectID {
	slices.SortFunc(versions, func(a, b gitlabVersion) int { return a.CreatedAt.Compare(b.CreatedAt) })
	var head gitx.ObjectID
	for i, version := range versions {
		if i == 0 || version.CreatedAt.Before(at) {
			head = version.Head
		}
	}
	return head
}

func restObject[Object any](ctx context.Context, glab client, path string) (Object, error) {
	var object Object
	out, err := glab.api(ctx, "", path)
	if err != nil {
		return object, err
	}
	if err := json.Unmarshal(out, &object); err != nil {
		return object, glab.failure(err.Error())
	}
	return object, nil
}

// restList reads every page of a list, which glab prints as one array or as several.
func restList[Element any](ctx context.Context, glab client, path string) ([]Element, error) {
	out, err := glab.api(ctx, "", "--paginate", path)
	if err != nil {
		return nil, err
	}
	var all []Element
	pages := json.NewDecoder(bytes.NewReader(out))
	for more := true; more; more = pages.More() {
		var page []Element
		if err := pages.Decode(&page); err != nil {
			return nil, glab.failure(err.Error())
		}
		all = append(all, page...)
	}
	return all, nil
}
