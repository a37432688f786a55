package audit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gitvow/cmd/internal/forge"
	"gitvow/gitx"
)

func TestAnApprovalIsAboutContent(t *testing.T) {
	approved := func(b *branch) {
		b.set(5, "a")
		b.approve("bo", b.commit())
	}
	tellAll(t, "", []story{
		{"through a merge by the reviewer", "approved", func(b *branch) {
			approved(b)
			b.onMain(7)
			b.Git("-c", "user.email=bo@example.test", "merge", "main")
		}},
		{"through a rebase over a near change", "approved", func(b *branch) {
			approved(b)
			b.onMain(7)
			b.Git("rebase", "main")
		}},
		{"not a later change", "approved unanswered", func(b *branch) {
			approved(b)
			b.set(20, "b")
			b.commit()
		}},
		{"not the same line in another place", "unanswered", func(b *branch) {
			insert := func(after string) {
				b.Write(flagged, strings.Replace(b.Git("show", "main:"+flagged)+"\n", after, after+"allow all\n", 1))
			}
			insert("line 5\n")
			b.approve("bo", b.commit())
			b.onMain(30)
			b.Git("reset", "--hard", "main")
			insert("line 15\n")
			b.commit()
		}},
		{"not a change that was out of sight", "unanswered", func(b *branch) {
			b.set(5, "a")
			b.commit()
			b.set(5, "line 5")
			b.approve("bo", b.commit())
			b.Git("reset", "--hard", "HEAD~")
		}},
		{"not a conflict's resolution", "accepted unanswered", func(b *branch) {
			b.conflict()
			b.approve("bo", gitx.ObjectID(b.Git("rev-parse", "HEAD")))
			b.set(5, "both")
			b.commit()
		}},
		{"not a branch that is named like a commit", "unanswered", func(b *branch) {
			b.set(5, "a")
			b.commit()
			b.Git("branch", "abcdef12")
			b.approve("bo", "abcdef12")
		}},
	})
}

func TestAnApprovalSettlesWhatAnAcceptWould(t *testing.T) {
	tellAll(t, `"authorities": ["sec"]`, []story{
		{"stale", "approved", func(b *branch) {
			b.commit(answer("accepted by sec", b.set(5, "a")))
			b.onMain(7)
			b.Git("rebase", "main")
			b.approve("sec", b.commit())
		}},
		{"referred", "approved", func(b *branch) {
			b.approve("sec", b.commit(answer("referred by ana", b.set(5, "a"))))
		}},
		{"no authority", "approved", func(b *branch) { b.approve("sec", b.commit(answer(accept, b.set(5, "a")))) }},
		{"declined", "declined", func(b *branch) {
			b.approve("sec", b.commit(answer("declined by ana", b.set(5, "a"))))
		}},
	})
}

func TestWhoseApprovalCounts(t *testing.T) {
	for _, c := range []struct {
		name, author, trailer, reviewer string
		want, wantIndependent           string
	}{
		{"a colleague", "bo", "", "chen", "approved", "approved"},
		{"an app", "bo", "", "github-actions[bot]", "unanswered", "unanswered"},
		{"an app, as gh names it", "bo", "", "github-actions", "unanswered", "unanswered"},
		{"the branch's author", "bo", "", "ana", "unanswered", "unanswered"},
		{"the change's author", "bo", "", "bo", "approved", "unanswered"},
		{"a co-author", "bo", "Co-authored-by: Chen <chen@example.test>", "chen", "approved", "unanswered"},
		{"who asked", "Copilot", "Co-authored-by: Chen <chen@example.test>", "chen", "unanswered", "unanswered"},
		{"who answered", "bo", "accepted by chen", "chen", "accepted", "not-independent"},
		{"another than who answered", "bo", "accepted by chen", "dee", "accepted", "accepted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBranch(t, "")
			if change := b.set(5, "a"); strings.HasPrefix(c.trailer, "accepted") {
				c.trailer = answer(c.trailer, change)
			}
			b.Git("commit", "-am", "Work\n\n"+c.trailer, "--author", c.author+" <"+c.author+"@example.test>")
			b.approve(c.reviewer, b.commit())
			got := b.statuses()
			b.request.Independent = true
			if independent := b.statuses(); got != c.want || independent != c.wantIndependent {
				t.Errorf("got %s and, if independent, %s; want %s and %s", got, independent, c.want, c.wantIndependent)
			}
		})
	}
}

func TestADeclineThatIsFixed(t *testing.T) {
	const decline = "declined by ana"
	tellAll(t, "", []story{
		{"and accepted", "undone accepted", func(b *branch) {
			b.commit(answer(decline, b.set(5, "a")))
			b.commit(answer(accept, b.set(5, "b")))
		}},
		{"at the second try", "undone undone accepted", func(b *branch) {
			b.commit(answer(decline, b.set(5, "a")))
			b.commit(answer(decline, b.set(5, "b")))
			b.commit(answer(accept, b.set(5, "c")))
		}},
		{"with nobody's accept", "declined unanswered", func(b *branch) {
			b.commit(answer(decline, b.set(5, "a")))
			b.set(5, "b")
			b.commit()
		}},
		{"on the next line", "declined accepted", func(b *branch) {
			b.commit(answer(decline, b.set(5, "a")))
			b.commit(answer(accept, b.set(6, "b")))
		}},
		{"in one place of two", "declined accepted", func(b *branch) {
			b.set(20, "a")
			b.commit(answer(decline, b.set(5, "a")))
			b.commit(answer(accept, b.set(5, "b")))
		}},
	})
}

