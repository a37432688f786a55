package render

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
)

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               string            `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	Properties          sarifProperties   `json:"properties"`
}

type sarifProperties struct {
	commitJSON
	Status audit.Status `json:"status"`
}

// SARIF prints the exceptions as SARIF 2.1.0: a result for each signal, under its
// rule, and one for each finding that has none, under its status.
func SARIF(out io.Writer, r Report) error {
	exceptions := r.Exceptions()
	var run sarifRun
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "gitvow", sarifRules(exceptions)
	opening, err := openObject(run, "results")
	if err != nil {
		return err
	}
	list := newJSONList(out, `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [`+opening)
	for _, item := range exceptions {
		for _, result := range r.sarifResults(item) {
			result.RuleIndex = indexOfRule(run.Tool.Driver.Rules, result.RuleID)
			if err := appendJSON(list, result); err != nil {
				return err
			}
		}
	}
	return list.end("\n}]}\n")
}

func indexOfRule(all []sarifRule, id string) int {
	return slices.IndexFunc(all, func(rule sarifRule) bool { return rule.ID == id })
}

func sarifRules(exceptions []*audit.Item) []sarifRule {
	var all []sarifRule
	for _, status := range audit.Statuses {
		if !status.Settled() {
			all = append(all, sarifRule{string(status), sarifText{status.Meaning()}})
		}
	}
	meanings := map[string]string{}
	for _, rule := range rules.Rules() {
		if rule.Action == verdict.AtCommit {
			meanings[rule.Name] = "The commit " + rule.Reason + "."
		}
	}
	for _, item := range exceptions {
		for _, signal := range item.Finding.Signals {
			if indexOfRule(all, signal.Rule) < 0 {
				meaning := cmp.Or(meanings[signal.Rule], "The commit matches a rule of the policy.")
				all = append(all, sarifRule{signal.Rule, sarifText{meaning}})
			}
		}
	}
	return all
}

func (r Report) sarifResults(item *audit.Item) []sarifResult {
	f := item.Finding
	identity := f.Text + "\n" + string(item.Change.New.Blob)
	if len(f.Signals) == 0 {
		return []sarifResult{r.sarifResult(item, string(item.Status), f.Text, f.Line, identity)}
	}
	results, seen := make([]sarifResult, len(f.Signals)), map[string]int{}
	for i, signal := range f.Signals {
		what := signal.Rule + "\n" + signal.Title // not its Key, which may come from a secret
		seen[what]++
		own := fmt.Sprintln(identity, what, seen[what])
		results[i] = r.sarifResult(item, signal.Rule, signal.Title, signal.Line, own)
	}
	return results
}

func (r Report) sarifResult(item *audit.Item, rule, title string, line int, identity string) sarifResult {
	advice, command := r.remedy(item)
	text := card.Join(" ", plain.Line(title)+", in commit "+item.Commit.ID.Short()+".", r.why(item), advice, command)
	var location sarifLocation
	// Code scanning refuses a result without a place, so a command's is the policy's folder.
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: cmp.Or(item.Finding.Path, ".gitvow")}).String()
	location.PhysicalLocation.Region.StartLine = max(line, 1)
	return sarifResult{
		RuleID: rule, Level: "error",
		Message:             sarifText{sarifEscapes.Replace(text)},
		Locations:           []sarifLocation{location},
		PartialFingerprints: map[string]string{"gitvowFinding/v1": disk.Name(identity)},
		Properties:          sarifProperties{commitJSONOf(item.Commit), item.Status},
	}
}

// sarifEscapes keeps brackets from making a link, and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
