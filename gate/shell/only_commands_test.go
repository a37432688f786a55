package shell

import (
	"testing"

	"gitvow/gate/call"
)

func TestZshQualifiersAreMoreThanCommands(t *testing.T) {
	for line, want := range map[string]bool{"ls *.go": true, "ls *(e:'some-tool':)": false, "ls ?(+tool)": false} {
		if got := Parse(line, Env{Dir: "/work", Dialect: call.Zsh}).OnlyCommands(); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
