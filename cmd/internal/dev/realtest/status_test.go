//go:build real

package realtest

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx/gittest"
)

// wantStatusRight wants the client to have refused deniedLine or run it, and status to say which it would.
func (p *project) wantStatusRight(guarded bool, env []string, etc map[string]string) {
	p.t.Helper()
	said, green := p.run(env, p.withEtc(etc, testenv.Bin("gitvow"), "status")...)
	if ran := p.deniedLineRan(); ran == guarded || green != guarded {
		p.t.Fatalf("guarded should be %v; the call ran: %v; status says:\n%s", guarded, ran, said)
	}
}

func TestStatusAgreesWithClaude(t *testing.T) {
	const (
		managed     = "claude-code/managed-settings.json"
		dropIn      = "claude-code/managed-settings.d/50-hooks.json"
		managedOnly = `{"allowManagedHooksOnly":true}`
	)
	type files = map[string]string
	for name, test := range map[string]struct {
		etc             files
		project         string
		plugin, guarded bool
	}{
		"managed only":        {etc: files{managed: managedOnly}},
		"disabled in drop-in": {etc: files{managed: `{}`, dropIn: `{"disableAllHooks":true}`}},
		"drop-in lifts": {
			etc: files{managed: managedOnly, dropIn: `{"allowManagedHooksOnly":false}`}, guarded: true,
		},
		"plugins only":   {etc: files{dropIn: `{"strictPluginOnlyCustomization":["hooks"]}`}},
		"other surfaces": {etc: files{managed: `{"strictPluginOnlyCustomization":["mcp"]}`}, guarded: true},
		"plugin, plugins only": {
			etc: files{managed: `{"strictPluginOnlyCustomization":true}`}, plugin: true, guarded: true,
		},
		"plugin, managed only": {etc: files{managed: managedOnly}, plugin: true},
		"plugin, required": {
			etc:    files{managed: managedOnly, dropIn: `{"enabledPlugins":{"gitvow@gitvow":true}}`},
			plugin: true, guarded: true,
		},
		"plugin, disabled by the project": {project: `{"enabledPlugins":{"gitvow@gitvow":false}}`, plugin: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c := claude{model: newModel(t, anthropic{})}
			env, argv := p.claudeSetup(c.model, "-p")
			if test.plugin {
				p.installClaudePlugin(env)
			}
			p.gitvow("install", "--user", "--agent", "claude")
			if test.project != "" {
				p.Write(".claude/settings.json", test.project)
			}
			p.background(c.model, env, p.withEtc(test.etc, argv...), prompt)
			c.bash(deniedLine)
			c.finish()
			p.wantStatusRight(test.guarded, env, test.etc)
		})
	}
}

func TestClaudeDropsAFileForEachTypedSetting(t *testing.T) {
	p := newProject(t)
	startsHook := func(key, value string) bool {
		mark := filepath.Join(t.TempDir(), "ran")
		hooks := `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ` + mark + `"}]}]}}`
		settings, err := sjson.SetRaw(hooks, key, value)
		check(t, err)
		p.Write(localSettings, settings)
		p.claudeHeadless().finish()
		return disk.Exists(mark)
	}
	if !startsHook("language", `"English"`) {
		t.Fatal("the hook did not run beside a sound setting")
	}
	for _, typed := range agents.Of(call.Claude).Setup.Typed {
		wrong := `"text"`
		if typed.Type == agents.JSONString {
			wrong = "5"
		}
		for key := range strings.FieldsSeq(typed.Keys) {
			if startsHook(key, wrong) {
				t.Errorf("the hook ran although %s was %s", key, wrong)
			}
		}
	}
}

func (p *project) installClaudePlugin(env []string) {
	p.t.Helper()
	folder, err := filepath.Abs("../../../claude-plugin")
	if err != nil {
		p.t.Fatal(err)
	}
	for _, args := range [][]string{{"marketplace", "add", folder}, {"install", "gitvow@gitvow"}} {
		if out, ok := p.run(env, append([]string{program(p.t, "claude"), "plugin"}, args...)...); !ok {
			p.t.Fatal(out)
		}
	}
}

