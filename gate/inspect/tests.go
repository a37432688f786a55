package inspect

import (
	"context"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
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
		results = append(results, Result{
			Name: test.Name, File: layer.Path, Line: test.Line, Want: test.Want, Got: v.Outcome(), Passed: v.Outcome() == test.Want,
			Matches: append([]verdict.Match{}, v.Matches...),
		})
	}
	return results, nil
}
