package audit_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/forge"
	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

const flagged = "vault/keys.txt"

// branch is a repository whose main holds a flagged file of 40 lines, with the branch "topic" checked out.
type branch struct {
	*gittest.Repo
	t       *testing.T
	request audit.Request
}

func newBranch(t *testing.T, decisions string) *branch {
	b := &branch{Repo: gittest.New(t), t: t}
	b.Write(".gitvow/policy.json", `{"path_confirm": [{"pattern": "^vault/"}], "decisions": {`+decisions+`}}`)
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintln(&lines, "line", i)
	}
	b.Write(flagged, lines.String())
	b.Commit("Start")
	b.Git("switch", "-qc", "topic")
	return b
}

// set replaces one line of the flagged file, and returns the change from HEAD.
func (b *branch) set(line int, text string) findings.Change {
	content, err := os.ReadFile(b.Abs(flagged))
	b.check(err)
	lines := strings.Split(string(content), "\n")
	lines[line] = text
	b.Write(flagged, strings.Join(lines, "\n"))
	return b.changeFrom("HEAD")
}

func (b *branch) changeFrom(revision string) findings.Change {
	objects := b.Objects()
	defer objects.Close()
	change, err := seal.Measure(objects, gitx.Change{
		Path: flagged,
		Old:  gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(b.Git("rev-parse", revision+":"+flagged))},
		New:  gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(b.Git("hash-object", "-w", flagged))},
	})
	b.check(err)
	return change
}

func (b *branch) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// answer returns trailers for "accepted by ana", with an optional scope after it.
func answer(words string, change findings.Change) string {
	fields := append(strings.Fields(words), "")
	decision := findings.Decision{Finding: "edit " + flagged, By: fields[2], Reply: findings.Reply{Choice: findings.Choice(fields[0]), Scope: fields[3]}}
	if change.Path == "" {
		decision.Finding = command
	}
	return strings.Join(trailer.Lines(findings.Answer{Decision: decision, Via: findings.ViaCLI, Change: change}), "\n")
}

const (
	command = "run psql (writes)"
	accept  = "accepted by ana"
	open    = "Gitvow-Open: edit " + flagged
)

func (b *branch) commit(trailers ...string) gitx.ObjectID {
	return b.Commit("Work\n\n" + strings.Join(trailers, "\n"))
}

// approve gives the audit a bare review.
func (b *branch) approve(login string, commit gitx.ObjectID) {
	review := forge.Review{Login: login, Commit: string(commit), State: forge.Approved}
	b.request.PullRequests = []*forge.PullRequest{{Reviews: []forge.Review{review}}}
}

func (b *branch) onMain(line int) {
	b.Git("switch", "-q", "main")
	b.set(line, "main")
	b.Commit("Main moves")
	b.Git("switch", "-q", "topic")
}

// conflict starts a merge of main in which both sides have changed line 5.
func (b *branch) conflict() {
	b.commit(answer(accept, b.set(5, "topic")))
	b.onMain(5)
	b.Git("merge", "--no-commit", "-s", "ours", "main")
}

func (b *branch) statuses() string {
	req := b.request
	req.Base, req.Head = gitx.ObjectID(b.Git("rev-parse", "main")), gitx.ObjectID(b.Git("rev-parse", "HEAD"))
	var err error
	req.Policy, _, err = audit.PolicyFor(&gate.Gate{Home: b.Home, Engines: engines.All()}, b.Repo.Repo, req.Base, req.Head)
	b.check(err)
	result, err := audit.Run(b.t.Context(), b.Repo.Repo, req)
	b.check(err)
	var statuses []string
	for _, item := range slices.Backward(result.Items) {
		statuses = append(statuses, string(item.Status))
	}
	return strings.Join(statuses, " ")
}

type story struct {
	name, want string // want is the items' statuses, oldest first
	tell       func(b *branch)
}

func tellAll(t *testing.T, decisions string, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			b := newBranch(t, decisions)
			if s.tell(b); b.statuses() != s.want {
				t.Errorf("got %q, want %q", b.statuses(), s.want)
			}
		})
	}
}

