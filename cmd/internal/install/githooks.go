package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gitvow/cmd/internal/session"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// Ensure makes git run gitvow's hooks in repo and its submodules, repairing
// whatever needs nobody's consent. Its error concerns repo alone, and gives the
// fix. When all is well it asks git two or three questions and writes nothing.
func Ensure(repo *gitx.Repo, home string) error {
	for _, submodule := range repo.Submodules() {
		// There may be hundreds, and each is checked in full before a commit there.
		if !session.HasGitHooks(submodule) {
			_ = ensure(submodule, home)
		}
	}
	return ensure(repo, home)
}

func ensure(repo *gitx.Repo, home string) error {
	config, err := readGitConfig(repo)
	if err != nil {
		return err
	}
	reached := filesInPlace(repo) || repo.RunsConfigHooks()
	if reached && config.working() {
		return config.switchedOff()
	}
	options := Options{Home: home, Program: config.program()}
	if !options.Program.exists() {
		if options.Program, err = Running(); err != nil {
			return err
		}
	}
	_, err = start(options, repo, func(r *run) error { return r.installGit(repo) })
	if _, explained := errors.AsType[problem](err); err != nil && !explained {
		return fmt.Errorf("the git hooks cannot be set up in %s: %w. A person must run 'gitvow install' there",
			repo.Root, err)
	}
	return err
}

// Obstacle returns what keeps git from running gitvow's hooks in repo, if Ensure could not mend it. It changes nothing.
func Obstacle(repo *gitx.Repo) error {
	config, err := readGitConfig(repo)
	if err != nil {
		return err
	}
	if err := config.switchedOff(); err != nil || repo.RunsConfigHooks() {
		return err
	}
	dir, err := repo.HooksDir()
	if err != nil {
		return err
	}
	if err := usable(repo, dir); err != nil {
		return err
	}
	if needsConsent(repo, dir) {
		return lacksConsent("The hooks in " + dir + " are tracked or shared")
	}
	return nil
}

// GitHookFiles returns the files, present or not, that decide whether git runs gitvow's hooks in repo.
func GitHookFiles(repo *gitx.Repo, home string) ([]string, error) {
	files, filesErr := repo.ConfigFiles(home)
	config, configErr := readGitConfig(repo)
	dir, dirErr := repo.HooksDir()
	for _, event := range session.GitHooks {
		files = append(files, filepath.Join(dir, string(event)))
	}
	return append(files, config.program().file()), errors.Join(filesErr, configErr, dirErr)
}

func filesInPlace(repo *gitx.Repo) bool {
	dir, err := repo.HooksDir()
	return err == nil && len(lackingLine(dir)) == 0
}

// lackingLine returns the events whose hook files in dir do not run gitvow.
func lackingLine(dir string) []session.GitHook {
	return slices.DeleteFunc(slices.Clone(session.GitHooks), func(event session.GitHook) bool {
		return hasLine(filepath.Join(dir, string(event)), event)
	})
}

// installGit sets up the git hooks for the git on PATH, and for any older one behind it.
func (r *run) installGit(repo *gitx.Repo) error {
	config, err := readGitConfig(repo)
	if err != nil {
		return err
	}
	if err := r.remember(repo, nil); err != nil {
		return err
	}
	if err := config.write(repo, r.Program); err != nil {
		return err
	}
	if err := config.switchedOff(); err != nil {
		return err
	}
	switch {
	case !repo.RunsConfigHooks():
		return r.installFiles(repo)
	case !repo.EveryGitRunsConfigHooks():
		quiet := &run{Options: Options{Home: r.Home}, here: r.here}
		if quiet.installFiles(repo) != nil {
			r.report.olderGit()
		}
	}
	return nil
}

func (r *Report) olderGit() {
	r.Add(Warn, "If you commit with it, run 'gitvow install' with that git first on PATH.",
		"Git: an older git on PATH does not run gitvow's hooks")
}

// usable returns the problem if core.hooksPath is set so that no hook file can run.
func usable(repo *gitx.Repo, dir string) error {
	info, err := os.Stat(dir)
	isFile := err == nil && !info.IsDir()
	if isFile || dir == repo.Root {
		return problem{
			"core.hooksPath names no folder of hooks, so git runs none",
			"Unset it ('git config --show-origin core.hooksPath' says where), or use git 2.54 or later.",
		}
	}
	return nil
}

