package audit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// client is an ordinary file, in which turning off a TLS check is a signal and another timeout is not.
type client struct {
	path     string
	unsafe   [4]bool
	timeouts [4]int
}

func (c client) writeTo(b *branch) {
	const function = "\ndef get%d(url):\n    wait = %d\n    return requests.get(url, verify=%s)\n"
	var text strings.Builder
	for i, unsafe := range c.unsafe {
		verify := map[bool]string{false: "True", true: "False"}[unsafe]
		fmt.Fprintf(&text, function, i, c.timeouts[i], verify)
	}
	b.Write(c.path, "import requests\n"+text.String())
}

// startWith puts a file on main, and starts the branch from there.
func (b *branch) startWith(path string) client {
	c := client{path: path}
	b.Git("switch", "-q", "main")
	c.writeTo(b)
	b.Commit("Add a client")
	b.Git("switch", "-qC", "topic")
	return c
}

// answered commits the worktree with an answer to each finding, and returns those trailers.
func (b *branch) answered(choice findings.Choice) string {
	b.Git("add", "-A")
	head := gitx.ObjectID(b.Git("rev-parse", "HEAD"))
	changes, err := b.Staged(head)
	b.check(err)
	objects := b.Objects()
	defer objects.Close()
	content := gate.Changes{Parent: head, Files: changes, Content: objects, Signals: signals.NewReader(objects).Read}
	found, err := gate.Find(b.t.Context(), policy.Stack(nil, policy.Engines{}), content)
	b.check(err)
	var lines []string
	for _, finding := range found {
		change, err := seal.Measure(objects, changes[slices.Index(gitx.Paths(changes), finding.Path)])
		b.check(err)
		decision := findings.Decision{Finding: finding.Text, By: "ana", Reply: findings.Reply{Choice: choice}}
		lines = append(lines, trailer.Lines(findings.Answer{Decision: decision, Change: change, Seen: seal.Seen(finding)})...)
	}
	b.commit(lines...)
	return strings.Join(lines, "\n")
}

func (b *branch) squash(trailers ...string) {
	b.Git("reset", "-q", "--soft", "main")
	b.commit(trailers...)
}

func TestSquashesPassOnlyWithEveryAnswer(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := newBranch(t, "")
		c := b.startWith([]string{"app/client.py", "auth/client.py"}[seed%2])
		var answers []string
		for n, i := range random.Perm(len(c.unsafe))[:1+random.IntN(3)] {
			c.unsafe[i] = true
			c.writeTo(b)
			answers = append(answers, b.answered(findings.Accept))
			c.timeouts[random.IntN(len(c.timeouts))] = n + 1
			c.writeTo(b)
			if trailers := b.answered(findings.Accept); trailers != "" { // in a sensitive place
				answers = append(answers, trailers)
			}
		}
		b.Write(c.path, "# A comment.\n"+b.Git("show", "HEAD:"+c.path)+"\n")
		b.commit()
		if b.squash(answers...); b.statuses() != "accepted" {
			t.Errorf("seed %d: %s with every answer", seed, b.statuses())
		}
		dropped := random.IntN(len(answers))
		if b.squash(slices.Delete(answers, dropped, dropped+1)...); b.statuses() == "accepted" {
			t.Errorf("seed %d: passes without answer %d", seed, dropped)
		}
	}
}

func TestSignalsInAnOrdinaryFile(t *testing.T) {
	const path = "app/client.py"
	// step gives the first function a TLS check or none, and a timeout.
	step := func(b *branch, unsafe bool, timeout int) {
		client{path: path, unsafe: [4]bool{unsafe}, timeouts: [4]int{timeout}}.writeTo(b)
	}
	unanswered := func(b *branch, unsafe bool, timeout int) {
		step(b, unsafe, timeout)
		b.commit()
	}
	stories := []story{
		{"taken back", "undone", func(b *branch) {
			unanswered(b, true, 0)
			unanswered(b, false, 1)
		}},
		{"still there", "unanswered", func(b *branch) {
			unanswered(b, true, 0)
			unanswered(b, true, 1)
		}},
		{"taken back, and then accepted", "undone accepted", func(b *branch) {
			unanswered(b, true, 0)
			unanswered(b, false, 1)
			step(b, true, 1)
			b.answered(findings.Accept)
		}},
		{"moved with its file", "unanswered", func(b *branch) {
			client{path: "app/new.py", unsafe: [4]bool{true}, timeouts: [4]int{5, 6, 7, 8}}.writeTo(b)
			b.commit()
			b.Git("mv", "app/new.py", "app/newer.py")
			b.commit()
		}},
		{"deleted with its file", "undone", func(b *branch) {
			unanswered(b, true, 0)
			b.Git("rm", "-q", path)
			b.commit()
		}},
		{"accepted, taken back and squashed", "undone", func(b *branch) {
			step(b, true, 0)
			accepted := b.answered(findings.Accept)
			unanswered(b, false, 1)
			b.squash(accepted)
		}},
		{"accepted, taken back, declined and squashed", "declined", func(b *branch) {
			step(b, true, 0)
			accepted := b.answered(findings.Accept)
			unanswered(b, false, 1)
			step(b, true, 1)
			b.squash(accepted, b.answered(findings.Decline))
		}},
		{"slipped into a merge", "unanswered", func(b *branch) {
			b.commit()
			b.onMain(3)
			b.Git("merge", "--no-commit", "main")
			unanswered(b, true, 0)
		}},
		{"a conflict resolved against this side's fix", "unanswered", func(b *branch) {
			b.Git("switch", "-q", "main")
			unanswered(b, true, 0)
			b.Git("switch", "-qC", "topic")
			unanswered(b, false, 0)
			b.Git("switch", "-q", "main")
			unanswered(b, true, 1)
			b.Git("switch", "-q", "topic")
			b.Git("merge", "--no-commit", "-s", "ours", "main")
			unanswered(b, true, 2)
		}},
	}
	for i, s := range stories {
		stories[i].tell = func(b *branch) {
			b.startWith(path)
			s.tell(b)
		}
	}
	tellAll(t, "", stories)
}
