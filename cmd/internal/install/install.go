// Package install sets up the hooks through which agents and git run gitvow,
// keeps them working, proves that they do, and removes them.
//
// It changes only its own part of anyone's file, and can be run any number of
// times. No tracked or shared file changes without consent, or ever holds a path
// of this machine. Uninstalling gives back each file as it was, byte for byte if
// nothing else has changed it.
package install

import (
	"errors"
	"fmt"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// Options say what to install or remove.
type Options struct {
	Home    string
	Program Program      // the gitvow to register; see Running
	Agents  []call.Agent // none means those found on this machine, or all when uninstalling
	// Consent asks the person a yes-or-no question about a situation. Nil means that nobody can be asked.
	Consent func(situation, question string) bool
}

// run is one install or uninstall.
type run struct {
	Options
	here   *gitx.Repo // paths are shown from here; nil for the user's install
	report Report
}

// start does a run under a lock, since several sessions may heal one repository at once.
func start(options Options, here *gitx.Repo, do func(*run) error) (Report, error) {
	r := &run{Options: options, here: here}
	err := disk.Locked(r.stateDir(), func() error { return do(r) })
	return r.report, err
}

func (r *run) stateDir() string { return session.InstallDir(r.Home) }

func (r *run) shown(path string) string { return shown(path, r.Home, r.here) }

func (r *run) agrees(situation, question string) bool {
	return r.Consent != nil && r.Consent(situation, question)
}

// ask returns a problem unless the person agrees.
func (r *run) ask(situation, question string) error {
	if r.agrees(situation, question) {
		return nil
	}
	return lacksConsent(situation)
}

func lacksConsent(situation string) error {
	return problem{
		situation + ", and changing that needs consent",
		"A person must run 'gitvow install' in a terminal, or with --yes.",
	}
}

// failed reports a step's error, if it has one, so that the other steps can go on.
func (r *Report) failed(subject string, err error) bool {
	if known, ok := errors.AsType[problem](err); ok {
		r.Add(Fail, known.fix, "%s: %s", subject, known.what)
	} else if err != nil {
		r.Add(Fail, "Put that right, and try again.", "%s: %v", subject, err)
	}
	return err != nil
}

// Repository installs the agents' hooks and the git hooks in one repository.
// A step that fails is in the report; an error means that nothing was installed.
func Repository(repo *gitx.Repo, options Options) (Report, error) {
	return start(options, repo, func(r *run) error {
		if err := r.replacePython(repo); err != nil {
			return err
		}
		earlier, _, _ := r.repositories().At(repo.Root).Load() // a damaged record is written afresh
		for _, c := range chosen(r.Agents, earlier.Agents, r.Home) {
			r.report.failed(c.Title, r.installInRepo(c, repo))
		}
		if !r.report.failed("Git", r.installGit(repo)) {
			r.report.Add(OK, "", "Git: commits run gitvow's hooks")
		}
		for _, submodule := range repo.Submodules() {
			r.report.failed("Git in "+r.shown(submodule.Root), r.installGit(submodule))
		}
		return nil
	})
}

func (r *run) installInRepo(c *client, repo *gitx.Repo) error {
	if err := r.remember(repo, func(agents []call.Agent) []call.Agent {
		return slices.Compact(slices.Sorted(slices.Values(append(agents, c.self.Agent))))
	}); err != nil {
		return err
	}
	paths := c.repoPaths(repo, r.Home)
	if len(paths) == 0 || r.installedForUser(c) || c.provider(r.Home) != "" {
		return r.installForUser(c)
	}
	// Hooks that the team has committed serve as they are, and must not fire twice.
	path := paths[0]
	for _, other := range paths {
		if c.hasHooksIn(other) {
			path = other
		}
	}
	program := r.Program.fastest()
	if tracked, err := tracks(repo, gitx.Resolve(path)); err != nil {
		return err
	} else if tracked {
		program = fullName
		if !program.is(r.Program) {
			return problem{
				fmt.Sprintf("%s is tracked by git, so it can name gitvow only through PATH, where this one is not",
					r.shown(path)),
				fmt.Sprintf("Put gitvow on PATH, or run 'gitvow install --user --agent %s'.", c.self.Agent),
			}
		}
		if powerShellWords(c.handler(program, c.Events[0]).line()) != nil {
			return problem{
				r.shown(path) + " is tracked by git, and a command for Windows would fail on other systems",
				fmt.Sprintf("Run 'gitvow install --user --agent %s'.", c.self.Agent),
			}
		}
	}
	moveTrust := r.followHooks(c, path)
	changed, err := r.applyIn(repo, c.settingsEdit(path, program),
		"so that everyone who uses "+c.Title+" here needs gitvow")
	if err != nil {
		return err
	}
	moveTrust()
	return r.installed(c, repo, path, changed)
}

// User installs the agents' hooks for every repository. Each gets its git hooks from Ensure.
func User(options Options) (Report, error) {
	return start(options, nil, func(r *run) error {
		if err := r.replacePython(nil); err != nil {
			return err
		}
		for _, c := range chosen(r.Agents, nil, r.Home) {
			r.report.failed(c.Title, r.installForUser(c))
		}
		git := gitx.Outside(r.Home)
		if dir := git.GlobalHooksDir(); dir != "" && !git.RunsConfigHooks() {
			err := r.installShared(dir)
			if r.report.failed("Git", err) {
				return nil
			}
		}
		// After a move or an upgrade, this mends every repository without waiting for an agent.
		for _, repo := range r.known() {
			if config, err := readGitConfig(repo.Repo); err == nil && config.program() != "" {
				r.report.failed("Git in "+r.shown(repo.Root), config.write(repo.Repo, r.Program))
			}
		}
		r.report.Add(OK, "", "Git: each repository gets its hooks when an agent first works there")
		return nil
	})
}

// installForUser also takes the client's hooks out of single repositories, where they would fire twice.
func (r *run) installForUser(c *client) error {
	if provider := c.provider(r.Home); provider != "" {
		r.report.Add(OK, "", "%s: the hooks already come from %s", c.Title, provider)
	} else {
		e, err := r.userEdit(c)
		if err != nil {
			return err
		}
		moveTrust := r.followHooks(c, e.path)
		changed, err := r.apply(e)
		if err != nil {
			return err
		}
		moveTrust()
		r.report.failed(c.Title, r.installed(c, nil, e.path, changed))
	}
	for _, repo := range r.known() {
		if slices.Contains(repo.agents, c.self.Agent) {
			_, err := r.uninstallFromRepo(c, repo.Repo)
			r.report.failed(c.Title, err)
		}
	}
	return nil
}

func (r *run) installed(c *client, repo *gitx.Repo, path string, changed bool) error {
	if changed {
		r.report.Add(OK, "", "%s: added the hooks to %s", c.Title, r.shown(path))
	} else {
		r.report.Add(OK, "", "%s: the hooks are already in %s", c.Title, r.shown(path))
	}
	if c.Trust == agents.TrustHooks {
		return trustInCodex(r, c, path)
	}
	if known, is := errors.AsType[problem](c.obstacle(repo, r.Home, path)); is {
		r.report.Add(Warn, known.fix, "%s: %s", c.Title, known.what)
	}
	return nil
}

func (r *run) installedForUser(c *client) bool { return c.hasHooksIn(c.userPath(r.Home)) }

func (r *run) hasUserInstall() bool { return slices.ContainsFunc(allClients(), r.installedForUser) }
