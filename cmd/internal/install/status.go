package install

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gitx"
)

const installAgain = "Run 'gitvow install'."

// inspection is one run of Status. It changes nothing.
type inspection struct {
	repo    *gitx.Repo // nil outside a repository
	home    string
	running Program
	report  Report
	// lastCalls holds when each client last had a call judged, in any repository.
	lastCalls map[call.Agent]time.Time
}

// Status checks the agents' hooks and, unless repo is nil, its git hooks, by
// running them. It also reads the policy and the store.
func Status(repo *gitx.Repo, g *gate.Gate, running Program) Report {
	home := g.Home
	s := &inspection{repo: repo, home: home, running: running, lastCalls: journal.Of(home).Latest()}
	everywhere := s.checkClients()
	if seen, found, _ := session.LastStranger(home).Load(); found {
		s.report.Add(Warn, "If it is one of gitvow's clients, run 'gitvow install --agent NAME'.",
			"A client that gitvow does not know ran the hooks of %s on %s, and is only partly guarded",
			seen.HooksOf, seen.At.Format(time.DateOnly))
	}
	if where := findPython(repo, home).describe(s.shown); where != "" {
		s.report.Add(Fail, "Run 'gitvow install', which offers to replace it.", "%s", where)
	}
	if repo != nil {
		s.report.failed("Git", s.checkGit(everywhere))
	}
	s.report.failed("Policy", s.checkPolicy(g))
	if repo != nil {
		s.checkStore()
	}
	return s.report
}

func (s *inspection) shown(path string) string { return shown(path, s.home, s.repo) }

// checkClients gives each client a line, and reports whether any runs the hook in every repository.
func (s *inspection) checkClients() (everywhere bool) {
	var lost, unguarded []*client
	if s.repo != nil {
		lost = lostClients(s.repo, s.home)
	}
	installed := false
	for _, c := range allClients() {
		sources, err := s.sources(c)
		wasLost := slices.ContainsFunc(lost, func(other *client) bool { return other.self == c.self })
		switch {
		case c.self.Setup.Shares != nil && !c.present(s.home):
			continue // its files are there for the other client
		case err != nil:
		case len(sources) > 0:
			everywhere = everywhere || c.provider(s.home) != "" || sources[0].path == c.userPath(s.home)
			err = s.checkClient(c, sources)
		case wasLost:
			err = c.lostFrom(s.repo, s.home)
		default:
			unguarded = append(unguarded, c)
			continue
		}
		installed = true
		s.report.failed(c.Title, err)
	}
	if !installed {
		fix := "Run 'gitvow install' for this repository, or 'gitvow install --user' for all."
		if s.repo == nil {
			fix = "Run 'gitvow install --user', or 'gitvow install' in a repository."
		}
		s.report.Add(Fail, fix, "Agents: gitvow's hooks are not installed")
	}
	for _, c := range unguarded {
		if c.present(s.home) {
			s.report.Add(Warn, fmt.Sprintf("If you use it, run 'gitvow install --agent %s'.", c.self.Agent),
				"%s: is on this machine, without gitvow's hooks, so nothing guards it", c.Title)
		}
	}
	return everywhere
}

// source is a place from which a client takes gitvow's hooks.
type source struct {
	path     string
	handlers []registered
}

func (s source) program() Program { return s.handlers[0].program() }

// working returns the handler that runs the hook at an event.
func (s source) working(c *client, e agents.EventName) (handler, bool) {
	for _, at := range s.handlers {
		if at.event == e.Name && c.works(at, s.program()) {
			return at.handler, true
		}
	}
	return handler{}, false
}

// sources returns them with the user's first. A broken file is an error for a
// client that has any, because it may skip them all in silence.
func (s *inspection) sources(c *client) ([]source, error) {
	var found []source
	var broken error
	paths := append(c.paths(s.repo, s.home), c.managedPaths()...)
	if c.Inherits && s.repo != nil && s.repo.GitDir != s.repo.CommonDir {
		paths = append(paths, filepath.Join(filepath.Dir(s.repo.CommonDir), c.RepoFiles[0]))
	}
	for _, path := range paths {
		handlers, err := c.registeredIn(path, handler.ours)
		if len(handlers) > 0 {
			found = append(found, source{path, handlers})
		}
		if _, ours := c.settingsEdit(path, "").applied(); ours != nil && !c.isManaged(path) {
			return nil, ours
		}
		if _, isInvalid := errors.AsType[problem](err); isInvalid {
			broken = cmp.Or(broken, err)
		}
	}
	if c.provider(s.home) == thePlugin {
		plugin := source{path: thePlugin}
		for _, e := range c.Events {
			at := registered{handler: c.handler(fullName, e), event: e.Name, matcher: c.matcher(e)}
			plugin.handlers = append(plugin.handlers, at)
		}
		found = append(found, plugin)
	}
	if len(found) == 0 {
		return nil, nil
	}
	return found, broken
}

