package install

import (
	"os"
	"path/filepath"

	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
)

// OwnHooks returns a folder of git hooks that run gitvow, in whichever repository has it
// installed, and nothing else. It is for a client that keeps a repository's own hooks from running.
func OwnHooks(home string) (string, error) {
	dir := filepath.Join(disk.UserDir(home), "hooks")
	for _, event := range session.GitHooks {
		path, want := filepath.Join(dir, string(event)), shebang+fileLine(event)+"\n"
		if have, _ := os.ReadFile(path); string(have) == want { // one that cannot be read is written again
			continue
		}
		if err := disk.Replace(path, []byte(want), 0o700, disk.Durable); err != nil {
			return "", err
		}
	}
	return dir, nil
}
