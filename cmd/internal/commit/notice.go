package commit

import (
	"context"
	"slices"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// warnOfVerify tells a person that their own work, for which there is no card, will fail verify.
// It is only advice, so a failure is silent, and a large commit is read only for as long as nobody notices.
func (t *try) warnOfVerify(ctx context.Context) {
	const filesAtOnce, patience = 16, 25 * time.Millisecond
	if t.cardsAll() || t.policy.Decisions.Mode == policy.Observe {
		return
	}
	deadline, held := time.Now().Add(patience), t.content
	if t.needsNoTrailers() {
		held, _ = t.readContent(t.progress, t.method)
	}
	recorded := findingsOf(t.stamp().Answers)
	own := lists.Where(held.changes, func(c gitx.Change) bool { return !t.carded(c.Path) })
	for files := range slices.Chunk(own, filesAtOnce) {
		changes := gate.Changes{Parent: held.parent, Files: files, Beside: held.beside, Content: t.objects}
		found, _ := t.find(ctx, t.policy, changes, held.merge)
		failing := lists.Where(found, func(f findings.Finding) bool { return !f.Observe && !recorded[f.Text] })
		if len(failing) > 0 {
			what := shortLine(failing[0].Text)
			if len(failing) > 1 {
				what += " and more"
			}
			t.say("'gitvow verify' will fail this commit (%s); answer with 'gitvow revisit HEAD'.", what)
			return
		}
		if time.Now().After(deadline) {
			return
		}
	}
}
