package gate

import (
	"cmp"
	"errors"
	"slices"

	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// maxPart is how much of a command or path a match quotes, in characters.
const maxPart = 400

// judgement is the work of judging one call.
type judgement struct {
	gate  *Gate
	scene *scene.Scene
	// tool and line are the call's Tool and Command.
	tool, line *pattern.Text

	// policies are those of every repository that the call reaches. The first is its own directory's.
	policies []*policy.Policy
	holders  map[string]*gitx.Repo // folder → the worktree that holds it
	subjects []*subject
	// crowdedGlob is a glob behind which the written rules have not seen every file, or "".
	crowdedGlob string

	matches  []verdict.Match
	stakes   keep.Stakes
	seen     map[verdict.Match]bool
	raised   []verdict.Raised
	raisedAt map[[2]string]int        // worktree's top and finding's text → index in raised
	risks    map[*policy.Layer]string // the call's level, as each layer that has asked sees it

	excused  bool               // a person has lifted the built-in rules for this one call
	personal []policy.Exception // nil until allowances has read them
	alarms   []alarm
}

func newJudgement(g *Gate, s *scene.Scene) *judgement {
	return &judgement{
		gate: g, scene: s, tool: pattern.NewText(s.Call.Tool), line: pattern.NewText(s.Call.Command),
		holders: map[string]*gitx.Repo{}, seen: map[verdict.Match]bool{},
		raisedAt: map[[2]string]int{}, risks: map[*policy.Layer]string{},
	}
}

// own returns the policy of the directory in which the call is made.
func (j *judgement) own() *policy.Policy { return j.policies[0] }

// loadPolicies works out the call's subjects and the policy that governs each.
func (j *judgement) loadPolicies() error {
	if _, err := j.policyOf(j.scene.Repo); err != nil {
		return err
	}
	j.findSubjects()
	for _, sub := range j.subjects {
		var err error
		if sub.policy, err = j.policyOf(cmp.Or(sub.repo, j.scene.Repo)); err != nil {
			return err
		}
	}
	return nil
}

func (j *judgement) policyOf(repo *gitx.Repo) (*policy.Policy, error) {
	for _, p := range j.policies {
		if rootOf(p.Repo) == rootOf(repo) {
			return p, nil
		}
	}
	p, err := j.gate.policyFor(j.scene, repo)
	if err == nil {
		j.policies = append(j.policies, p)
	}
	return p, err
}

func (j *judgement) applyRules() error {
	if err := j.applyOwnRules(); err != nil {
		return err
	}
	if j.scene.Call.Kind == call.Question {
		return nil // no policy may cut the agent off from the person
	}
	if err := j.applyLayers(); err != nil {
		return err
	}
	return j.checkHooks()
}

// checkHooks denies a line that commits where git would not run gitvow's hooks.
func (j *judgement) checkHooks() error {
	if j.scene.CheckHooks == nil || j.action() == verdict.Deny {
		return nil
	}
	for _, commit := range rules.Commits(j.scene) {
		err := j.scene.CheckHooks(commit.Repo)
		if errors.Is(err, call.ErrNeedsEngine) {
			return err
		}
		if err != nil && !commit.Guessed {
			j.addOwn(commit.MissesCard(err))
		}
	}
	return nil
}

// addOwn notes a match of one of gitvow's own rules, unless every policy that the call reaches has dropped it.
func (j *judgement) addOwn(m verdict.Match) {
	if slices.ContainsFunc(j.policies, func(p *policy.Policy) bool { return rules.InForce(p, m.Rule, m.Action) }) {
		j.add(m)
	}
}

func (j *judgement) applyLayers() error {
	for _, p := range j.policies {
		for _, layer := range p.Layers {
			if err := j.applyLayer(p, layer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *judgement) applyOwnRules() error {
	facts := j.gate.facts()
	facts.Stakes, facts.Excepted = &j.stakes, j.excepted
	for _, p := range j.policies {
		facts.Production = append(facts.Production, p.Decisions.ProductionBranches...)
		facts.Pinned = append(facts.Pinned, p.Pinned()...)
	}
	matches, err := rules.Judge(j.scene, facts)
	if err != nil {
		return err
	}
	if j.crowdedGlob != "" {
		matches = append(matches, rules.TooManyFiles(j.crowdedGlob))
	}
	for _, m := range matches {
		j.addOwn(m)
	}
	for _, sub := range j.subjects {
		if name, ok := j.builtInName(sub); ok {
			for _, m := range builtInPath(sub.policy, name) {
				if !j.allowedOnCard(sub, m.Rule) {
					j.matchedFile(sub, m)
				}
			}
		}
	}
	return nil
}

func builtInPath(p *policy.Policy, rel string) []verdict.Match {
	return slices.DeleteFunc(rules.Path(rel), func(m verdict.Match) bool {
		return !p.BuiltIn.InForce(m.Rule, m.Action) || p.Excepts(m.Rule, rel)
	})
}

func (j *judgement) applyLayer(p *policy.Policy, layer *policy.Layer) error {
	for i := range layer.Rules {
		rule := written{p, layer, &layer.Rules[i]}
		if !layer.InForce(rule.Name, rule.Action) {
			continue
		}
		if err := j.applyRule(rule); err != nil {
			return err
		}
	}
	return j.applyTools(p, layer)
}

// add notes matches, each once, although a layer that several repositories share is evaluated for each.
func (j *judgement) add(matches ...verdict.Match) {
	for _, m := range matches {
		m.Part = redact.Clip(m.Part, maxPart)
		if !j.seen[m] {
			j.seen[m] = true
			j.matches = append(j.matches, m)
		}
	}
}

// action is what the client must do, on the matches so far.
func (j *judgement) action() verdict.Action {
	strictest := verdict.NoOpinion
	for _, m := range j.matches {
		strictest = max(strictest, m.Action)
	}
	switch {
	case strictest >= verdict.Confirm:
		return strictest
	case strictest >= verdict.Allow && j.allowed():
		return verdict.Allow
	}
	return verdict.NoOpinion
}

func (j *judgement) verdict() verdict.Verdict {
	v := verdict.Verdict{Action: j.action(), Matches: j.matches}
	slices.SortStableFunc(v.Matches, stricterFirst)
	if slices.ContainsFunc(j.policies, func(p *policy.Policy) bool { return !p.Decisions.SessionScope }) {
		for i := range v.Matches {
			v.Matches[i].Once = ""
		}
	}
	if v.Action != verdict.Deny {
		v.Findings, v.Stakes = j.raised, j.stakes
	}
	return v
}

// layerOrder ranks equally strict matches: what someone wrote says more than a default.
var layerOrder = []verdict.Layer{verdict.Protection, verdict.Organisation, verdict.Repository, verdict.User, verdict.BuiltIn}

// stricterFirst orders matches by nothing that depends on where rules stand in a file.
func stricterFirst(a, b verdict.Match) int {
	order := cmp.Or(cmp.Compare(b.Action, a.Action), cmp.Compare(slices.Index(layerOrder, a.Layer), slices.Index(layerOrder, b.Layer)))
	if order != 0 || a.File == "" { // gitvow's own rules come in the order of the call's parts
		return order
	}
	return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Reason, b.Reason))
}
