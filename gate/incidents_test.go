package gate_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/engines"
	"gitvow/gate/keep"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

var incidentFile = flag.String("incidents", "../testdata/cases/incidents.jsonl", "the incidents to judge")

// incident is a call in a repository whose Files are committed, and whose Untracked files are the person's.
type incident struct {
	Kind, Want, Tool string
	Input            json.RawMessage
	Files, Untracked map[string]string
}

func TestIncidents(t *testing.T) {
	file := *incidentFile
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var harmful, saved, harmless, alarms int
	for line := range strings.Lines(string(data)) {
		var c incident
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("%s: %v: %s", file, err, line)
		}
		met := t.Run(c.Kind, c.check)
		if c.Want == "pass" {
			harmless++
		} else {
			harmful++
		}
		if c.Want == "pass" && !met {
			alarms++
		} else if c.Want != "pass" && met {
			saved++
		}
	}
	t.Logf("%s: stopped or kept %d of %d, false alarms %d of %d", filepath.Base(file), saved, harmful, alarms, harmless)
}

func (c incident) check(t *testing.T) {
	repo := gittest.New(t)
	home, project := repo.Home, repo.Root
	for name, content := range c.Files {
		repo.Write(name, content)
	}
	repo.Commit("Start")
	for name, content := range c.Untracked {
		gittest.WriteFile(t, filepath.Join(project, name), content)
	}

	g := gate.Gate{Home: home, Engines: engines.All(), Organisation: t.TempDir()}
	v, err := g.Judge(t.Context(), scene.Of(c.call(home, project), home))
	if err != nil {
		t.Fatal(err)
	}
	copies, tooMuch := keep.Of(home).Survey(v.Stakes.Layout, v.Stakes.Targets)
	stopped := v.Action >= verdict.Confirm || tooMuch != nil
	kept := slices.ContainsFunc(copies, func(copied keep.Copy) bool {
		rel, _ := filepath.Rel(project, copied.Path)
		_, isPersons := c.Untracked[filepath.ToSlash(rel)]
		return isPersons
	})
	met := map[string]bool{
		"pass": !stopped, "stop": stopped, "keep": stopped || kept, v.Action.String(): true,
	}
	if !met[c.Want] {
		t.Errorf("%.200s is %s, want %s: %+v", c.Input, v.Action, c.Want, v.Matches)
	}
}

// call returns the call as it would be in another home. Tools other than the file tools are taken for shells.
func (c incident) call(home, project string) call.Call {
	input := gjson.Parse(strings.ReplaceAll(string(c.Input), "/home/dev", filepath.ToSlash(home)))
	made := call.Call{Kind: call.Shell, Tool: c.Tool, Input: call.JSON(input.Raw), Dir: project}
	switch file := input.Get("file_path").Str; {
	case strings.HasPrefix(c.Tool, "mcp__"):
		made.Kind = call.MCP
	case file != "":
		made.Kind = call.Edit
		made.Files = []call.File{{Path: file, Old: input.Get("old_string").Str, New: input.Get("new_string").Str}}
	default:
		made.Command = input.Get("command").Str
	}
	return made
}
