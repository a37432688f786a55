//go:build real && unix

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
)

// firstRelease is the commit of the release whose homes and repositories must keep working.
const firstRelease = "f6d8e73f838501577c9b4a5147336aeb01f144e6"

// TestUpgrade runs scripts in which "executables release" and "executables current" fill $WORK/bin.
func TestUpgrade(t *testing.T) {
	folders := map[string]string{"release": buildRelease(t), "current": filepath.Dir(testenv.Bin("gitvow"))}
	testenv.Scripts(t, filepath.Join("..", "..", "testdata", "real", "upgrade"), map[string]testenv.Command{
		"client": scriptClient, "installed": scriptInstalled, "rewritten": scriptCommands["rewritten"],
		"executables": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(ts.Exec("sh", "-ec", `rm -rf "$WORK/bin"; cp -R "$0" "$WORK/bin"`, folders[args[0]]))
		},
	})
}

// buildRelease builds the release's executables from this repository's history, and returns their folder.
func buildRelease(t *testing.T) string {
	if err := exec.Command("git", "cat-file", "-e", firstRelease+"^{commit}").Run(); err != nil {
		t.Skipf("this checkout lacks the release's commit %.7s, which 'git fetch --unshallow' brings. "+
			"The tests of testdata/formats still open what it stored", firstRelease)
	}
	source, bin := t.TempDir(), t.TempDir()
	const script = `git archive "$0" | tar -x -C "$1" && go build -C "$1" -buildvcs=false -o "$2" ./cmd/gitvow ./cmd/gitvow-hook`
	build := exec.Command("sh", "-c", script, firstRelease, source, bin)
	build.Dir = filepath.Join("..", "..")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the release: %v\n%s", err, out)
	}
	return bin
}

// scriptInstalled is "installed FILE EVENT". It gives the last payload to the handler in a settings file, as a client does.
func scriptInstalled(ts *testscript.TestScript, neg bool, args []string) {
	group := gjson.Get(ts.ReadFile(args[0]), "hooks."+args[1]+".0")
	handler := group.Get("[hooks.0,@this].0")
	argv := []string{"sh", "-c", handler.Get("[command,bash].0").Str}
	if words := handler.Get("args"); words.Exists() {
		argv = []string{handler.Get("command").Str}
		for _, word := range words.Array() {
			argv = append(argv, word.Str)
		}
	}
	testenv.Expect(ts, neg, ts.Exec("sh", append([]string{"-c", `exec "$@" <"$WORK/.payload"`, "sh"}, argv...)...))
}
