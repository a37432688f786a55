// Package gate decides what happens to a tool call, and which changes in a commit a person must see.
//
// Every rule of every layer is evaluated and the strictest wins, so the order of
// rules never matters. Whatever goes wrong with a policy makes the verdict
// stricter. Judging records nothing and logs nothing; that is the caller's job.
package gate

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/risk"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/tasks"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Engines are the libraries that the small hook does without; see package engines.
type Engines struct {
	policy.Engines
	SQL, SQLDamage func(text string) risk.Assessment
	YAML           tasks.YAML
	ListArchive    func(path string) ([]string, error)
	Diff           func(*gitx.Objects, gitx.Change) (string, error)
}

// Gate judges calls for one user. It is safe for concurrent use.
type Gate struct {
	Home    string
	Engines Engines
	// Clients returns the footprint of every client, for self-protection.
	Clients func() call.Footprint
	// Organisation is the folder of the organisation's policy; empty means policy.OrganisationDir.
	Organisation string
	// OrganisationFile, if set, stands in for the policy in that folder.
	OrganisationFile string
	// Candidate, if set, is a file that stands in, trusted, for every repository's
	// policy. In the user's own folder it stands in for the user's instead.
	Candidate string
	// Fixed, if set, is the policy everywhere, and no file is read.
	Fixed *policy.Policy
	// DryRun keeps the gate from using or writing snapshots.
	DryRun bool

	replayed sync.Map // worktree's top → loaded, for hypothetical scenes
}

type loaded struct {
	policy *policy.Policy
	err    error
}

// Loader returns the loader of the gate's policies.
func (g *Gate) Loader() policy.Loader {
	return policy.Loader{
		Home:             g.Home,
		Organisation:     cmp.Or(g.Organisation, policy.OrganisationDir),
		OrganisationFile: g.OrganisationFile,
		Candidate:        g.Candidate,
		Engines:          g.Engines.Engines,
		Fresh:            g.DryRun,
	}
}

// Policy returns the policy in force in a worktree, or outside any if repo is
// nil. A file that cannot be used is a *policy.Error.
func (g *Gate) Policy(repo *gitx.Repo) (*policy.Policy, error) {
	if g.Fixed != nil {
		fixed := *g.Fixed
		fixed.Repo = repo
		return &fixed, nil
	}
	return g.Loader().Load(repo)
}

// PolicyAt returns the policy that a commit holds, the same for every user; see policy.Loader.LoadAt.
func (g *Gate) PolicyAt(repo *gitx.Repo, commit gitx.ObjectID) (*policy.Policy, error) {
	return g.Loader().LoadAt(repo, commit)
}

// policyFor is Policy for a scene. Hypothetical scenes come by the thousand, and share one reading of each policy.
func (g *Gate) policyFor(s *scene.Scene, repo *gitx.Repo) (*policy.Policy, error) {
	if !s.Hypothetical || g.Fixed != nil {
		return g.Policy(repo)
	}
	known, ok := g.replayed.Load(rootOf(repo))
	if !ok {
		loader := g.Loader()
		loader.Fresh, loader.NoGit = true, true
		p, err := loader.Load(repo)
		known, _ = g.replayed.LoadOrStore(rootOf(repo), loaded{p, err})
	}
	return known.(loaded).policy, known.(loaded).err
}

func (g *Gate) facts() rules.Facts {
	return rules.Facts{SQLDamage: g.Engines.SQLDamage, ListArchive: g.Engines.ListArchive, Clients: g.Clients}
}

func rootOf(repo *gitx.Repo) string {
	if repo == nil {
		return ""
	}
	return repo.Root
}

// Judge returns the verdict on a call. A policy that cannot be used is a verdict
// too: a refusal that says how to repair it. If the call takes an engine that
// the gate lacks, the error is call.ErrNeedsEngine, and no provider has run. For
// a hypothetical scene no process is started and no file is written.
func (g *Gate) Judge(ctx context.Context, s *scene.Scene) (verdict.Verdict, error) {
	ruling, err := g.Rule(ctx, s)
	return ruling.Verdict, err
}

// Rule is Judge for a caller that may offer to lift the verdict.
func (g *Gate) Rule(ctx context.Context, s *scene.Scene) (Ruling, error) {
	return newJudgement(g, s).rule(ctx)
}

// Excuse is Rule for a call that a person has allowed once, to which no built-in rule objects.
func (g *Gate) Excuse(ctx context.Context, s *scene.Scene) (Ruling, error) {
	j := newJudgement(g, s)
	j.excused = true
	return j.rule(ctx)
}

func (j *judgement) rule(ctx context.Context) (Ruling, error) {
	s := j.scene
	if err := s.ReadTaskfiles(j.gate.Engines.YAML); err != nil {
		return Ruling{}, err
	}
	err := j.loadPolicies()
	if broken, ok := errors.AsType[*policy.Error](err); ok {
		refusal, err := j.gate.refuse(s, broken)
		return Ruling{refusal, j}, err
	}
	if err == nil {
		err = j.applyRules()
	}
	if err != nil {
		return Ruling{}, err
	}
	j.raisePathFindings()
	if !s.Hypothetical && s.Call.Kind != call.Question {
		j.askProviders(ctx)
		j.askClassifiers(ctx)
	}
	return Ruling{j.verdict(), j}, nil
}
