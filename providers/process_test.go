//go:build unix

package providers

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFailuresNameTheProviderAndKillItsGroup(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3xY9", 6)
	for name, c := range map[string]struct{ script, want string }{
		"crash":        {"exit 3", "failed (exit status 3)"},
		"signal":       {"kill -9 $$", "failed (signal: killed)"},
		"hang":         {"sleep 60", "timed out after 2s"},
		"flood":        {"yes", "printed more than 4 MiB on stdout"},
		"bad JSON":     {`printf '{"evidence":"a\nb"}'`, `printed something other than one JSON object (invalid character '\n' in string literal)`},
		"nonsense":     {`printf 'sure\033[2J'`, `printed something other than one JSON object: sure\x1b[2J`},
		"silence":      {"true", "printed nothing"},
		"child's pipe": {`sleep 60 & echo '{"answer":"no"}'`, "left a child process that kept its output open"},
	} {
		t.Run(name, func(t *testing.T) {
			// The pipe ends only when the provider and every child of it are dead.
			b := newBench(t, `exec 3>"$HOME/alive"; sleep 600 >/dev/null 2>&1 &
printf 'no access with `+token+`\033[0m\n' >&2; `+c.script)
			b.Providers[0].Timeout = 2 * time.Second
			alive := openPipe(t, filepath.Join(b.Home, "alive"))

			_, failed := b.AskEdit(t.Context(), "Write", "a.go", "", "x")
			if len(failed) != 1 {
				t.Fatalf("failures: %v", failed)
			}
			said := failed[0].Error()
			for _, want := range []string{"provider probe", c.want, "no access with"} {
				if !strings.Contains(said, want) {
					t.Errorf("%q lacks %q", said, want)
				}
			}
			if strings.Contains(said, token) || strings.Contains(said, "\x1b") {
				t.Errorf("%q holds the secret or an escape", said)
			}
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("a child survives: %v", err)
			}
		})
	}
}

func openPipe(t *testing.T, path string) *os.File {
	t.Helper()
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pipe.Close() })
	_ = pipe.SetReadDeadline(time.Now().Add(30 * time.Second)) // not every system has them for pipes
	return pipe
}

func TestCannotStartGivesTheCause(t *testing.T) {
	b := newBench(t, "")
	for name, content := range map[string]string{"crlf": "#!/bin/sh\r\n", "bare": "echo {}\n"} {
		if err := os.WriteFile(b.Abs(name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	b.Write("plain", "#!/bin/sh\n")
	for program, want := range map[string]string{
		"no-such-provider": "no-such-provider is not on PATH",
		"./absent":         "./absent does not exist",
		"./.git":           "is a folder",
		"./plain":          "chmod +x",
		"./crlf":           "ends in CRLF",
		"./bare":           "does not begin with a #! line",
	} {
		b.Providers[0].Command = []string{program}
		if _, failed := b.AskEdit(t.Context(), "Write", "a.go", "", "x"); len(failed) != 1 || !strings.Contains(failed[0].Reason, want) {
			t.Errorf("%s: got %v; want %q", program, failed, want)
		}
	}
}

func TestLongStderrKeepsItsEnd(t *testing.T) {
	b := newBench(t, `yes noise | head -n 50000 >&2; echo 'KeyError: subject' >&2; exit 1`)
	_, failed := b.AskEdit(t.Context(), "Write", "a.go", "", "x")
	if lines := failed[0].Stderr; len(lines) != maxStderrLines || lines[len(lines)-1] != "KeyError: subject" {
		t.Errorf("stderr: %q", lines)
	}
}

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		script string
		want   Classification
		fails  bool
	}{
		{"echo allow", Classification{Allow, "classifier: no reason given"}, false},
		{`printf '\357\273\277Confirm: touches billing\r\n'`, Classification{Confirm, "classifier: touches billing"}, false},
		{"echo DENY; cat", Classification{Deny, `classifier: {"tool_name":"Bash","tool_input":{"command":"a && b"}}`}, false},
		{"echo DENY too risky; exit 1", Classification{Deny, "classifier: too risky"}, false},
		{"echo ALLOW; echo oops >&2; exit 1", Classification{Confirm, "classifier failed (exit status 1); its stderr: oops"}, true},
		{"echo probably fine", Classification{Confirm, "classifier printed something other than ALLOW, CONFIRM or DENY: probably fine"}, true},
		{"true", Classification{Confirm, "classifier printed nothing instead of ALLOW, CONFIRM or DENY"}, true},
	} {
		got, err := Classify(t.Context(), []string{"sh", "-c", c.script}, t.TempDir(), "Bash", `{"command": "a && b"}`)
		if got != c.want || (err != nil) != c.fails {
			t.Errorf("%s: got %+v, %v; want %+v", c.script, got, err, c.want)
		}
	}
}
