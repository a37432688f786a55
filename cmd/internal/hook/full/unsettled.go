package full

import (
	"context"
	"fmt"
	"time"

	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Unsettled is only a courtesy, so a branch that cannot be verified at once gets no remark.
func (flows) Unsettled(ctx context.Context, g *gate.Gate, repo *gitx.Repo) (string, error) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, base := range []string{"origin/HEAD", "origin/main", "origin/master", "@{upstream}"} {
		if id, err := repo.CommitID(base); err == nil {
			return remarkOnPush(ctx, g, repo, base, id), nil
		}
	}
	return "", nil
}

func remarkOnPush(ctx context.Context, g *gate.Gate, repo *gitx.Repo, baseName string, base gitx.ObjectID) string {
	head, err := repo.CommitID("HEAD")
	if err != nil || repo.IsPartial() { // reading a partial clone may use the network
		return ""
	}
	p, _, err := audit.PolicyFor(g, repo, base, head)
	if err != nil || p.Decisions.Mode == policy.Observe {
		return ""
	}
	result, err := audit.Run(ctx, repo, audit.Request{Base: base, Head: head, Policy: p})
	if err != nil || len(result.Exceptions()) == 0 {
		return ""
	}
	return fmt.Sprintf("HEAD has %s, so 'gitvow verify --base %s' fails; it says what to do.",
		plain.Count(len(result.Exceptions()), "unsettled finding"), baseName)
}
