package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitvow/cmd/internal/agents"
	"gitvow/gitx/gittest"
)

var settingsAsSaved = []string{
	"", "{}", "{ }\n", "\n", `{"a":1}`, `{"hooks":{}}`, `{"hooks":{"Stop":[]}}`, `{"version":1}`,
	"\xef\xbb\xbf{\r\n    \"a\": \"\\u00e9\"\r\n}\r\n",
	"{\n\t\"z\": 1.50,\n\t\"a\": [ ]\n}",
	`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"mine"}]}] , "X":3} , "hooks":{"Y":[]}}`,
}

// FuzzSettings wants any settings either refused and untouched, or installed once and restored exactly.
func FuzzSettings(f *testing.F) {
	for _, content := range append(settingsAsSaved, `[]`, `{"hooks":null}`, `{"hooks":{"Stop":{}}}`, "{/* c */\"a\":1,}", "{\"a\":1 // c\n}") {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, fullName) {
			return
		}
		r := &run{Options: Options{Home: t.TempDir()}}
		for _, c := range allClients() {
			e := c.settingsEdit(c.userPath(r.Home), "/bin/gitvow")
			gittest.WriteFile(t, e.path, content)
			if _, err := r.apply(e); err == nil {
				if found, _ := c.registeredIn(e.path, handler.ours); len(found) != len(c.Events) {
					t.Errorf("%s has %d hooks, want %d", c.Title, len(found), len(c.Events))
				}
				if changed, err := r.apply(e); changed || err != nil {
					t.Errorf("%s, second install: changed %v, error %v", c.Title, changed, err)
				}
				if _, err := r.undo(e); err != nil {
					t.Error(err)
				}
			}
			if got, err := os.ReadFile(e.path); err != nil || string(got) != content {
				t.Errorf("%s left %q (%v), want %q", c.Title, got, err, content)
			}
		}
	})
}

func TestSettingsAsPeopleSaveThemAreAccepted(t *testing.T) {
	for _, content := range settingsAsSaved {
		got, err := clientOf(agents.Default).settingsEdit("settings.json", "/bin/gitvow").add([]byte(content))
		if err != nil {
			t.Errorf("%q: %v", content, err)
		}
		text := string(got)
		restyled := strings.Count(text, "\n") != strings.Count(text, "\r\n") ||
			!strings.HasPrefix(text, "\xef\xbb\xbf{\r\n    \"a\": \"\\u00e9\",\r\n    \"hooks\"")
		if strings.Contains(content, "\r\n") && restyled {
			t.Errorf("the file's style was lost: %q", text)
		}
	}
}

func TestWhoseHandler(t *testing.T) {
	for _, test := range []struct {
		handler      handler
		ours, python bool
	}{
		{handler{Command: "/bin/gitvow", Args: []string{"hook", "Stop"}}, true, false},
		{handler{Command: "gitvow-hook"}, true, false},
		{handler{Command: "gitvow hook"}, true, false},
		{clientOf(agents.Of("codex")).handler("/a b/renamed", agents.Of("codex").Events[0]), true, false},
		{handler{Command: "gitvow hook Stop"}, false, true},
		{handler{Command: "'/a b/gitvow' hook --agent codex PreToolUse"}, false, true},
		{handler{Command: "python3 -m gitvow hook Stop"}, false, true},
		{handler{Command: "gitvow decisions"}, false, false},
		{handler{Command: "~/gitvow-notify.sh"}, false, false},
		{handler{Command: "gitvow hook Stop && notify"}, false, false},
		{handler{}, false, false},
	} {
		if ours, python := test.handler.ours(), test.handler.python(); ours != test.ours || python != test.python {
			t.Errorf("%+v: ours %v, Python's %v", test.handler, ours, python)
		}
	}
}

// withCommands returns the clients whose hooks are commands.
func withCommands() []*client {
	return slices.DeleteFunc(allClients(), func(c *client) bool { return c.Script != nil })
}

// An older Claude Code, like the other clients, gives the command to a shell and ignores args.
func TestCommandsRunThroughAShell(t *testing.T) {
	for _, folder := range []string{"plain", "it's $a (folder)"} {
		p := Program(filepath.Join(t.TempDir(), folder, smallName))
		if err := write(string(p), []byte("#!/bin/sh\necho ran\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		for _, c := range withCommands() {
			for _, e := range c.Events {
				h := c.handler(p, e)
				if out, err := exec.Command("sh", "-c", h.line()).Output(); err != nil || string(out) != "ran\n" || h.program() != p {
					t.Errorf("%s: printed %q, error %v, program %q", h.line(), out, err, h.program())
				}
			}
		}
	}
}

func TestAMissingProgramBlocksOnlyToolCalls(t *testing.T) {
	for _, c := range withCommands() {
		for _, e := range c.Events {
			h := c.handler("/no such/gitvow", e)
			if h.FailClosed && e.Moment == agents.BeforeTool {
				continue // the client itself refuses the call
			}
			cmd := exec.Command("sh", "-c", h.line())
			out, _ := cmd.CombinedOutput()
			blocked := cmd.ProcessState.ExitCode() == 2
			unexplained := blocked && !strings.Contains(string(out), agents.NotRun)
			if blocked != (e.Moment == agents.BeforeTool) || unexplained {
				t.Errorf("%s %s: %v, %q", c.Title, e.Name, cmd.ProcessState, out)
			}
			if failsClosed := h.OnFailure != "" || h.FailClosed; failsClosed && e.Moment != agents.BeforeTool {
				t.Errorf("%s %s would trap the person", c.Title, e.Name)
			}
		}
	}
}

func TestProbeWantsARefusal(t *testing.T) {
	for command, want := range map[string]string{
		`echo '{"decision":"deny"}'`:          "",
		`true`:                                "did not block",
		`echo hi; echo '{"decision":"deny"}'`: `prints "hi"`,
		`echo broken >&2; exit 2`:             "the hook fails: broken",
	} {
		_, err := clientOf(agents.Of("gemini")).probeHook(handler{Command: command}, t.TempDir())
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %q", command, err, want)
		}
	}
}

func TestThePluginHasTheHooksThatInstallWrites(t *testing.T) {
	path := filepath.Join("..", "..", "claude-plugin", "hooks", "hooks.json")
	want, err := clientOf(agents.Default).settingsEdit(path, fullName).add(nil)
	if got, _ := os.ReadFile(path); err != nil || string(got) != string(want) {
		t.Errorf("%s should be (error %v):\n%s", path, err, want)
	}
}

// Codex stops running a hook whose command has changed by one character.
func TestCodexCommandIsStable(t *testing.T) {
	c := clientOf(agents.Of("codex"))
	const want = `'/home/josé/it'\''s/gitvow-hook' --agent codex PreToolUse --by-status || ` +
		`sh -c 'command -v "$0" >/dev/null || echo gitvow could not run. ` +
		`If it was moved or removed, a person must run gitvow install again. >&2; ` +
		`echo The call did not run. >&2; exit 2' '/home/josé/it'\''s/gitvow-hook' # gitvow`
	if got := c.handler("/home/josé/it's/gitvow-hook", c.Events[0]); got.Command != want || got.Timeout != 60 {
		t.Errorf("got %+v", got)
	}
}
