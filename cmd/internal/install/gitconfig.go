package install

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gitx"
)

// A repository's git configuration holds the one copy of each hook's command,
// and the only mention of where gitvow is. Git 2.54 and later run it from there;
// for older ones, a line in the hook file does (see hookfile.go).

const (
	programKey = "gitvow.program"
	// probeAnswer is how the hooks show that they ran, while agents.ProbeVariable is set.
	probeAnswer = "gitvow-probe-reached"
)

func hookKey(event session.GitHook, key string) string { return "hook." + event.Name() + "." + key }

// gitCommand returns the shell command for an event, to which git appends the
// hook's arguments. Without the program, it stops an agent's commit and lets a person's through.
func gitCommand(p Program, event session.GitHook) string {
	run := fmt.Sprintf(`exec %s git-hook %s "$@"`, p.word(), event)
	if event != session.PrepareCommitMsg {
		return fmt.Sprintf(`f() { %stest ! -x %s || %s; }; f`, unlessIdle(event), p.word(), run)
	}
	missing := quote("gitvow: " + string(p) +
		" is missing, so this commit cannot be checked. A person must run gitvow install again.")
	return fmt.Sprintf(
		`f() { test -z "$%s" || { echo %s; exit 1; }; test ! -x %s || %s; echo %s >&2; test -z "$%s"; }; f`,
		agents.ProbeVariable, probeAnswer, p.word(), run, missing, strings.Join(agents.ShellVariables(), "$"))
}

// unlessIdle returns the start of a shell list that ends there if the hook has
// no work, which saves starting a process on a commit with no findings.
func unlessIdle(event session.GitHook) string {
	if !event.Skippable() {
		return ""
	}
	return `test -d "${GIT_DIR:-.git}" && test ! -e "${GIT_DIR:-.git}/` + session.DraftsDir + `" || `
}

// gitConfig is the part of a repository's configuration that concerns hooks.
type gitConfig map[string]gitx.Setting

func readGitConfig(repo *gitx.Repo) (gitConfig, error) { return repo.Settings(`^(hook|gitvow)\.`) }

func (g gitConfig) program() Program { return Program(g[programKey].Value) }

// stale returns the settings that have to change for git to run p, as keys and values.
func (g gitConfig) stale(p Program) [][2]string {
	wanted := [][2]string{{programKey, string(p)}}
	for _, event := range session.GitHooks {
		// The command comes first: git refuses every commit while an event has none.
		wanted = append(wanted,
			[2]string{hookKey(event, "command"), gitCommand(p, event)},
			[2]string{hookKey(event, "event"), string(event)})
	}
	return slices.DeleteFunc(wanted, func(pair [2]string) bool { return g[pair[0]].Value == pair[1] })
}

// working reports whether the configuration is whole and its program is there.
// A command's list of agents' markers may differ, so that learning of a new agent voids no install.
func (g gitConfig) working() bool {
	markers := regexp.MustCompile(`test -z "(\$\w+)+"; }; f$`)
	differs := func(pair [2]string) bool {
		return markers.ReplaceAllString(g[pair[0]].Value, "") != markers.ReplaceAllString(pair[1], "")
	}
	return g.program().exists() && !slices.ContainsFunc(g.stale(g.program()), differs)
}

// switchedOff returns the problem if someone has disabled one of the hooks.
func (g gitConfig) switchedOff() error {
	for _, event := range session.GitHooks {
		for _, key := range []string{hookKey(event, "enabled"), "hook." + string(event) + ".enabled"} {
			setting := g[key]
			if slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(setting.Value)) {
				return problem{
					fmt.Sprintf("Git does not run gitvow's %s hook, because %s is %s", event, key, setting.Value),
					fmt.Sprintf("Run 'git config --%s --unset %s'.", setting.Scope, key),
				}
			}
		}
	}
	return nil
}

func (g gitConfig) write(repo *gitx.Repo, p Program) error {
	for _, pair := range g.stale(p) {
		if err := repo.SetConfig(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (g gitConfig) remove(repo *gitx.Repo) (changed bool, err error) {
	// Backwards, an event goes before its command.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(g))) {
		isOurs := key == programKey || strings.HasPrefix(key, "hook.gitvow-")
		if g[key].Scope == gitx.ScopeLocal && isOurs {
			if err := repo.UnsetConfig(gitx.ScopeLocal, key); err != nil {
				return changed, err
			}
			changed = true
		}
	}
	return changed, nil
}

// otherHooks returns the names of the config hooks that are not gitvow's.
func (g gitConfig) otherHooks() []string {
	var names []string
	for key := range g {
		name, isHook := strings.CutSuffix(strings.TrimPrefix(key, "hook."), ".event")
		if isHook && !strings.HasPrefix(name, "gitvow-") {
			names = append(names, name)
		}
	}
	return names
}
