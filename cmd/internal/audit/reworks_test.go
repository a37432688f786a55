package audit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Each step rewrites some of three places. The squash must pass just if no declined step's line is left.
func TestASquashPassesIfEveryDeclinedChangeWasFixed(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(16) {
		b, random := newBranch(t, ""), rand.New(rand.NewPCG(seed, 36))
		declined := map[int]bool{} // by place
		var message []string
		for step := range 2 + random.IntN(4) {
			given := findings.Answer{Via: findings.ViaCLI}
			given.Finding, given.By, given.Choice = "edit "+flagged, "ana", findings.Accept
			if step == 0 || random.IntN(5) == 0 {
				given.Choice = findings.Decline
			}
			for range 1 + random.IntN(2) {
				place := 5 * random.IntN(3)
				given.Change, declined[place] = b.set(place, fmt.Sprint("step ", step)), given.Choice == findings.Decline
			}
			fixes := []audit.Fix{{Finding: findings.Edit(flagged), Answer: &given}}
			head := gitx.ObjectID(b.Git("rev-parse", "HEAD"))
			b.check(audit.NoteReworks(t.Context(), b.Repo.Repo, &policy.Policy{}, head, fixes))
			b.commit(trailer.Lines(given)...)
			message = append(message, trailer.Lines(given)...)
		}
		b.onMain(30)
		b.Git("switch", "--detach", "main")
		b.Git("merge", "--squash", "topic")
		b.commit(message...)
		isFixed := !declined[0] && !declined[5] && !declined[10]
		if got := b.statuses(); (got == "accepted") != isFixed {
			t.Errorf("seed %d: the squash is %s with %v declined:\n%s", seed, got, declined, strings.Join(message, "\n"))
		}
		outcomes[isFixed]++
	}
	if outcomes[true] == 0 || outcomes[false] == 0 {
		t.Errorf("the seeds give only %v", outcomes)
	}
}
