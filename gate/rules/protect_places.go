package rules

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// guard is a file or folder that is protected wherever it lies, with all that it holds.
type guard struct {
	path string
	rule *Rule
	// seldom means that few of the folders that could hold it do, so a glob or
	// an operation on a folder above counts only if it is really there.
	seldom bool
}

var ownGuards = []guard{
	{".git/gitvow", &changeState, true},

	{".gitvow/policy.json", &changePolicy, false},
	{".gitvow/policy.yaml", &changePolicy, false},
	{".gitvow/policy.yml", &changePolicy, false},

	{".git/hooks", &changeGitHooks, false},
	{".git/config", &changeGitHooks, false},
	{".git/config.worktree", &changeGitHooks, true},
	{".gitconfig", &changeGitHooks, true},
	{".config/git/config", &changeGitHooks, true},
	{".config/git/hooks", &changeGitHooks, true},
	{".config/husky", &changeGitHooks, true},
	{".githooks", &changeGitHooks, true},
	{".husky", &changeGitHooks, true},
	{".lefthook", &changeGitHooks, true},
	{".lefthook-local", &changeGitHooks, true},
	{"lefthook.yml", &changeGitHooks, true},
	{"lefthook-local.yml", &changeGitHooks, true},
	{".pre-commit-config.yaml", &changeGitHooks, true},
	{".pre-commit-config.yml", &changeGitHooks, true},
}

// guards returns gitvow's own guards and the clients'.
func (p *protector) guards() []guard {
	if p.guarded == nil {
		p.guarded = slices.Clone(ownGuards)
		for _, setting := range p.clients().Settings {
			p.guarded = append(p.guarded, guard{setting.Path, &changeClientHooks, setting.Seldom})
		}
	}
	return p.guarded
}

// fixedGuards returns the settings that lie at one absolute path.
func (p *protector) fixedGuards() []guard {
	fixed := []guard{{path: "/etc/gitvow", rule: &changePolicy}, {path: "/etc/gitconfig", rule: &changeGitHooks}}
	for _, setting := range p.clients().MachineSettings {
		fixed = append(fixed, guard{path: setting, rule: &changeClientHooks})
	}
	return fixed
}

// relation is how a path stands to a guarded one.
type relation int

const (
	apart   relation = iota
	holds            // it is a folder above
	mayName          // it is a glob that can name it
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
		case strings.Contains(name, "*") && argv.Names(strings.ToLower(name)).Has(strings.ToLower(part)):
		case glob && globMatches(part, name):
			found = mayName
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
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
	matchedInLowerCase, _ := path.Match(strings.ToLower(pattern), name)
	return matched || matchedInLowerCase
}

// partsOf splits a slash-separated path. It spells the git directory of a linked worktree or a submodule ".git".
func partsOf(file string) []string {
	parts := strings.Split(file, "/")
	git := slices.Index(parts, ".git")
	if git < 0 || git+2 >= len(parts) || !argv.Names("worktrees modules").Has(parts[git+1]) {
		return parts
	}
	inner := slices.IndexFunc(parts[git+3:], argv.Names("gitvow hooks config config.worktree").Has)
	return slices.Delete(parts, git+1, git+3+max(inner, 0))
}

// isHookFile reports whether a path is a hook in a folder that core.hooksPath may name,
// or one more spelling of lefthook's settings.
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
