//go:build real

package main

import (
	"os/exec"
	"testing"
)

// actionlint reads action.yml through the workflow that uses it.
func TestTheActionPassesActionlint(t *testing.T) {
	lint := exec.CommandContext(t.Context(), "actionlint", ".github/workflows/gitvow.yml")
	lint.Dir = "../.."
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
