// Package commit takes findings from an agent's edit to a commit's trailers.
//
// Every try at a commit is worked out afresh from three things: the content
// being committed, the answers in the store, and the trailers of the commits
// that it replaces. An answer is bound to one change and outlives the try, so a
// commit that is stopped, fails or is killed at any point loses nothing, and
// running a hook twice does no more than running it once.
package commit

import (
	"io"

	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/ledger"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// Flow is the way to a commit in one worktree.
type Flow struct {
	Gate *gate.Gate
	Repo *gitx.Repo
	// Session is the agent session that the flow serves, if any. Pending then
	// passes over the commits of the person and of other sessions.
	Session string
	// Out is told what happens. Only Hook writes to it.
	Out io.Writer
}

func (f Flow) store() findings.Store { return findings.StoreOf(f.Repo) }

func (f Flow) ledger() ledger.Ledger { return LedgerOf(f.Repo) }

// LedgerOf returns a worktree's ledger, whose sweeps read changes as the commit will.
func LedgerOf(repo *gitx.Repo) ledger.Ledger { return ledger.Of(repo).Reading(signalsIn) }

func signalsIn(objects *gitx.Objects) gate.Signals { return signals.NewReader(objects).Read }

func (f Flow) waiting() ask.Worktree { return ask.Worktree{Gate: f.Gate, Repo: f.Repo} }
