package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gitx"
)

// checkGit returns the first thing that lets a commit miss gitvow. everywhere
// says that agents run the hook in every repository, and so will call Ensure.
func (s *inspection) checkGit(everywhere bool) error {
	config, err := readGitConfig(s.repo)
	if err != nil {
		return err
	}
	dir, err := s.repo.HooksDir()
	if err != nil {
		return err
	}
	p, configHooks := config.program(), s.repo.RunsConfigHooks()
	if !configHooks {
		if err := usable(s.repo, dir); err != nil {
			return err
		}
	}
	switch {
	case p == "" && everywhere && configHooks, p == "" && everywhere && !needsConsent(s.repo, dir):
		s.report.Add(OK, "", "Git: this repository gets its hooks when an agent first works here")
		return nil
	case p == "":
		return problem{"gitvow's hooks are not installed in this repository", installAgain}
	case !p.exists():
		return problem{
			fmt.Sprintf("the hooks run %s, which is missing: agents cannot commit, and your commits go unchecked", p),
			installAgain,
		}
	case !config.working():
		return problem{"gitvow's hooks in the git configuration are incomplete or have been changed", installAgain}
	}
	if err := config.switchedOff(); err != nil {
		return err
	}
	if err := s.checkProgram(p, installAgain); err != nil {
		return err
	}
	if !configHooks {
		return s.checkFiles(dir)
	}
	if err := s.probeGit(config.otherHooks(), false); err != nil {
		return err
	}
	s.report.Add(OK, "", "Git: commits run gitvow's hooks (git config)")
	if len(unreached(s.repo, dir)) > 0 && !s.repo.EveryGitRunsConfigHooks() {
		s.report.olderGit()
	}
	return nil
}

func (s *inspection) checkFiles(dir string) error {
	if events := unreached(s.repo, dir); len(events) > 0 {
		return problem{
			fmt.Sprintf("%s does not run gitvow", s.shown(filepath.Join(dir, string(events[0])))), installAgain,
		}
	}
	// Through a hook manager, the probe would also run other people's hooks.
	if hasLine(filepath.Join(dir, string(session.PrepareCommitMsg)), session.PrepareCommitMsg) {
		if err := s.probeGit(nil, true); err != nil {
			return err
		}
	}
	s.report.Add(OK, "", "Git: commits run gitvow's hooks (%s)", s.shown(dir))
	return nil
}

// probeGit has git run the first hook, which stops at once, before any hook of someone else's.
func (s *inspection) probeGit(without []string, file bool) error {
	out, supported := s.repo.RunHook(string(session.PrepareCommitMsg),
		[]string{agents.ProbeVariable + "=1"}, without, file)
	if supported && !strings.Contains(out, probeAnswer) {
		return problem{
			strings.TrimSpace("a trial run of prepare-commit-msg did not reach gitvow\n" + out), installAgain,
		}
	}
	return nil
}

// unreached returns the events for which neither the hook file nor its manager runs gitvow.
func unreached(repo *gitx.Repo, dir string) []session.GitHook {
	return slices.DeleteFunc(lackingLine(dir), func(event session.GitHook) bool {
		return managerRunsLine(repo, filepath.Join(dir, string(event)), event)
	})
}

// needsConsent reports whether adding the line to dir's hooks is more than Ensure may do.
func needsConsent(repo *gitx.Repo, dir string) bool {
	return slices.ContainsFunc(lackingLine(dir), func(event session.GitHook) bool {
		tracked, _ := tracks(repo, filepath.Join(dir, string(event)))
		return tracked || !owns(repo, dir)
	})
}
