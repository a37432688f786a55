package render

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
)

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               audit.Status `json:"id"`
	ShortDescription sarifText    `json:"shortDescription"`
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
	RuleID              audit.Status      `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               string            `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	Properties          commitJSON        `json:"properties"`
}

// SARIF prints the exceptions as SARIF 2.1.0, with one rule for each status.
func SARIF(out io.Writer, r Report) error {
	var run sarifRun
	run.Tool.Driver.Name = "gitvow"
	for _, status := range audit.Statuses {
		if !status.Settled() {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{status, sarifText{status.Meaning()}})
		}
	}
	opening, err := openObject(run, "results")
	if err != nil {
		return err
	}
	list := newJSONList(out, `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [`+opening)
	for _, item := range r.Exceptions() {
		if err := appendJSON(list, r.sarifResult(item)); err != nil {
			return err
		}
	}
	return list.end("\n}]}\n")
}

func (r Report) sarifResult(item *audit.Item) sarifResult {
	advice, command := r.remedy(item)
	text := card.Join(" ", plain.Line(item.Finding.Text)+", in commit "+item.Commit.ID.Short()+".", r.why(item), advice, command)
	var location sarifLocation
	// Code scanning refuses a result without a place, so a command's is the policy's folder.
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: cmp.Or(item.Finding.Path, ".gitvow")}).String()
	location.PhysicalLocation.Region.StartLine = max(item.Finding.Line, 1)
	return sarifResult{
		RuleID: item.Status, RuleIndex: slices.Index(audit.Statuses, item.Status), Level: "error",
		Message:             sarifText{sarifEscapes.Replace(text)},
		Locations:           []sarifLocation{location},
		PartialFingerprints: map[string]string{"gitvowFinding/v1": disk.Name(item.Finding.Text + "\n" + string(item.Change.New.Blob))},
		Properties:          commitJSONOf(item.Commit),
	}
}

// sarifEscapes keeps brackets from making a link, and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
