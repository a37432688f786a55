package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gitx"
)

// Misnamed says, for each file that seems meant as a policy and is not read as one, what to call it.
// Such a file is no error, since that would refuse every call for the sake of a draft.
func (l Loader) Misnamed(repo *gitx.Repo) []*Error {
	var all []*Error
	for _, layer := range LayerNames {
		dir := l.Dir(layer, repo)
		entries, _ := os.ReadDir(dir) // one that cannot be read is reported when the policy is loaded
		for _, entry := range entries {
			if right := meantName(entry.Name()); right != "" && !entry.IsDir() {
				all = append(all, &Error{
					File: filepath.Join(dir, entry.Name()), Cause: "is ignored, because of its name", Fix: "rename it to " + right,
				})
			}
		}
	}
	return all
}

// meantName returns the name of a policy file that another name is a slip for, or "".
func meantName(name string) string {
	stem, extension, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "."), ".")
	if slices.Contains(Names, name) || !slices.Contains([]string{"policy", "policies", "gitvow"}, stem) {
		return ""
	}
	switch strings.TrimSuffix(extension, ".txt") {
	case "json", "json.json":
		return "policy.json"
	case "jsonc", "json5":
		return "policy.json, without its comments"
	case "yaml", "yml", "yaml.yaml", "yml.yml":
		return "policy.yaml"
	case "", "txt", "toml":
		return "policy.json or policy.yaml, in that format"
	}
	return ""
}
