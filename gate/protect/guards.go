package protect

import (
	"path"
	"slices"
	"strings"
)

// guard is a file or folder that is protected wherever it lies, with all that it holds.
type guard struct {
	path string
	rule *Rule
	// seldom means that few of the folders that could hold it do, so a glob or
	// an operation on a folder above counts only if it is really there.
	seldom bool
}

var guards = []guard{
	{".git/gitvow", &state, true},

	{".gitvow/policy.json", &policy, false},
	{".gitvow/policy.yaml", &policy, false},
	{".gitvow/policy.yml", &policy, false},

	{".git/hooks", &gitHooks, false},
	{".git/config", &gitHooks, false},
	{".git/config.worktree", &gitHooks, true},
	{".gitconfig", &gitHooks, true},
	{".config/git/config", &gitHooks, true},
	{".config/git/hooks", &gitHooks, true},
	{".config/husky", &gitHooks, true},
	{".githooks", &gitHooks, true},
	{".husky", &gitHooks, true},
	{".lefthook", &gitHooks, true},
	{".lefthook-local", &gitHooks, true},
	{"lefthook.yml", &gitHooks, true},
	{"lefthook-local.yml", &gitHooks, true},
	{".pre-commit-config.yaml", &gitHooks, true},
	{".pre-commit-config.yml", &gitHooks, true},

	{".claude/settings.json", &clientHooks, false},
	{".claude/settings.local.json", &clientHooks, false},
	{".codex/hooks.json", &clientHooks, false},
	{".codex/config.toml", &clientHooks, false},
	{".gemini/settings.json", &clientHooks, false},
	{".copilot/hooks", &clientHooks, false},
	{".copilot/config.json", &clientHooks, false},
	{".copilot/settings.json", &clientHooks, false},
	{".github/hooks", &clientHooks, true},
	{".github/copilot/settings.json", &clientHooks, true},
	{".github/copilot/settings.local.json", &clientHooks, true},
}

// machineGuards are the settings that apply to every user.
var machineGuards = []guard{
	{path: "/etc/gitvow", rule: &policy},
	{path: "/etc/gitconfig", rule: &gitHooks},
	{path: "/etc/claude-code", rule: &clientHooks},
	{path: "/etc/codex", rule: &clientHooks},
	{path: "/etc/gemini-cli", rule: &clientHooks},
	{path: "/Library/Application Support/ClaudeCode", rule: &clientHooks},
	{path: "/Library/Application Support/GeminiCli", rule: &clientHooks},
}

// relation is how a path stands to a guarded one.
type relation int

const (
	apart   relation = iota
	holds            // it is a folder above
	matches          // it is a glob that can name it
	names            // it is the guarded path, or lies below it
)

// relate compares the parts of a path with a slash-separated guarded path, from their starts.
// Case is ignored, as it is by the usual file systems of macOS and Windows.
func relate(parts []string, guarded string, glob bool) relation {
	found := names
	for _, part := range parts {
		var name string
		name, guarded, _ = strings.Cut(guarded, "/")
		switch {
		case strings.EqualFold(part, name):
		case glob && globMatches(part, name):
			found = matches
		default:
			return apart
		}
		if guarded == "" {
			return found
		}
	}
	return holds
}

func globMatches(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name) // a malformed pattern matches nothing
	return matched
}

// partsOf splits a slash-separated path, spelling the git directory of a linked worktree or a submodule as ".git".
func partsOf(file string) []string {
	parts := strings.Split(file, "/")
	git := slices.Index(parts, ".git")
	if git < 0 || git+2 >= len(parts) || parts[git+1] != "worktrees" && parts[git+1] != "modules" {
		return parts
	}
	inner := slices.IndexFunc(parts[git+3:], func(part string) bool {
		return part == "gitvow" || part == "hooks" || part == "config" || part == "config.worktree"
	})
	return slices.Delete(parts, git+1, git+3+max(inner, 0))
}

// isHookFile reports whether a path is a hook in a folder that core.hooksPath may name, or one more spelling of lefthook's settings.
func isHookFile(file string) bool {
	dir, name := path.Split(file)
	switch strings.TrimPrefix(strings.TrimSuffix(name, path.Ext(name)), ".") {
	case "lefthook", "lefthook-local":
		return slices.Contains([]string{".yml", ".yaml", ".toml", ".json", ".jsonc"}, path.Ext(name))
	case "pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite", "pre-push":
		return path.Ext(name) == "" && strings.HasSuffix(dir, "hooks/")
	}
	return false
}