// checkClient returns the first thing that keeps a client's hooks from working.
func (s *inspection) checkClient(c *client, sources []source) error {
	for _, from := range sources {
		if err := s.checkSource(c, from); err != nil {
			return err
		}
	}
	var live []source
	var firstObstacle error
	for _, from := range sources {
		obstacle := c.obstacle(s.repo, s.home, from.path)
		firstObstacle = cmp.Or(firstObstacle, obstacle)
		sameAsEarlier := func(other source) bool { return other.program() == from.program() }
		merged := c.Merges && from.path != thePlugin && slices.ContainsFunc(live, sameAsEarlier)
		if obstacle == nil && !merged {
			live = append(live, from)
		}
	}
	if len(live) == 0 {
		return firstObstacle
	}
	from := live[0]
	if len(live) > 1 {
		s.report.Add(Warn, "Remove one of them.", "%s: the hooks are in both %s and %s, and may run twice",
			c.Title, s.shown(from.path), s.shown(live[1].path))
	}
	gate, _ := from.working(c, c.Events[0]) // checkSource has found it
	stray, err := c.probeHook(gate, orOutside(s.repo, s.home).Root)
	if err != nil {
		return err
	}
	called := "no call is logged yet"
	if last, ever := s.lastCalls[c.self.Agent]; ever {
		called = "last call " + plain.Ago(time.Since(last))
	}
	s.report.Add(OK, "", "%s: the hook blocks a forbidden call (%s); %s", c.Title, s.shown(from.path), called)
	if stray != "" {
		s.report.Add(Warn, "Have its start-up files print only in an interactive shell.",
			"%s: your shell prints %q as it starts, which spoils gitvow's notices and notes", c.Title, stray)
	}
	return nil
}

// checkSource wants every event registered as install does it, for a program that is there.
func (s *inspection) checkSource(c *client, from source) error {
	fix, fromRepo := installAgain, false
	switch {
	case from.path == c.userPath(s.home):
		fix = "Run 'gitvow install --user'."
	case c.isManaged(from.path):
		fix = "Ask for it to be replaced with what 'gitvow install --print-managed' prints."
	case from.path == thePlugin:
		fix = "Put gitvow on PATH."
	default:
		fromRepo = true
	}
	p, where := from.program(), s.shown(from.path)
	// Status runs the program, so a cloned repository must not get to choose it.
	if fromRepo && p != fullName && p != smallName {
		if tracked, err := tracks(s.repo, gitx.Resolve(from.path)); err != nil || tracked {
			return cmp.Or(err,
				error(problem{fmt.Sprintf("the tracked file %s names %s, not gitvow on PATH", where, p), fix}))
		}
	}
	if !p.exists() {
		return problem{fmt.Sprintf("%s runs %s, which is missing, so tool calls are refused", where, p), fix}
	}
	for _, e := range c.Events {
		if _, found := from.working(c, e); !found {
			return problem{fmt.Sprintf("the %s hook in %s is missing or has been changed", e.Name, where), fix}
		}
	}
	if content, _, _ := read(from.path); c.Script != nil && !c.isScript(content, p) {
		return problem{where + " has been changed, or is from another version of gitvow", fix}
	}
	if outdated, _ := c.settingsEdit(from.path, p).pending(); outdated && from.path != thePlugin {
		s.report.Add(Warn, fix, "%s: the hooks in %s are an earlier gitvow's; newer ones are faster and surer",
			c.Title, where)
	}
	if from.path == c.userPath(s.home) && filepath.IsAbs(string(p)) && travels(from.path, s.home) {
		s.report.Add(Warn, fix, "%s: %s is kept in git, and names a path that other machines may lack", c.Title, where)
	}
	return s.checkProgram(p, fix)
}

// checkProgram compares a registered program with the one that is running, and with its partner.
func (s *inspection) checkProgram(p Program, fix string) error {
	full := p
	if p.name() == smallName {
		full = Program(gitx.Resolve(p.file())).sibling(fullName)
		if !full.exists() {
			full = p.sibling(fullName)
		}
		if !full.exists() {
			return problem{fmt.Sprintf("%s needs gitvow beside it", p), "Keep both in one folder. " + fix}
		}
		if p.build() != full.build() {
			return problem{
				fmt.Sprintf("%s (%s) does not match the gitvow beside it (%s)", p, p.build(), full.build()),
				"Install both from one release.",
			}
		}
	}
	if !full.is(s.running) {
		s.report.Add(Warn, fix, "The hooks run %s, not this gitvow (%s)", s.shown(full.file()),
			s.shown(string(s.running)))
	}
	return nil
}
