package testenv

import (
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"strings"
)

// condition gives scripts [git:2.45], which holds if the git on PATH is at least that version, and [root].
func condition(name string) (bool, error) {
	if name == "root" {
		return os.Geteuid() == 0, nil
	}
	wanted, known := strings.CutPrefix(name, "git:")
	if !known {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	out, err := exec.Command("git", "version").Output()
	if err != nil {
		return false, err
	}
	var major, minor int
	_, err = fmt.Sscanf(string(out), "git version %d.%d", &major, &minor)
	return version.Compare(fmt.Sprintf("go%d.%d", major, minor), "go"+wanted) >= 0, err
}
