package install

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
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
func (c *client) probeHook(h handler, dir string) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", h.line())
	if h.Args != nil {
		cmd = exec.CommandContext(ctx, h.Command, h.Args...)
	}
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env = dir, append(os.Environ(), probeVariable+"=1")
	cmd.Stdin, cmd.Stderr = strings.NewReader(fmt.Sprintf(c.Probe, encode(dir), encode(forbidden))), &stderr
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	const fix = "Reinstall gitvow, then run 'gitvow install'."
	switch {
	case gjson.ValidBytes(out) && gjson.GetBytes(out, c.ProbeDecision).Str == "deny" && !bytes.Contains(out, []byte(agents.NotRun)):
		return nil
	case err != nil:
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return problem{"the hook fails: " + plain.Clip(cmp.Or(said, err.Error()), 300), fix}
	}
	return problem{"the hook ran, and did not block a forbidden call", fix}
}
