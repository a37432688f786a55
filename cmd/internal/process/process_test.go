//go:build linux || darwin || windows

package process

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

// The test starts itself twice over, so that the innermost has a grandparent whose arguments are known.
func TestAncestors(t *testing.T) {
	const depthVariable = "PROCESS_TEST_DEPTH"
	args := []string{"-test.run=^TestAncestors$", "--", "two words", `a "quote"`, "süß"}
	depth := os.Getenv(depthVariable)
	if depth != "xx" {
		child := exec.Command(os.Args[0], args...)
		child.Env = append(os.Environ(), depthVariable+"="+depth+"x")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	all := slices.Collect(Ancestors)
	if len(all) < 2 {
		t.Fatalf("found %+v", all)
	}
	parent := all[0]
	if parent.ID != os.Getppid() || parent.Parent != all[1].ID || !slices.Equal(parent.Args[1:], args) {
		t.Errorf("the parent is %+v", parent)
	}
	if age := time.Since(parent.Started); age.Abs() > time.Hour {
		t.Errorf("the parent started %v ago", age)
	}
}
