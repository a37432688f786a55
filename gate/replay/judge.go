package replay

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// result is one call's change, in which From equals To if there is none.
type result struct {
	Change
	uncertain, skipped bool
}

type replayer struct {
	gate    *gate.Gate
	places  memo[string, place] // by the top of the worktree
	ignored memo[[2]string, bool]
	judged  memo[likeness, judgement]
}

// place is a logged worktree as it is now.
type place struct {
	policy *policy.Policy
	timed  bool // some condition reads the clock
	gone   bool
	err    error
}

// memo remembers a function's results for any number of goroutines, two of which may work out the same one.
type memo[K comparable, V any] struct {
	lock  sync.RWMutex
	known map[K]V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.lock.RLock()
	value, ok := m.known[key]
	m.lock.RUnlock()
	if ok {
		return value
	}
	value = compute()
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.known == nil || len(m.known) == memoMax {
		m.known = map[K]V{}
	}
	m.known[key] = value
	return value
}

// memoMax bounds a memo, which starts afresh when it is full.
const memoMax = 1 << 14

func (r *replayer) placeOf(root string) place {
	return r.places.get(root, func() place {
		var repo *gitx.Repo
		if root != "" {
			repo, _ = gitx.Find(root)
			if repo == nil || repo.Root != root { // not finding it is the answer
				return place{gone: true}
			}
		}
		p, err := r.gate.Policy(repo)
		return place{policy: p, timed: err == nil && readsClock(p), err: err}
	})
}

func readsClock(p *policy.Policy) bool {
	return slices.ContainsFunc(p.Layers, func(layer *policy.Layer) bool {
		return slices.ContainsFunc(layer.Rules, func(rule policy.Rule) bool {
			return strings.Contains(rule.When.Source, "hour") || strings.Contains(rule.When.Source, "weekday")
		})
	})
}

// likeness is all of a call that its verdict can depend on. Agents repeat themselves, and each is judged once.
type likeness struct {
	agent                                               call.Agent
	dialect                                             call.Dialect
	dir, repo, branch, tool, command, paths, url, input string
	weekday                                             time.Weekday
	hour                                                int
}

type judgement struct {
	verdict verdict.Verdict // shared, so never changed
	err     error
}

func (r *replayer) judge(ctx context.Context, e *journal.Entry, at place) judgement {
	key := likeness{
		agent: e.Agent, dialect: e.Dialect, dir: e.Dir, repo: e.Repo, branch: e.Branch, tool: e.Tool,
		command: e.Command, paths: strings.Join(e.Paths, "\x00"), url: e.URL, input: string(e.Input),
	}
	if at.timed {
		key.weekday, key.hour = e.Time.Local().Weekday(), e.Time.Local().Hour()
	}
	return r.judged.get(key, func() judgement {
		v, err := r.gate.Judge(ctx, scene.Logged(e.Call(), r.gate.Home, at.policy.Repo, e.Branch))
		return judgement{v, err}
	})
}

func (r *replayer) replay(ctx context.Context, e *journal.Entry) (result, error) {
	at := r.placeOf(e.Repo)
	if at.err != nil || at.gone || e.Clipped {
		return result{skipped: true}, at.err
	}
	judged := r.judge(ctx, e, at)
	v := judged.verdict
	hidden := hidesCommand(at.policy, e)
	noRules := len(v.Matches) == 0 && len(e.Rules) == 0
	if judged.err != nil || noRules {
		return result{uncertain: hidden}, judged.err
	}
	v.Matches = slices.Clone(v.Matches)
	for i, match := range v.Matches {
		if match.Action == verdict.AtCommit && r.isIgnored(at.policy.Repo, match.Part, e) {
			v.Matches[i].Action, v.Action = verdict.Confirm, max(v.Action, verdict.Confirm)
		}
	}
	compared := compare(e, v, at.policy)
	compared.uncertain = compared.uncertain || hidden
	return compared, nil
}

// isIgnored asks what the gate does not for a replayed call: whether git ignores a path, which then cannot wait for a commit.
func (r *replayer) isIgnored(repo *gitx.Repo, rel string, e *journal.Entry) bool {
	return repo != nil && e.Verdict == verdict.Confirm && r.ignored.get([2]string{repo.Root, rel}, func() bool {
		if !repo.MayIgnore(rel, r.gate.Home) {
			return false
		}
		ignored, err := repo.Ignored(rel)
		return ignored || err != nil
	})
}