func (r *run) installFiles(repo *gitx.Repo) error {
	dir, err := repo.HooksDir()
	if err == nil {
		err = usable(repo, dir)
	}
	if err != nil {
		return err
	}
	if !owns(repo, dir) {
		return r.installShared(dir)
	}
	for _, event := range session.GitHooks {
		path := filepath.Join(dir, string(event))
		if !hasLine(path, event) || inWayOfLFS(path) {
			if err := r.addToHook(repo, path, event); err != nil {
				return err
			}
		}
		// The line above already works, and Ensure puts it back; this one only closes a gap.
		if err := r.outlastManager(repo, path, event); err != nil {
			why := err.Error()
			if known, ok := errors.AsType[problem](err); ok {
				why = known.what
			}
			r.report.Add(Warn, "Nothing to do: it is put back when an agent starts or commits.",
				"Reinstalling the hook manager will drop gitvow's %s hook (%s)", event, why)
		}
	}
	return nil
}

// owns reports whether a folder of hooks is this repository's alone.
func owns(repo *gitx.Repo, dir string) bool {
	_, inWorktree := repo.Rel(dir)
	return inWorktree || paths.Within(dir, repo.CommonDir)
}

// installShared adds the line to hooks that other repositories use too.
func (r *run) installShared(dir string) error {
	lacking := lackingLine(dir)
	if len(lacking) == 0 {
		return nil
	}
	if err := r.ask("commits run the hooks in "+r.shown(dir)+", which other repositories share",
		"Add a line to them? It does nothing where gitvow is not installed."); err != nil {
		return err
	}
	for _, event := range lacking {
		if err := r.addToHook(nil, filepath.Join(dir, string(event)), event); err != nil {
			return err
		}
	}
	r.report.Add(OK, "", "Added a line to the shared git hooks in %s", r.shown(dir))
	return nil
}

// uninstallGit takes the git hooks out of one worktree, and forgets it.
func (r *run) uninstallGit(repo *gitx.Repo) (changed bool, err error) {
	config, err := readGitConfig(repo)
	if err != nil {
		return false, err
	}
	dir, err := repo.HooksDir()
	if err != nil {
		return false, err
	}
	// core.hooksPath may have been set since the install.
	for _, dir := range []string{dir, gitx.Resolve(filepath.Join(repo.CommonDir, "hooks"))} {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() || !owns(repo, dir) {
			continue
		}
		if err := r.uninstallFiles(repo, dir); err != nil {
			return false, err
		}
	}
	if err := r.repositories().At(repo.Root).Delete(); err != nil {
		return false, err
	}
	if !owns(repo, dir) {
		if err := r.uninstallShared(dir); err != nil {
			return false, err
		}
	}
	return config.remove(repo)
}

func (r *run) uninstallFiles(repo *gitx.Repo, dir string) error {
	// Backwards, so that the file for which a folder was made is the last to leave it.
	for _, event := range slices.Backward(session.GitHooks) {
		path := filepath.Join(dir, string(event))
		_, err := r.removeFromHook(repo, path, event)
		if err = errors.Join(err, r.leaveManagers(repo, path, event)); err != nil {
			return err
		}
	}
	return nil
}

// uninstallShared takes the line out of shared hooks once nothing else needs it there.
func (r *run) uninstallShared(dir string) error {
	needed := r.hasUserInstall() || slices.ContainsFunc(r.known(), func(other knownRepo) bool {
		theirs, _ := other.HooksDir()
		return theirs == dir
	})
	if info, err := os.Stat(dir); needed || err != nil || !info.IsDir() {
		return nil
	}
	for _, event := range slices.Backward(session.GitHooks) {
		changed, err := r.removeFromHook(nil, filepath.Join(dir, string(event)), event)
		if err != nil {
			return err
		}
		if changed {
			r.report.Add(OK, "", "Removed gitvow's line from the shared git hooks in %s", r.shown(dir))
		}
	}
	return nil
}
