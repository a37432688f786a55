package render

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"gitvow/cmd/internal/audit"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

const sarifHelp = "A person must agree to this change. Accept it with 'gitvow revisit' or 'gitvow review', " +
	"have it approved on the forge, or undo it. The alert's message says which will do."

func sarifRuleOf(id, meaning, more string) sarifRule {
	return sarifRule{id, sarifText{meaning}, sarifText{meaning + " " + more}, sarifText{sarifHelp}}
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string `json:"columnKind"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"` // the first after it
}

// regionOf returns the whole of a line, or its first column if the file has no such line.
func regionOf(lines []string, line int) sarifRegion {
	line, width := max(line, 1), 0
	if line <= len(lines) {
		width = len(utf16.Encode([]rune(strings.TrimSuffix(lines[line-1], "\r"))))
	}
	return sarifRegion{line, 1, line, max(width, 1) + 1}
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

// SARIF prints the exceptions that still stand as SARIF 2.1.0: a result for each signal,
// under its rule, and one for each finding that has none, under its status.
func SARIF(out io.Writer, r Report) error {
	exceptions := r.itemsIn(outstanding)
	var run sarifRun
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "gitvow", sarifRules(exceptions)
	run.Tool.Driver.Version, run.ColumnKind = r.Version, "utf16CodeUnits"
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
			all = append(all, sarifRuleOf(string(status), status.Meaning(), "Such a change is put to a person."))
		}
	}
	meanings := map[string]string{}
	for _, rule := range builtInRules() {
		meanings[rule.Name] = "The commit " + rule.Reason + "."
	}
	for _, item := range exceptions {
		for _, signal := range item.Finding.Signals {
			if indexOfRule(all, signal.Rule) < 0 {
				meaning := cmp.Or(meanings[signal.Rule], "The commit matches a rule of the policy.")
				all = append(all, sarifRuleOf(signal.Rule, meaning, "Nobody's agreement to it is on record."))
			}
		}
	}
	return all
}

func (r Report) sarifResults(item *audit.Item) []sarifResult {
	f := item.Finding
	identity := f.Text + "\n" + string(item.Change.New.Blob)
	var lines []string
	if r.Files != nil && item.Change.New.Exists() {
		content, _ := r.Files.ReadEntry(item.Change.New, patch.MaxBytes) // without it, a result is on the first column
		lines = strings.Split(string(content), "\n")
	}
	if len(f.Signals) == 0 {
		title := plain.Join(": ", f.Text, strings.Join(excerpts(f), "; "))
		return []sarifResult{r.sarifResult(item, string(item.Status), title, regionOf(lines, f.Line), identity)}
	}
	results, seen := make([]sarifResult, len(f.Signals)), map[string]int{}
	for i, signal := range f.Signals {
		what := signal.Rule + "\n" + signal.Title // not its Key, which may come from a secret
		seen[what]++
		own := fmt.Sprintln(identity, what, seen[what])
		results[i] = r.sarifResult(item, signal.Rule, signal.Title, regionOf(lines, signal.Line), own)
	}
	return results
}

func (r Report) sarifResult(item *audit.Item, rule, title string, region sarifRegion, identity string) sarifResult {
	advice, command := r.remedy(item)
	text := plain.Join(" ", plain.Line(title)+", in commit "+item.Commit.ID.Short()+".", r.why(item), advice, command)
	var location sarifLocation
	// Code scanning refuses a result without a place, so a command's is the policy's folder.
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: cmp.Or(item.Finding.Path, ".gitvow")}).String()
	location.PhysicalLocation.Region = region
	// Code scanning reads only primaryLocationLineHash. A hash of the line would make one alert of two signals on it.
	name := disk.Name(identity)
	fingerprints := map[string]string{"gitvowFinding/v1": name, "primaryLocationLineHash": name + ":1"}
	return sarifResult{
		RuleID: rule, Level: "error",
		Message:             sarifText{sarifEscapes.Replace(text)},
		Locations:           []sarifLocation{location},
		PartialFingerprints: fingerprints,
		Properties:          sarifProperties{commitJSONOf(item.Commit), item.Status},
	}
}

// sarifEscapes keeps brackets from making a link, and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