func TestAnswers(t *testing.T) {
	tellAll(t, "", []story{
		{"a later decline", "declined", func(b *branch) {
			change := b.set(5, "a")
			b.commit(trailer.Revisits(b.commit(answer(accept, change))), answer("declined by bo", change))
		}},
		{"a later accept, rebased", "accepted", func(b *branch) {
			change := b.set(5, "a")
			b.commit(trailer.Revisits(b.commit(answer("declined by bo", change))), answer(accept, change))
			b.onMain(30)
			b.Git("rebase", "main")
		}},
		{"an accept of the next change", "open accepted", func(b *branch) {
			b.set(5, "a")
			b.commit(open)
			b.commit(answer(accept, b.set(20, "b")))
		}},
		{"a decline passed off as an accept", "stale", func(b *branch) {
			b.request.AllowUnsealed = true
			b.commit(strings.Replace(answer("declined by bo", b.set(5, "a")), "Declined", "Accepted", 1))
		}},
		{"observed by the committer's policy", "unanswered", func(b *branch) {
			b.set(5, "a")
			b.commit("Gitvow-Observed: edit " + flagged)
		}},
		{"git's squash, which lists the accept before the decline", "accepted", func(b *branch) {
			change := b.set(5, "a")
			b.commit(trailer.Revisits(b.commit(answer("declined by bo", change))), answer(accept, change))
			b.Git("switch", "-qc", "squashed", "main")
			b.Git("merge", "--squash", "topic")
			b.Git("commit", "--no-edit")
		}},
		{"a squash with a declined part", "declined", func(b *branch) {
			first := answer("declined by bo", b.set(5, "a"))
			b.commit()
			second := answer(accept, b.set(20, "b"))
			b.Git("reset", "--soft", "main")
			b.commit(first, second)
		}},
		{"commands", "answered open", func(b *branch) {
			first := b.commit("Gitvow-Open: " + command)
			b.commit("Gitvow-Open: " + command)
			b.commit(trailer.Revisits(first), answer("declined by bo", findings.Change{}))
		}},
		{"a command, rebased", "accepted", func(b *branch) {
			b.commit(trailer.Revisits(b.commit("Gitvow-Open: "+command)), answer(accept, findings.Change{}))
			b.onMain(30)
			b.Git("rebase", "main")
		}},
		{"the Python gitvow's revisit", "accepted", func(b *branch) {
			b.request.AllowUnsealed = true
			b.Write("vault/100% by me.txt", "new\n")
			b.commit("Gitvow-Revisits: "+string(b.commit())[:7], "Gitvow-Accepted: edit vault/100% by me.txt by ana")
		}},
		{"a provider's finding", "open", func(b *branch) {
			b.Write("api.go", "package api\n")
			b.commit("Gitvow-Open: route /pay in api.go", "Gitvow-Open: route /gone in other.go")
		}},
	})
}

func TestStandards(t *testing.T) {
	tellAll(t, `"authorities": ["sec@example.test", "Ana Example"]`, []story{
		{"by email, by name and by nobody", "accepted accepted no-authority", func(b *branch) {
			for i, who := range []string{"sec", "ana", "bo"} {
				b.commit(answer("accepted by "+who, b.set(10*i, who)))
			}
		}},
		{"a namesake", "no-authority", func(b *branch) {
			b.Git("config", "user.name", "Someone")
			b.Git("config", "user.email", "sec@elsewhere.test")
			b.commit(answer("accepted by sec", b.set(5, "a")))
		}},
		{"an outsider after an authority", "accepted", func(b *branch) {
			change := b.set(5, "a")
			b.commit(trailer.Revisits(b.commit(answer("accepted by sec", change))), answer("accepted by bo staging", change))
		}},
		{"scopes in production", "out-of-scope accepted accepted", func(b *branch) {
			b.request.Target = "origin/main"
			for i, scope := range []string{"staging", "main", "staging,production"} {
				b.commit(answer(accept+" "+scope, b.set(10*i, scope)))
			}
		}},
		{"a scope elsewhere", "accepted", func(b *branch) {
			b.request.Target = "develop"
			b.commit(answer(accept+" staging", b.set(5, "a")))
		}},
		{"an outsider's approval", "unanswered", func(b *branch) {
			b.set(5, "a")
			b.approve("bo", b.commit())
		}},
	})
}

