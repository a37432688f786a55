//go:build real

package main

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/gitx/gittest"
)

// mockForge answers, on loopback, the requests that gitvow has gh and glab make.
type mockForge struct {
	sync.Mutex
	*httptest.Server
	certificate string
	pulls       []*mockPull // by number, from 1
	queue       []*mockPull
	requests    int
	queries     []string // those for GitHub
	// refuse, if set, answers a request in the forge's place and returns true.
	refuse func(w http.ResponseWriter, query string) bool
}

type mockPull struct {
	number           int
	author           string
	assignees        []string
	emails           []string // of its commits' authors and co-authors
	base, head       string
	onto, landedWith string // the branch before and after it landed, or will from the queue
	credited         []string
	mergedAt         time.Time
	retargetedAt     time.Time
	reviews          []mockReview
	pushes           []mockReview // only their commit and time
}

type mockReview struct {
	login, commit string
	at            time.Time
}

// object is a JSON object.
type object = map[string]any

// mockLogins are the accounts that only the forge can tell from their emails.
var mockLogins = map[string]string{"b.okafor@example.test": "bo"}

const mockRepository = "https://forge.example.test/acme/shop"

func newMockForge(t *testing.T) *mockForge {
	f := &mockForge{certificate: filepath.Join(t.TempDir(), "forge.pem")}
	f.Server = httptest.NewTLSServer(f)
	t.Cleanup(f.Close)
	block := &pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}
	gittest.WriteFile(t, f.certificate, string(pem.EncodeToMemory(block)))
	return f
}

// env points gh and glab at the mock and nowhere else.
func (f *mockForge) env() []string {
	host := f.Listener.Addr().String()
	return []string{
		"SSL_CERT_FILE=" + f.certificate, "HTTPS_PROXY=" + f.URL, "HTTP_PROXY=" + f.URL,
		"GH_HOST=" + host, "GH_REPO=" + host + "/acme/shop", "GH_TOKEN=dummy", "GH_ENTERPRISE_TOKEN=dummy",
		"GH_TELEMETRY=false", "GH_NO_UPDATE_NOTIFIER=1",
		"GITLAB_HOST=" + f.URL, "GITLAB_TOKEN=dummy", "GLAB_SEND_TELEMETRY=false", "GLAB_CHECK_UPDATE=false",
	}
}

func (f *mockForge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.Lock()
	defer f.Unlock()
	f.requests++
	var body struct {
		Query     string
		Variables struct{ Owner, Name, Path string }
	}
	_ = json.NewDecoder(r.Body).Decode(&body) // a GET has none
	w.Header().Set("Content-Type", "application/json")
	if f.refuse != nil && f.refuse(w, body.Query) {
		return
	}
	var answer any
	switch {
	case body.Variables.Owner+"/"+body.Variables.Name == "acme/shop":
		f.queries = append(f.queries, body.Query)
		answer = object{"data": object{"repository": f.github(body.Query)}}
	case body.Variables.Path == "acme/shop":
		answer = object{"data": object{"project": object{"mergeRequests": f.gitlabActivity(body.Query)}}}
	default:
		answer = f.gitlabREST(w, r)
	}
	if answer == nil {
		http.NotFound(w, r)
		return
	}
	_ = json.NewEncoder(w).Encode(answer) // the client says if it got nothing
}

func nodes[T any](list []T, convert func(T) object) object {
	converted := []object{}
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return object{"nodes": converted, "pageInfo": object{"hasNextPage": false}}
}

func actor(login string) object {
	if app, isApp := strings.CutSuffix(login, "[bot]"); isApp {
		return object{"__typename": "Bot", "login": app}
	}
	return object{"__typename": "User", "login": login}
}

func (f *mockForge) github(query string) object {
	answer := object{}
	if strings.Contains(query, "squashMergeAllowed") {
		answer = object{"url": mockRepository, "squashMergeAllowed": true, "squashMergeCommitMessage": "PR_BODY"}
	}
	if strings.Contains(query, `mergeQueue(branch: "main")`) {
		answer["mergeQueue"] = object{"entries": nodes(f.queue, func(p *mockPull) object {
			return object{
				"baseCommit": object{"oid": p.onto}, "headCommit": object{"oid": p.landedWith},
				"pullRequest": object{"number": p.number},
			}
		})}
	}
	for _, asked := range regexp.MustCompile(`(\w+): object\(oid: "(\w+)"\)`).FindAllStringSubmatch(query, -1) {
		pulls := lists.Where(f.pulls, func(p *mockPull) bool { return slices.Contains(p.credited, asked[2]) })
		answer[asked[1]] = object{"associatedPullRequests": nodes(pulls, func(p *mockPull) object {
			return object{"number": p.number, "repository": object{"url": mockRepository}}
		})}
	}
	for _, asked := range regexp.MustCompile(`(\w+): pullRequest\(number: (\d+)\)`).FindAllStringSubmatch(query, -1) {
		answer[asked[1]] = f.pull(asked[2]).onGitHub()
	}
	return answer
}

