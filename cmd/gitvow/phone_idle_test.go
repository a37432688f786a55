//go:build linux || darwin

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
)

// An idle terminal sends a prompt to the phone, and input on it takes the prompt back.
func TestIdleTerminal(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, server := t.TempDir(), phonetest.New()
	defer server.Stop()
	p, err := phone.New(server.URL, "")
	check(err)
	check(phone.File(home).Save(p))

	for _, idle := range []time.Duration{time.Minute, time.Hour} {
		keyboard, tty, err := pty.Open()
		check(err)
		defer keyboard.Close()
		defer tty.Close()
		check(os.Chtimes(tty.Name(), time.Now().Add(-idle), time.Now()))
		var out strings.Builder
		hook := exec.Command(testenv.Bin("gitvow-hook"))
		hook.Stdin = strings.NewReader(agents.Pretend{Session: "s", Dir: home}.Payload("PermissionRequest", "Bash", map[string]string{"command": "ls"}))
		hook.Env, hook.Stdout, hook.ExtraFiles = testenv.Env(home), &out, []*os.File{tty}
		hook.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3}
		check(hook.Start())
		if idle == time.Hour {
			_, err = server.Await(1)
			check(err)
			_, err = io.WriteString(keyboard, "y\n")
			check(err)
			_, err = tty.Read(make([]byte, 8)) // as the client would
			check(err)
		}
		check(hook.Wait())
		events := server.Events()
		sentToDesk := idle == time.Minute && len(events) > 0
		if out.Len() > 0 || len(phonetest.Showing(events)) > 0 || sentToDesk {
			t.Errorf("idle for %v: printed %q, and sent %v", idle, out.String(), events)
		}
	}
}
