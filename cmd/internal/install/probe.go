package install

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/plain"
)

const (
	// forbidden is refused under every policy. It is only ever judged.
	forbidden    = "gitvow decide all accept"
	probeTimeout = 15 * time.Second
)

// probeHook runs a registered handler as its client would, and wants a refusal that the client would obey.
// It returns the first line that the shell printed by itself, if there is one.
func (c *client) probeHook(h handler, dir string) (stray string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	argv := c.argv(h)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env = dir, append(os.Environ(), agents.ProbeVariable+"=1")
	for name, value := range h.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Stdin, cmd.Stderr = strings.NewReader(fmt.Sprintf(c.Probe, encode(dir), encode(forbidden))), &stderr
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()

	if !gjson.ValidBytes(out) {
		stray = firstLine(string(out))
	}
	deniesInJSON := gjson.ValidBytes(out) && gjson.GetBytes(out, c.ProbeDecision).Str == "deny" &&
		!bytes.Contains(out, []byte(agents.NotRun))
	deniesByStatus := strings.Contains(h.line(), agents.ByStatusFlag) && cmd.ProcessState.ExitCode() == 2 &&
		strings.Contains(stderr.String(), forbidden)
	const fix = "Reinstall gitvow, then run 'gitvow install'."
	switch {
	case deniesInJSON || deniesByStatus:
		return stray, nil
	case err != nil:
		return "", problem{"the hook fails: " + cmp.Or(firstLine(stderr.String()), err.Error()), fix}
	case stray != "":
		return "", problem{
			fmt.Sprintf("%s prints %q before the hook's answer, so a forbidden call would run", argv[0], stray),
			"Run 'gitvow install' again, with --user if you used it before.",
		}
	}
	return "", problem{"the hook ran, and did not block a forbidden call", fix}
}

// argv returns the process that the client starts for a handler.
func (c *client) argv(h handler) []string {
	if h.Args != nil {
		return h.words()
	}
	if line := cmp.Or(h.PowerShell, h.line()); c.windows && powerShellWords(line) != nil {
		return []string{"powershell", "-NoProfile", "-Command", line}
	}
	shell := cmp.Or(c.Shell, "sh")
	if shell == agents.LoginShell {
		shell = accountShell()
		if name := filepath.Base(shell); name != "zsh" && name != "bash" {
			shell = "sh"
		}
	}
	return []string{shell, "-c", h.line()}
}

// accountShell returns the shell in the user's account, which SHELL need not name. The account may be in a directory
// service, so the system is asked.
func accountShell() string {
	argv := []string{"getent", "passwd", strconv.Itoa(os.Getuid())}
	if runtime.GOOS == "darwin" {
		argv = []string{"id", "-P"}
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	entry, err := exec.CommandContext(ctx, argv[0], argv[1:]...).Output()
	if err != nil {
		return os.Getenv("SHELL")
	}
	return strings.TrimSpace(string(entry[bytes.LastIndexByte(entry, ':')+1:]))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return plain.Clip(line, 300)
}