func TestUndoing(t *testing.T) {
	tellAll(t, "", []story{
		{"after other edits", "undone accepted undone", func(b *branch) {
			b.set(5, "a")
			b.commit(open)
			b.commit(answer(accept, b.set(20, "b")))
			b.set(5, "line 5")
			b.commit()
		}},
		{"in two steps", "accepted undone undone undone", func(b *branch) {
			b.commit(answer(accept, b.set(20, "b")))
			for _, text := range []string{"a", "b", "line 5"} {
				b.set(5, text)
				b.commit()
			}
		}},
		{"and doing it again", "undone accepted open", func(b *branch) {
			b.set(5, "a")
			b.commit(open)
			b.commit(answer(accept, b.set(5, "line 5")))
			b.set(5, "a")
			b.commit(open)
		}},
		{"an accepted change, and doing it again", "accepted undone undone", func(b *branch) {
			b.commit(answer(accept, b.set(5, "a")))
			b.Git("revert", "--no-edit", "HEAD")
			b.Git("revert", "--no-edit", "HEAD")
		}},
		{"with something more", "open unanswered", func(b *branch) {
			b.set(5, "a")
			b.commit(open)
			b.set(5, "line 5")
			b.set(20, "b")
			b.commit()
		}},
	})
}

func TestMerges(t *testing.T) {
	tellAll(t, "", []story{
		{"of edits two lines apart", "accepted", func(b *branch) {
			b.commit(answer(accept, b.set(5, "a")))
			b.onMain(7)
			b.Git("merge", "main")
		}},
		{"with an edit slipped in", "accepted unanswered", func(b *branch) {
			b.commit(answer(accept, b.set(5, "a")))
			b.onMain(30)
			b.Git("merge", "--no-commit", "main")
			b.set(20, "slipped in")
			b.commit()
		}},
		{"that drops the base's change", "unanswered", func(b *branch) {
			b.commit()
			b.onMain(30)
			b.Git("merge", "-s", "ours", "main")
		}},
		{"resolved as the branch had it", "accepted unanswered", func(b *branch) {
			b.conflict()
			b.commit()
		}},
		{"resolved as the base has it", "accepted undone", func(b *branch) {
			b.conflict()
			b.Git("checkout", "main", "--", flagged)
			b.commit()
		}},
		{"resolved and accepted", "accepted accepted", func(b *branch) {
			b.conflict()
			b.commit(answer(accept, b.set(5, "both")))
		}},
		{"of three branches", "accepted accepted", func(b *branch) {
			b.commit(answer(accept, b.set(5, "a")))
			b.Git("switch", "-qc", "side", "main")
			b.commit(answer(accept, b.set(15, "b")))
			b.onMain(30)
			b.Git("merge", "main", "side")
		}},
	})
}

func TestAgentsAreKnown(t *testing.T) {
	b := newBranch(t, "")
	b.request.AgentsOnly = true
	for i, sign := range []string{
		"Co-authored-by: Claude Dupont <claude@example.test>", "", trailer.Session("s"),
		"    Co-Authored-By: Claude <noreply@anthropic.com>", "Co-authored-by: X <198982749+Copilot@users.noreply.github.com>",
	} {
		b.set(i, "a")
		b.commit(sign)
	}
	b.set(20, "b")
	b.Git("commit", "-am", "Work", "--author", "Ana (aider) <ana@example.test>")
	if got := len(strings.Fields(b.statuses())); got != 4 {
		t.Errorf("%d commits count as agents', want 4", got)
	}
}
