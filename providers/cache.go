package providers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

// cacheOf holds the responses given since the last commit. A failure is never
// kept, and a record that cannot be read or written only costs a question.
func cacheOf(repo *gitx.Repo) disk.Table[Response] {
	return disk.Table[Response]{Dir: filepath.Join(findings.StoreOf(repo).Dir, "provider-cache")}
}

// ClearCache forgets every response, as is due once a commit has landed.
func ClearCache(repo *gitx.Repo) error { return os.RemoveAll(cacheOf(repo).Dir) }

// version changes when a provider's command, or a file that it names, does.
func (p Provider) version(root string) string {
	var version strings.Builder
	for i, word := range p.Command {
		file := word
		if i == 0 {
			file = locate(word, root)
		} else if !filepath.IsAbs(word) {
			file = filepath.Join(root, word)
		}
		fmt.Fprintf(&version, "%q %s\n", word, disk.TargetFingerprint(file))
	}
	return version.String()
}