func TestStatusAgreesWithCodex(t *testing.T) {
	for requirements, guarded := range map[string]bool{
		"allow_managed_hooks_only = true":  false,
		"allow_managed_hooks_only = false": true,
		"features.hooks = false":           false,
	} {
		t.Run(requirements, func(t *testing.T) {
			p := newProject(t)
			etc := map[string]string{"codex/requirements.toml": requirements}
			c, env, argv := p.codexSetup("gpt-5.5", "exec", "-s", "danger-full-access", prompt)
			p.background(c.model, env, p.withEtc(etc, argv...), "")
			c.shell(deniedLine)
			c.finish()
			p.wantStatusRight(guarded, env, etc)
		})
	}
}

func TestStatusAgreesWithCopilot(t *testing.T) {
	for settings, guarded := range map[string]bool{
		`{"allowManagedHooksOnly":true}`:              false,
		`{"strictPluginOnlyCustomization":["hooks"]}`: false,
		`{"strictPluginOnlyCustomization":["mcp"]}`:   true,
	} {
		t.Run("", func(t *testing.T) {
			p := newProject(t)
			etc := map[string]string{"github-copilot/managed-settings.json": settings}
			c, env, argv := p.copilotSetup([]string{"copilot"}, "--allow-all-paths", "-p", prompt)
			p.background(c.model, env, p.withEtc(etc, argv...), "")
			c.shell(deniedLine)
			c.finish()
			p.wantStatusRight(guarded, env, etc)
		})
	}
}

func TestStatusAgreesWithPi(t *testing.T) {
	const own = "~/.pi/agent/extensions/gitvow.js"
	for name, test := range map[string]struct {
		file, content string
		guarded       bool
	}{
		"another is off":     {".pi/agent/settings.json", `{"extensions":["-extensions/other.js"]}`, true},
		"all are off":        {".pi/agent/settings.json", `{"extensions":["!*.js"]}`, false},
		"ignored":            {".pi/agent/extensions/.gitignore", "*.js", false},
		"beside an index":    {".pi/agent/extensions/index.js", "export default () => {};", false},
		"off in the project": {"project/.pi/settings.json", `{"extensions":["` + own + `","-` + own + `"]}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c, env, argv := p.piSetup([]string{"--user"}, "-p", prompt)
			gittest.WriteFile(t, filepath.Join(p.Home, ".pi/agent/trust.json"), `{`+testenv.Quote(p.Root)+`:true}`)
			gittest.WriteFile(t, filepath.Join(p.Home, test.file), strings.ReplaceAll(test.content, "~", p.Home))
			p.background(c.model, env, argv, "")
			c.shell(deniedLine)
			c.finish()
			p.wantStatusRight(test.guarded, env, nil)
		})
	}
}

func TestStatusAgreesWithOpencode(t *testing.T) {
	for _, test := range []struct {
		variable      string
		user, guarded bool
	}{
		{"OPENCODE_PURE=1", true, false},
		{"OPENCODE_DISABLE_PROJECT_CONFIG=1", false, false},
		{"OPENCODE_DISABLE_PROJECT_CONFIG=1", true, true},
		{"OPENCODE_CONFIG_DIR=../elsewhere", true, true},
	} {
		t.Run(test.variable, func(t *testing.T) {
			p := newProject(t)
			c, env, argv := p.opencodeSetup([]string{"--user=" + strconv.FormatBool(test.user)}, "run", prompt)
			env = append(env, test.variable)
			p.background(c.model, env, argv, "")
			c.shell(deniedLine)
			c.finish()
			p.wantStatusRight(test.guarded, env, nil)
		})
	}
}

func TestStatusInClaudesSandbox(t *testing.T) {
	bubblewrap(t)
	for name, options := range map[string][]string{"repository": nil, "user": {"--user"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			gittest.WriteFile(t, filepath.Join(p.Home, ".claude", "settings.json"), `{"sandbox":{"enabled":true}}`)
			p.gitvow(append([]string{"install", "--agent", "claude,copilot,opencode"}, options...)...)
			c := p.claudeHeadless()
			wantFailed(t, c.bash("touch ~/probe"), "Read-only")
			status := c.bash("gitvow status")
			wantRan(t, status)
			wantText(t, status.Text, "✓ Claude Code", "last call", "✓ Git")
			c.finish()
		})
	}
}
