package install

import (
	"slices"
	"strings"
	"testing"

	"gitvow/cmd/internal/agents"
)

func TestPowerShellLinesReadBack(t *testing.T) {
	args := []string{"--agent", "copilot", "preToolUse"}
	for _, p := range []Program{"C:/bin/gitvow.exe", "C:/O'Brien $x/gitvow.exe", "C:/Zoë’s ' /gitvow.exe"} {
		plainLine := p.powerShellCall() + " " + strings.Join(args, " ")
		for _, line := range []string{plainLine, guardedPowerShell(p, args, agents.BeforeTool)} {
			if got := powerShellWords(line); !slices.Equal(got, append([]string{string(p)}, args...)) {
				t.Errorf("%s: got %q", line, got)
			}
		}
	}
}
