//go:build real

package realtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// screen is a program in a terminal of its own.
type screen struct {
	t      testing.TB
	socket string
}

// openScreen runs argv in dir with nothing but env for an environment.
func openScreen(t testing.TB, dir string, env []string, argv ...string) *screen {
	t.Helper()
	folder, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	s := &screen{t, filepath.Join(folder, "s")}
	command := append(append([]string{"env", "-i", "TERM=xterm-256color"}, env...), argv...)
	pid, err := strconv.Atoi(s.tmux(append([]string{"new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "110", "-y", "50", "-c", dir}, command...)...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-pid, syscall.SIGKILL) // the pane's process group; it may have ended already
		_ = exec.Command("tmux", "-S", s.socket, "kill-server").Run()
		_ = os.RemoveAll(folder)
		awaitHooks(dir)
	})
	return s
}

// awaitHooks gives the hooks that run in dir a moment to end. A client starts them in process
// groups of their own, so they outlive it, and would write into a folder that is being deleted.
func awaitHooks(dir string) {
	isHook := func(process string) bool {
		program, _ := os.Readlink(filepath.Join(process, "exe"))
		cwd, _ := os.Readlink(filepath.Join(process, "cwd"))
		return strings.HasPrefix(filepath.Base(program), "gitvow") && strings.HasPrefix(cwd, dir)
	}
	for range 30 {
		time.Sleep(100 * time.Millisecond)
		if processes, _ := filepath.Glob("/proc/[0-9]*"); !slices.ContainsFunc(processes, isHook) {
			return
		}
	}
}

func (s *screen) tmux(args ...string) string {
	s.t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-S", s.socket, "-f", os.DevNull}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("tmux %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *screen) text() string { return s.tmux("capture-pane", "-p") }

// await waits until the screen shows all the texts.
func (s *screen) await(texts ...string) {
	s.t.Helper()
	eventually(s.t, func() bool { return containsAll(s.text(), texts...) }, func() string {
		return "the screen never showed " + strings.Join(texts, " and ") + ":\n" + s.text()
	})
	s.t.Log("\n" + s.text())
}

// press sends keys by tmux's names for them. Clients drop keys that arrive
// just as a dialog opens, and take keys that arrive together for a paste.
func (s *screen) press(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		time.Sleep(700 * time.Millisecond)
		s.tmux("send-keys", key)
	}
}

// submit types a line and presses Enter.
func (s *screen) submit(line string) {
	s.t.Helper()
	s.press("End")
	s.tmux("send-keys", "-l", line)
	s.await(line)
	s.press("Enter")
}

func eventually(t testing.TB, holds func() bool, failure func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(failure())
		}
	}
}

func containsAll(text string, parts ...string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}
