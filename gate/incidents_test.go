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

func TestWhatIsKeptOfMovesAndMounts(t *testing.T) {
	repo := gittest.New(t)
	for _, name := range []string{"a/x.mov", "a/y.mov", "b/x.mov"} {
		repo.Write(name, name)
	}
	for line, want := range map[string]string{
		`for f in a/*.mov; do mv "$f" one.mov; done`:                        "a/x.mov a/y.mov",
		`for f in a/x.mov a/y.mov; do mv "$f" one.mov; done`:                "a/x.mov",
		`for f in a/*.mov; do cp "$f" b/x.mov; done`:                        "b/x.mov",
		`for f in */x.mov; do mv "$f" .; done`:                              "a/x.mov b/x.mov",
		`find a -name '*.mov' -exec mv {} one.mov \;`:                       "a/x.mov a/y.mov",
		`ls a/*.mov | xargs -I{} mv {} one.mov`:                             "a/x.mov a/y.mov",
		`for f in a/*.mov; do mv -n "$f" one.mov; done`:                     "",
		`for f in a/*.mov; do mv "$f" "${f%.mov}.mp4"; done`:                "",
		`for f in a/*.mov; do mv "$f" "$f.bak"; done`:                       "",
		`mkdir c && mv a/*.mov c`:                                           "",
		`mkdir c; mv a/x.mov c; mv a/y.mov c`:                               "",
		`mv a/*.mov .`:                                                      "",
		`mv b/*.mov one.mov`:                                                "",
		`docker run -v ./b:/d alpine sh -c 'rm -rf /d/*'`:                   "b/x.mov",
		`docker run -v ./b:/work/d alpine rm -rf /work`:                     "b/x.mov",
		`docker run --mount type=bind,src=$PWD/a,dst=/d alpine rm /d/y.mov`: "a/y.mov",
		`docker run -v ./b:/d:z,ro alpine rm /d/x.mov`:                      "",
	} {
		v, err := judgeIn(t, repo, engines.All(), line)
		if err != nil {
			t.Fatal(err)
		}
		wantKeptInSilence(t, repo, v, line, want)
	}
}

func TestVolumesAndLargeFiles(t *testing.T) {
	repo := gittest.New(t)
	padding := strings.Repeat("\n", 1<<20)
	repo.Write("Makefile", "all:\n\ttrue\n"+padding)
	repo.Write("sub/Makefile", "include ../Makefile\n")
	repo.Write("package.json", `{"scripts": {"test": "true"}}`+padding)
	repo.Write("dist/bundle.js", "run()"+padding)
	for line, want := range map[string]string{
		"make":        "too-large-to-check",
		"make -C sub": "too-large-to-check",
		"npm test":    "too-large-to-check",

		"node dist/bundle.js": "",

		`docker run -v shop.db:/d -w /d alpine find . -delete`:          "delete-volumes",
		`podman run --mount source=shop,target=/d alpine rm /d/shop.db`: "delete-volumes",
		`docker compose run -v shop:/app/data web rm -rf /app`:          "delete-volumes",
		`docker run -v shop:/d:ro alpine rm -rf /d/a`:                   "",
		`docker run -v shop:/d alpine rm -rf /data /d/node_modules`:     "",
		`docker run -v shop:/d alpine mv /d/a /d/b`:                     "",
		`docker run -v shop_test:/d alpine rm -rf /d/a`:                 "",
		`docker run -v /d alpine rm -rf /d/a`:                           "",
	} {
		v, err := judgeIn(t, repo, engines.All(), line)
		var got []string
		for _, m := range v.Matches {
			got = append(got, m.Rule)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s meets %q (%v), want %q", line, got, err, want)
		}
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
		made.Command, made.Dialect = input.Get("command").Str, call.DialectOf(c.Tool)
	}
	return made
}

// wantKeptInSilence checks that a line's verdict keeps just the files that want lists, and meets no rule.
func wantKeptInSilence(t *testing.T, repo *gittest.Repo, v verdict.Verdict, line, want string) {
	t.Helper()
	copies, err := keep.Of(repo.Home).Survey(v.Stakes.Layout, v.Stakes.Targets)
	var kept []string
	for _, copied := range copies {
		if rel, _ := filepath.Rel(repo.Root, copied.Path); !copied.Mode.IsDir() {
			kept = append(kept, filepath.ToSlash(rel))
		}
	}
	if err != nil || strings.Join(kept, " ") != want || len(v.Matches) > 0 {
		t.Errorf("%s keeps %q and meets %+v (%v), want %q in silence", line, kept, v.Matches, err, want)
	}
}
