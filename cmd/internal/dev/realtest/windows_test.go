//go:build real

package realtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

// windows is a scratch wine prefix with gitvow's Windows build in C:\gitvow. It has no git.
type windows struct {
	t     *testing.T
	env   []string
	drive string // where C: lies
}

func newWindows(t *testing.T) *windows {
	home := t.TempDir()
	w := &windows{t: t, drive: filepath.Join(home, "wine", "drive_c")}
	w.env = append(testenv.Env(home),
		"WINEPREFIX="+filepath.Dir(w.drive), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=")
	t.Cleanup(func() { w.run("", "wineserver", "--wait") })
	w.run("", "wine", "wineboot", "--init")

	// Go takes random numbers from a library that wine 8 lacks.
	exports, empty := filepath.Join(home, "exports.def"), filepath.Join(home, "empty.o")
	gittest.WriteFile(t, exports, "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	w.run("", "x86_64-w64-mingw32-as", "-o", empty)
	library := filepath.Join(w.drive, "windows", "system32", "bcryptprimitives.dll")
	w.run("", "x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, empty, exports)

	w.compile("build", "-o", w.drive+"/gitvow/", "gitvow/cmd/gitvow", "gitvow/cmd/gitvow-hook")
	return w
}

// compile runs the go command for Windows.
func (w *windows) compile(args ...string) {
	w.t.Helper()
	build := exec.Command("go", args...)
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	if out, err := build.CombinedOutput(); err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
}

// run returns what a program prints. That goes to a file, since wine's services would hold a pipe open.
func (w *windows) run(input, name string, args ...string) string {
	w.t.Helper()
	out, err := os.CreateTemp(filepath.Dir(filepath.Dir(w.drive)), "out")
	if err != nil {
		w.t.Fatal(err)
	}
	defer out.Close()
	cmd := exec.Command(program(w.t, name), args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = w.env, strings.NewReader(input), out, out
	failure := cmd.Run()
	printed, err := os.ReadFile(out.Name())
	if err = cmp.Or(failure, err); err != nil {
		w.t.Fatalf("%s %q: %v\n%s", name, args, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// The lines are given to the hook as text, and never run.
func TestWindowsHook(t *testing.T) {
	w := newWindows(t)
	home := w.run("", "wine", "cmd", "/c", "echo %USERPROFILE%")
	inGitBash := "/c" + strings.ReplaceAll(home[len("C:"):], `\`, "/")
	for file := range strings.FieldsSeq(".git/HEAD .git/objects/x .git/refs/x .git/gitvow/x build/x ../notes/a.txt") {
		gittest.WriteFile(t, filepath.Join(w.drive, inGitBash[len("/c"):], "shop", file), "ref: refs/heads/main\n")
	}
	const envelope = `{"session_id":"s","cwd":%q,"permission_mode":"default",` +
		`"tool_use_id":"1","tool_input":{"command":%q},`
	clients := map[string][2]string{
		"PowerShell": {"claude", envelope + `"hook_event_name":"PreToolUse","tool_name":"PowerShell"}`},
		"Git Bash":   {"claude", envelope + `"hook_event_name":"PreToolUse","tool_name":"Bash"}`},
		"Codex":      {"codex", envelope + `"hook_event_name":"PreToolUse","tool_name":"Bash"}`},
		"Gemini":     {"gemini", envelope + `"hook_event_name":"BeforeTool","tool_name":"run_shell_command"}`},
		"Copilot":    {"copilot", `{"sessionId":"s","cwd":%q,"toolName":"powershell","toolArgs":{"command":%q}}`},
	}
	for _, c := range []struct{ client, line, want, reason string }{
		{"PowerShell", `Remove-Item -Recurse -Force ~`, "deny", "a whole home folder"},
		{"PowerShell", `cmd /c rd /s /q D:\x`, "ask", "deletes D:/x, which is outside"},
		{"PowerShell", `& "C:\Program Files\Git\cmd\git.exe" push --force`, "deny", "force-push"},
		{"PowerShell", `rm -r .git\gitvow`, "deny", "gitvow-state"},
		{"PowerShell", `ri ..\SHOP -r`, "ask", "the whole project"},
		{"PowerShell", `sc ~\.claude\settings.json '{}'`, "ask", "gitvow-client-hooks"},
		{"PowerShell", `psql -c 'DROP TABLE users'`, "deny", "users"},
		{"PowerShell", "Write-Host @'\ngit push --force\n'@", "", ""},
		{"PowerShell", `ri build, $env:TEMP\run-1 -r -fo`, "", ""},
		{"PowerShell", `del ..\notes\a.txt`, "", ""},
		{"Git Bash", `cd ` + inGitBash + `/shop && rm -rf build /tmp/run-1`, "", ""},
		{"Git Bash", `rm -rf D:/tmp/photos`, "ask", "deletes D:/tmp/photos, which is outside"},
		{"Git Bash", `cat ` + inGitBash + `/.ssh/id_ed25519`, "ask", "read-credentials"},
		{"Codex", `ri ~ -r`, "deny", "a whole home folder"},
		{"Codex", "@'\n*** Begin Patch\n*** Delete File: .git\\gitvow\\x\n*** End Patch\n'@ | apply_patch", "deny",
			"gitvow-state"},
		{"Gemini", `ri ~ -r`, "deny", "a whole home folder"},
		{"Copilot", `ri ~ -r`, "deny", "a whole home folder"},
	} {
		agent, payload := clients[c.client][0], fmt.Sprintf(clients[c.client][1], home+`\shop`, c.line)
		reply := w.run(payload, "wine", `C:\gitvow\gitvow-hook.exe`, "--agent", agent)
		decision := gjson.Get(reply, "[hookSpecificOutput.permissionDecision,permissionDecision,decision].0").Str
		if decision != c.want || !strings.Contains(reply, c.reason) {
			t.Errorf("%s: %s\n got %s\nwant %s for %q", c.client, c.line, reply, c.want, c.reason)
		}
	}
	wantText(t, w.run("", "wine", "cmd", "/c", `cd /d `+home+`\shop && C:\gitvow\gitvow.exe undo --list`), "a.txt")
}

func TestWindowsProcesses(t *testing.T) {
	w := newWindows(t)
	w.compile("test", "-c", "-o", w.drive+"/process.exe", "gitvow/cmd/internal/process")
	wantText(t, w.run("", "wine", `C:\process.exe`, "-test.v"), "PASS: TestAncestors")
}