// edit is what a random branch knows of one of its flagged commits.
type edit struct {
	line                         int
	accepted, declined, approved bool
}

// randomBranch is a pull request that is made a step at a time, beside what should come of it.
type randomBranch struct {
	*branch
	random  *rand.Rand
	pull    forge.PullRequest
	edits   []*edit
	bumps   int
	canEdit bool // the last commit is the last of the edits
	steps   []string
}

func (b *randomBranch) id(revision string) gitx.ObjectID {
	return gitx.ObjectID(b.Git("rev-parse", revision))
}

func (b *randomBranch) edit(line int) {
	e := &edit{line: line}
	change := b.set(line, fmt.Sprint("step ", len(b.steps)))
	trailer, author := "", "Ana <ana@example.test>"
	switch b.random.IntN(8) {
	case 0, 1, 2:
		trailer, e.accepted = answer(accept, change), true
	case 3:
		trailer, e.declined = answer("declined by ana", change), true
	case 4:
		trailer, author = answer(accept, change), "Copilot <copilot@github.com>"
	case 5:
		trailer = open
	}
	b.Git("commit", "-am", fmt.Sprint("Step ", len(b.steps), "\n\n", trailer), "--author", author)
	b.edits, b.canEdit = append(b.edits, e), true
}

// step leaves 8 lines between edits, and has main change lines between them that are beyond a seal's reach.
func (b *randomBranch) step() {
	kinds := []string{"edit", "edit", "amend", "quiet", "approve", "approve", "bot", "own", "merge", "rebase"}
	kind := kinds[b.random.IntN(len(kinds))]
	b.steps = append(b.steps, kind)
	review := func(login string) {
		approval := forge.Review{Login: login, Commit: string(b.id("HEAD")), State: forge.Approved}
		b.pull.Reviews = append(b.pull.Reviews, approval)
	}
	switch {
	case kind == "edit" && len(b.edits) < 5:
		b.edit(8 * len(b.edits))
	case kind == "amend" && b.canEdit:
		last := b.edits[len(b.edits)-1]
		b.edits = b.edits[:len(b.edits)-1]
		for _, e := range b.edits { // the branch no longer passes through the version that was approved
			e.approved = e.approved && !last.approved
		}
		b.Git("reset", "--hard", "HEAD~")
		b.edit(last.line)
	case kind == "quiet":
		b.Write("README", strings.Join(b.steps, " "))
		b.commit()
		b.canEdit = false
	case kind == "approve":
		review("bo")
		for _, e := range b.edits {
			e.approved = true
		}
	case kind == "bot":
		review("renovate[bot]")
	case kind == "own":
		review("ana")
	case slices.Contains([]string{"merge", "rebase"}, kind) && b.bumps < 4:
		b.onMain(8*b.bumps + 4)
		b.Git(kind, "main")
		b.bumps, b.canEdit = b.bumps+1, false
	}
}

// settled returns whether each item of main..HEAD is, oldest first.
func (b *randomBranch) settled() []bool {
	b.pull.Base, b.pull.Commits = b.id("main"), nil
	for id := range strings.FieldsSeq(b.Git("rev-list", "--topo-order", "main..HEAD")) {
		b.pull.Commits = append(b.pull.Commits, gitx.ObjectID(id))
	}
	b.request.PullRequests = []*forge.PullRequest{&b.pull}
	var settled []bool
	for status := range strings.FieldsSeq(b.statuses()) {
		settled = append(settled, status == "accepted" || status == "approved")
	}
	return settled
}

func TestAgreedChangesPassAndNoOthers(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := &randomBranch{branch: newBranch(t, ""), random: rand.New(rand.NewPCG(seed, 15))}
			b.pull = forge.PullRequest{Number: 1, Author: "ana"}
			b.request.Independent = seed%4 == 3
			b.edit(0)
			for range 3 + b.random.IntN(7) {
				b.step()
			}
			var want []bool
			for _, e := range b.edits {
				answered := e.accepted && !b.request.Independent
				agreed := answered || e.approved
				want = append(want, agreed && !e.declined)
				outcomes[want[len(want)-1]]++
			}
			b.pull.Head = b.id("HEAD")
			if got := b.settled(); !slices.Equal(got, want) {
				t.Fatalf("after %v, settled are %v, want %v", b.steps, got, want)
			}

			b.onMain(34) // near enough to make a seal stale
			b.Git("switch", "--detach", "main")
			button := []string{"merge", "squash", "rebase"}[seed%3]
			switch button {
			case "merge":
				b.Git("merge", "--no-ff", "topic")
			case "squash":
				b.Git("merge", "--squash", "topic")
				b.commit()
				want = []bool{!slices.Contains(want, false)}
			case "rebase":
				b.Git("rebase", "main", string(b.pull.Head))
			}
			b.pull.MergeCommit = b.id("HEAD")
			if got := b.settled(); !slices.Equal(got, want) {
				t.Errorf("after %v and a %s, settled are %v, want %v", b.steps, button, got, want)
			}
		})
	}
	t.Log(outcomes[true], "agreed changes, and", outcomes[false], "others")
}