func (f *mockForge) pull(number string) *mockPull {
	n, _ := strconv.Atoi(number) // the patterns take only digits
	return f.pulls[n-1]
}

func (p *mockPull) onGitHub() object {
	pull := object{
		"number": p.number, "url": fmt.Sprint(mockRepository, "/pull/", p.number), "author": actor(p.author),
		"baseRefOid": p.base, "headRefOid": p.head, "mergedAt": nil, "mergeCommit": nil,
		"assignees":     nodes(p.assignees, actor),
		"timelineItems": object{"nodes": []object{}},
		"commits": nodes(p.emails, func(email string) object {
			author := object{"email": email, "user": object{"login": mockLogins[email]}}
			return object{"commit": object{"authors": object{"nodes": []object{author}}}}
		}),
		"latestOpinionatedReviews": nodes(p.reviews, func(r mockReview) object {
			return object{
				"author": actor(r.login), "commit": object{"oid": r.commit}, "submittedAt": r.at, "state": "APPROVED",
			}
		}),
	}
	if !p.mergedAt.IsZero() {
		pull["mergedAt"], pull["mergeCommit"] = p.mergedAt, object{"oid": p.landedWith}
	}
	if !p.retargetedAt.IsZero() {
		pull["timelineItems"] = object{"nodes": []object{{"createdAt": p.retargetedAt}}}
	}
	return pull
}

func (p *mockPull) onGitLab() object {
	request := object{
		"iid": p.number, "web_url": fmt.Sprint(mockRepository, "/-/merge_requests/", p.number), "sha": p.head,
		"author": object{"username": p.author}, "merged_at": nil, "merge_commit_sha": nil, "squash_commit_sha": nil,
	}
	switch {
	case p.mergedAt.IsZero():
	case len(p.credited) == 1:
		request["merged_at"], request["squash_commit_sha"] = p.mergedAt, p.landedWith
	default:
		request["merged_at"], request["merge_commit_sha"] = p.mergedAt, p.landedWith
	}
	return request
}

// gitlabREST lists one merge request to a page, so that paging is tested.
func (f *mockForge) gitlabREST(w http.ResponseWriter, r *http.Request) any {
	route := regexp.MustCompile(`^/api/v4/projects/acme/shop(/merge_requests)?(?:/(\d+))?(/versions)?$`)
	match := route.FindStringSubmatch(r.URL.Path)
	switch {
	case match == nil:
		return nil
	case match[3] != "":
		return nodes(f.pull(match[2]).pushes, func(push mockReview) object {
			return object{"head_commit_sha": push.commit, "created_at": push.at}
		})["nodes"]
	case match[2] != "":
		return f.pull(match[2]).onGitLab()
	case match[1] == "":
		return object{"id": 7, "path_with_namespace": "acme/shop", "web_url": mockRepository}
	}
	query := r.URL.Query()
	listed := slices.DeleteFunc(slices.Clone(f.pulls), func(p *mockPull) bool {
		return p.mergedAt.IsZero() == (query.Get("state") == "merged")
	})
	before, _ := strconv.Atoi(query.Get("before")) // the first page has none
	if before+1 < len(listed) {
		query.Set("before", strconv.Itoa(before+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, f.URL, r.URL.EscapedPath(), query.Encode()))
	}
	return nodes(listed[before:min(before+1, len(listed))], (*mockPull).onGitLab)["nodes"]
}

func (f *mockForge) gitlabActivity(query string) object {
	return nodes(regexp.MustCompile(`"(\d+)"`).FindAllStringSubmatch(query, -1), func(iid []string) object {
		p := f.pull(iid[1])
		note := func(action, username string, at time.Time) object {
			return object{
				"createdAt": at, "author": object{"username": username}, "systemNoteMetadata": object{"action": action},
			}
		}
		notes := []object{{"createdAt": p.pushes[0].at, "author": nil, "systemNoteMetadata": nil}} // a comment
		for _, push := range p.pushes[1:] {
			notes = append(notes, note("commit", p.author, push.at))
		}
		for _, review := range p.reviews {
			notes = append(notes, note("approved", review.login, review.at))
		}
		if !p.retargetedAt.IsZero() {
			notes = append(notes, note("branch", p.author, p.retargetedAt))
		}
		if !p.mergedAt.IsZero() { // the source branch is deleted
			notes = append(notes, note("branch", p.author, p.mergedAt.Add(time.Second)))
		}
		return object{
			"iid": iid[1], "diffRefs": object{"baseSha": p.base}, "notes": object{"nodes": notes},
			"approvedBy": nodes(p.reviews, func(r mockReview) object {
				return object{"username": r.login, "bot": strings.Contains(r.login, "_bot_")}
			}),
		}
	})
}
