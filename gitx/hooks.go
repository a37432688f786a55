package gitx

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Outside returns a Repo for questions that only the user's and the system's
// configuration answer. It has no worktree.
func Outside(home string) *Repo { return &Repo{Root: home} }

// ConfigScope is the kind of file that a setting comes from.
type ConfigScope string

// The scopes that gitvow writes to.
const (
	ScopeLocal  ConfigScope = "local"
	ScopeGlobal ConfigScope = "global"
)

// Setting is the value of a key that wins, and where it was set.
type Setting struct {
	Value string
	Scope ConfigScope
}

// Settings returns the settings whose keys match a regular expression. Git
// gives a key's section and name in lower case.
func (r *Repo) Settings(keys string) (map[string]Setting, error) {
	return readSettings(r.settingsCommand(keys))
}

func (r *Repo) settingsCommand(keys string) *exec.Cmd {
	return r.command("config", "-z", "--show-scope", "--get-regexp", keys)
}

func readSettings(cmd *exec.Cmd) (map[string]Setting, error) {
	out, err := output(cmd)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	settings := map[string]Setting{}
	for fields := strings.Split(string(out), "\x00"); len(fields) > 2; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		settings[key] = Setting{Value: value, Scope: ConfigScope(fields[0])}
	}
	return settings, nil
}

// ConfigFiles returns the files on which the worktree's settings depend: those
// that git reads now, and those that it would read if they appeared.
func (r *Repo) ConfigFiles(home string) ([]string, error) {
	out, err := r.run("config", "-z", "--list", "--show-origin", "--name-only")
	files := append(r.usualConfigFiles(home), filepath.Join(r.GitDir, "HEAD")) // an include can depend on the branch
	for _, field := range slices.Compact(slices.Sorted(slices.Values(splitNUL(out)))) {
		if path, ok := strings.CutPrefix(field, "file:"); ok {
			files = append(files, pointedTo(r.Root, path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), err
}

// SetConfig gives a key one value in the configuration that the worktrees share.
func (r *Repo) SetConfig(key, value string) error {
	_, err := r.run("config", "--local", "--replace-all", key, value)
	return err
}

// UnsetConfig removes a key, and with it a section that it leaves empty.
func (r *Repo) UnsetConfig(scope ConfigScope, key string) error {
	_, err := r.run("config", "--"+string(scope), "--unset-all", key)
	return err
}

// HooksDir returns the folder in which git looks for hook files. It need not exist.
func (r *Repo) HooksDir() (string, error) {
	dir, err := r.line("rev-parse", "--git-path", "hooks")
	return pointedTo(r.Root, dir), err
}

// GlobalHooksDir returns the folder that the user's core.hooksPath names for
// every repository, or "" if it is unset or relative to each.
func (r *Repo) GlobalHooksDir() string {
	dir, _ := r.line("config", "--global", "--includes", "--type=path", "--get", "core.hooksPath")
	if !filepath.IsAbs(dir) {
		return ""
	}
	return Resolve(dir)
}

// RunsConfigHooks reports whether the git on PATH runs hooks that are defined
// in its configuration, as 2.54 and later do.
func (r *Repo) RunsConfigHooks() bool { return r.runsConfigHooks("git") }

// EveryGitRunsConfigHooks is RunsConfigHooks for each git on PATH, since an IDE may pick another.
func (r *Repo) EveryGitRunsConfigHooks() bool {
	return !slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		git, err := exec.LookPath(filepath.Join(dir, "git"))
		return err == nil && filepath.IsAbs(git) && !r.runsConfigHooks(git)
	})
}

func (r *Repo) runsConfigHooks(git string) bool {
	cmd := r.command("-c", "hook.probe.event=post-commit", "-c", "hook.probe.command=true", "hook", "list", "post-commit")
	cmd.Path, cmd.Err = exec.LookPath(git)
	return cmd.Run() == nil
}

// RunHook has git run an event's hooks with more variables in the environment,
// and returns all that they print. The named config hooks are left out, and so
// is the hook file unless file is true. Git before 2.36 cannot do this.
func (r *Repo) RunHook(event string, env, without []string, file bool) (output string, supported bool) {
	var args []string
	for _, name := range without {
		args = append(args, "-c", "hook."+name+".enabled=false")
	}
	if !file {
		args = append(args, "-c", "core.hooksPath="+os.DevNull)
	}
	cmd := r.command(append(args, "hook", "run", event)...)
	cmd.Env = append(append(cmd.Env, env...), "LC_ALL=C")
	out, _ := cmd.CombinedOutput() // the caller judges by what was printed
	return string(out), !strings.Contains(string(out), "is not a git command")
}

// Tracks reports whether an absolute path is a file in this worktree's index.
func (r *Repo) Tracks(path string) (bool, error) {
	rel, inside := r.Rel(path)
	if !inside {
		return false, nil
	}
	found, _, err := r.Tracked(rel)
	return found != "", err
}

// Worktrees returns this worktree and the repository's others that still exist.
func (r *Repo) Worktrees() ([]*Repo, error) {
	out, err := r.line("worktree", "list", "--porcelain")
	all := []*Repo{r}
	for line := range strings.SplitSeq(out, "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			if other, ok := At(root); ok && other.Root != r.Root {
				all = append(all, other)
			}
		}
	}
	return all, err
}

// Submodules returns the submodules that are checked out, at any depth.
func (r *Repo) Submodules() []*Repo {
	if _, err := os.Stat(r.Abs(".gitmodules")); err != nil {
		return nil
	}
	// A .gitmodules that git cannot read names no submodule.
	out, _ := r.line("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	var all []*Repo
	for entry := range strings.SplitSeq(out, "\x00") {
		_, path, _ := strings.Cut(entry, "\n")
		if sub, ok := At(r.Abs(path)); ok && sub.Root != r.Root {
			if _, inside := r.Rel(sub.Root); inside {
				all = append(append(all, sub), sub.Submodules()...)
			}
		}
	}
	return all
}

// At returns the worktree whose top is exactly root.
func At(root string) (*Repo, bool) {
	repo, err := Find(root)
	return repo, err == nil && repo.Root == Resolve(root)
}
