package presence

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// output returns what a program prints, or "" if it is missing, fails or hangs.
func output(ctx context.Context, program string, args ...string) string {
	const patience = time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = patience
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// tmuxClients sees input in the other windows of the tmux in which the agent runs.
func tmuxClients(ctx context.Context) (last time.Time) {
	if os.Getenv("TMUX") == "" {
		return last
	}
	for field := range strings.FieldsSeq(output(ctx, "tmux", "list-clients", "-F", "#{client_activity}")) {
		if seconds, err := strconv.ParseInt(field, 10, 64); err == nil && seconds > last.Unix() {
			last = time.Unix(seconds, 0)
		}
	}
	return last
}

// desktop sees the keyboard and mouse in any application.
func desktop(ctx context.Context) time.Time {
	if runtime.GOOS == "darwin" {
		return idleSince(output(ctx, "/usr/sbin/ioreg", "-r", "-c", "IOHIDSystem", "-d", "1"),
			`"HIDIdleTime" =`, time.Nanosecond)
	}
	if strings.Contains(os.Getenv("XDG_CURRENT_DESKTOP"), "GNOME") {
		const monitor = "org.gnome.Mutter.IdleMonitor"
		said := output(ctx, "gdbus", "call", "--session", "--dest", monitor,
			"--object-path", "/org/gnome/Mutter/IdleMonitor/Core", "--method", monitor+".GetIdletime")
		if last := idleSince(said, "uint64", time.Millisecond); !last.IsZero() {
			return last
		}
	}
	if os.Getenv("DISPLAY") == "" || os.Getenv("WAYLAND_DISPLAY") != "" { // Xwayland sees only its own windows
		return time.Time{}
	}
	return idleSince(output(ctx, "xprintidle"), "", time.Millisecond)
}

// idleSince reads the idle time that follows a label.
func idleSince(text, label string, unit time.Duration) time.Time {
	_, rest, _ := strings.Cut(text, label)
	rest = strings.TrimSpace(rest)
	idle, err := strconv.ParseInt(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")), 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Now().Add(-time.Duration(idle) * unit)
}
