package inspect

import (
	"context"
	"path"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Result is what became of one of a policy's tests.
type Result struct {
	Name    string          `json:"name"`
	File    string          `json:"file"`
	Line    int             `json:"line"`
	Want    verdict.Action  `json:"want"`
	Got     verdict.Action  `json:"got"`
	Passed  bool            `json:"passed"`
	Matches []verdict.Match `json:"matches"`
}

// Test runs a file's tests, as calls made in dir. Only that file and the built-in
// rules apply, as if trusted, and no provider or classifier runs, so the results
// are the same on every machine.
func Test(ctx context.Context, g *gate.Gate, layer policy.Layer, dir string) ([]Result, error) {
	layer.Trusted = true
	alone := gate.Gate{Home: g.Home, Engines: g.Engines, Clients: g.Clients}
	alone.Fixed = policy.Stack(nil, g.Engines.Engines, layer)
	var results []Result
	for _, test := range layer.Tests {
		test.Call.Dir = dir
		s := scene.Replayed(test.Call, g.Home)
		s.Branch = func() string { return test.Branch }
		v, err := alone.Judge(ctx, s)
		if err != nil {
			return nil, err
		}
		result := Result{Name: test.Name, File: layer.Path, Line: test.Line, Want: test.Want, Got: v.Outcome()}
		result.Matches = append([]verdict.Match{}, v.Matches...)
		for _, m := range lineMatches(alone.Fixed, s.Repo, test) {
			result.Matches, result.Got = append(result.Matches, m), max(result.Got, m.Action)
		}
		result.Passed = result.Got == test.Want
		results = append(results, result)
	}
	return results, nil
}

// lineMatches returns what the rules about lines say of a test's change.
func lineMatches(p *policy.Policy, repo *gitx.Repo, test policy.Test) (matches []verdict.Match) {
	if len(test.Added)+len(test.Removed) == 0 {
		return nil
	}
	inRepo := *p
	inRepo.Repo = repo
	for _, rule := range gate.LineRules(&inRepo) {
		if !rule.On(test.Branch).Covers(path.Clean(test.Call.Files[0].Path)) {
			continue
		}
		inAdded, inRemoved := rule.Hits(test.Added, test.Removed)
		for _, i := range inRemoved {
			matches = append(matches, rule.Match(test.Removed[i]))
		}
		for _, i := range inAdded {
			matches = append(matches, rule.Match(test.Added[i]))
		}
	}
	return matches
}
