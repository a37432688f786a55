//go:build real

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

// TestInstallBesideRealManagers needs husky, commitlint, lefthook and pre-commit
// on PATH. Run it once with an older git first there, and once with 2.54 or later.
func TestInstallBesideRealManagers(t *testing.T) {
	testenv.Scripts(t, filepath.Join("..", "..", "testdata", "real", "install"), scriptCommands)
}

// Trust is computed without Codex, so this holds the result against Codex's own opinion.
func TestRealCodexTrustsTheInstalledHooks(t *testing.T) {
	repo := gittest.New(t)
	inRepo := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Env = repo.Root, testenv.Env(repo.Home)
		return cmd
	}
	gittest.WriteFile(t, filepath.Join(repo.Home, ".codex", "config.toml"), fmt.Sprintf(
		"check_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n"+
			"[projects.%q]\ntrust_level = \"trusted\"\n", repo.Root))
	for _, scope := range []string{".", "--user"} {
		if out, err := inRepo(testenv.Bin("gitvow"), "install", scope, "--agent", "codex", "--yes").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		hooks := codexHooks(t, inRepo("codex", "app-server"), repo.Root)
		if all, trusted := hooks.Get("#").Int(), len(hooks.Get(`#(trustStatus=="trusted")#`).Array()); all != 5 || trusted != 5 {
			t.Errorf("install %s: Codex has %d hooks and trusts %d, want 5 of each\n%s", scope, all, trusted, hooks)
		}
	}
}

func codexHooks(t *testing.T, server *exec.Cmd, dir string) gjson.Result {
	t.Helper()
	requests, _ := server.StdinPipe()
	replies, _ := server.StdoutPipe()
	server.Stderr = os.Stderr
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = requests.Close(), server.Wait() }()
	fmt.Fprintf(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%s]}}
`, testenv.Quote(dir))
	for lines := bufio.NewScanner(replies); lines.Scan(); {
		if reply := gjson.Parse(lines.Text()); reply.Get("id").Int() == 2 {
			return reply.Get("result.data.0.hooks")
		}
	}
	t.Fatal("Codex did not list its hooks")
	return gjson.Result{}
}
