package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// environment returns a getenv for NAME=VALUE pairs separated by spaces.
func environment(pairs string) func(string) string {
	variables := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	return func(name string) string { return variables[name] }
}

func TestEveryClientRefusesItsOwnProbe(t *testing.T) {
	for _, client := range Clients() {
		setup := client.Setup
		event, err := client.Decode("", call.JSON(fmt.Sprintf(setup.Probe, `"/p"`, `"ls"`)), noEnv)
		if err != nil || event.Name != client.Events[0].Name || event.Moment != BeforeTool {
			t.Errorf("%s reads its probe as %+v (%v)", client.Agent, event, err)
		}
		if event.Call.Command != "ls" || event.Call.Agent != client.Agent {
			t.Errorf("%s reads its probe's call as %+v", client.Agent, event.Call)
		}
		out := client.Encode(event, Reply{Action: verdict.Deny, Reason: "why"})
		if gjson.Get(out.Stdout, setup.ProbeDecision).Str != "deny" {
			t.Errorf("%s refuses with %+v", client.Agent, out)
		}
	}
}

func TestEveryClientsHookFilesAreGuarded(t *testing.T) {
	guarded := Footprint(noEnv).Settings
	for _, client := range Clients() {
		setup := cmp.Or(client.Setup.Shares, client).Setup
		for _, file := range append([]string{setup.Folder + "/" + setup.UserFile}, setup.RepoFiles...) {
			holds := func(s call.Setting) bool { return strings.HasPrefix(file+"/", s.Path+"/") }
			if !slices.ContainsFunc(guarded, holds) {
				t.Errorf("%s is not guarded", file)
			}
		}
		for _, file := range setup.RepoFiles {
			if !slices.ContainsFunc(rules.Path(file), func(m verdict.Match) bool { return m.Rule == rules.HookSettings.Name }) {
				t.Errorf("a commit that changes %s gets no card", file)
			}
		}
	}
}

func TestFootprintFollowsMovedSettings(t *testing.T) {
	got := Footprint(environment("CLAUDE_CONFIG_DIR=/c/ CODEX_HOME=/x GEMINI_CLI_HOME=/g COPILOT_HOME=relative " +
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH=/s.json")).MachineSettings
	usual := Footprint(noEnv).MachineSettings
	got = slices.DeleteFunc(got, func(path string) bool { return slices.Contains(usual, path) })
	want := []string{
		"/c/settings.json", "/c/settings.local.json", "/x/config.toml", "/x/hooks.json",
		"/g/.gemini/settings.json", "/s.json",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInShell(t *testing.T) {
	for pairs, want := range map[string]call.Agent{
		"":                            "",
		"CODEX_SESSION_ID=s":          "", // the person's own "!" command
		"AGENT=linux-7":               "",
		"CLAUDE_CODE_ENTRYPOINT=cli":  "",
		"AGENT=amp":                   "amp",
		"AI_AGENT=new":                UnknownAgent,
		"AI_AGENT=x COPILOT_AGENT=1":  "vscode",
		"CODEX_CI=1":                  "codex",
		"CLAUDE_CODE_CHILD_SESSION=1": "claude",
		"CLAUDECODE=1 CLAUDE_CODE_ENTRYPOINT=cli": "claude",
	} {
		if shell, marked := InShell(environment(pairs)); shell.Agent != want || marked != (want != "") {
			t.Errorf("%q is the shell of %q, want %q", pairs, shell.Agent, want)
		}
	}
}

func TestBots(t *testing.T) {
	for who, want := range map[gitx.Identity]bool{
		{Name: "Copilot", Email: "198982749+Copilot@users.noreply.github.com"}: true,
		{Name: "Claude", Email: "noreply@anthropic.com"}:                       true,
		{Name: "Claude Opus 4.1", Email: "ana@example.com"}:                    true,
		{Name: "Ana (aider)", Email: "ana@example.com"}:                        true,
		{Name: "aider (gpt-4o)", Email: "ana@example.com"}:                     true,
		{Name: "Aider Osmanov", Email: "aider@example.com"}:                    false,
		{Name: "github-actions[bot]", Email: "ci@example.com"}:                 true,
		{Name: "CI", Email: "1+some-app[bot]@users.noreply.github.com"}:        true,
		{Name: "Claude Coderre", Email: "claude@example.com"}:                  false,
		{Name: "Devin Aiken", Email: "1+devin@users.noreply.github.com"}:       false,
		{Name: "GitHub", Email: "noreply@github.com"}:                          false,
		{}: false,
	} {
		if IsBot(who) != want {
			t.Errorf("%v: want %v", who, want)
		}
	}
}
