package gate

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// written is a rule and where it stands.
type written struct {
	policy *policy.Policy
	layer  *policy.Layer
	*policy.Rule
}

// match is the rule's match of a part of a call of some kind.
func (r written) match(kind call.Kind, part string) verdict.Match {
	m := verdict.Match{Rule: r.Name, Action: r.Action, Reason: r.Reason, Part: part, Layer: r.layer.Name, File: r.layer.Path, Line: r.Line}
	if r.Waits && kind == call.Edit {
		m.Action = verdict.AtCommit
	}
	return m
}

// failure is the match of a rule that could not be evaluated. It confirms, whatever the rule would have done.
func (r written) failure(part string, err error) verdict.Match {
	m := r.match("", part)
	m.Action, m.Reason = verdict.Confirm, "the rule could not be evaluated: "+err.Error()
	return m
}

func (j *judgement) applyRule(r written) error {
	switch r.Form {
	case policy.Lines: // only a commit shows them
		return nil
	case policy.LinePattern:
		return j.applyLinePattern(r)
	}
	before := len(j.matches)
	if err := j.applyTo(r, j.subjects...); err != nil || len(j.matches) > before {
		return err
	}
	if r, line := j.acrossCommands(r); line != nil {
		return j.applyTo(r, line)
	}
	return nil
}

func (j *judgement) applyTo(r written, subjects ...*subject) error {
	for _, sub := range subjects {
		if !r.governs(sub, j.own()) {
			continue
		}
		matched, target, err := j.test(r, sub)
		switch {
		case errors.Is(err, call.ErrNeedsEngine):
			return err
		case err != nil:
			j.add(r.failure(j.part(sub), err))
		case matched:
			j.matched(r, sub, target)
		}
	}
	return nil
}

// governs reports whether a rule has a say about a subject. A command answers
// to its own repository and to the call's. A file answers to the repository that
// holds it, and to the call's only for objections that no relative path limits.
func (r written) governs(sub *subject, own *policy.Policy) bool {
	if r.policy == sub.policy {
		return true
	}
	objects := r.match(sub.kind, "").Action >= verdict.Confirm
	relative := aboutPaths(r.Rule) && !r.Path.Absolute()
	objectsAnywhere := objects && !relative
	reaches := sub.file == nil || objectsAnywhere
	return r.policy == own && reaches
}

// test reports whether a rule matches a subject, and the target that it read to decide.
func (j *judgement) test(r written, sub *subject) (matched bool, target string, err error) {
	switch r.Form {
	case policy.Globs:
		matched, err = j.testGlobs(r, sub)
	case policy.ProgramVerbs:
		return j.testProgram(r, sub)
	case policy.PathPattern:
		matched, err = r.testPathPattern(sub)
	case policy.MCPPattern:
		if sub.kind == call.MCP {
			matched, err = r.found(r.Pattern, j.tool)
		}
	case policy.MCPUnlisted:
		if sub.kind == call.MCP {
			matched, err = r.unlisted(j.tool)
		}
	case policy.Indirect:
		matched = sub.kind == call.Shell && indirect(sub.command) != ""
	}
	return matched, "", err
}

func (j *judgement) matched(r written, sub *subject, target string) {
	m := r.match(sub.kind, j.part(sub))
	switch {
	case m.Action == verdict.Allow:
		sub.covered = true
		j.add(m)
	case sub.kind == call.Edit && sub.file != nil:
		j.matchedFile(sub, m)
	case r.Form == policy.Indirect:
		j.matchedCommand(r, m, sub.repo, indirect(sub.command), "")
	default:
		j.matchedCommand(r, m, sub.repo, j.program(sub), target)
	}
}

func (j *judgement) testGlobs(r written, sub *subject) (bool, error) {
	otherTool := r.Tool != "" && !j.matchesTool(r.Tool)
	if otherTool || !r.concerns(sub) || !r.matchesPath(sub, j.scene.Home) {
		return false, nil
	}
	spellings := sub.commandSpellings()
	if r.Action == verdict.Allow {
		spellings = vouched(sub)
	}
	if r.Command != "" && !slices.ContainsFunc(spellings, r.Command.Match) {
		return false, nil
	}
	return j.testCondition(r, sub)
}

func aboutPaths(r *policy.Rule) bool {
	return r.Form == policy.PathPattern || r.Path.IsSet() || r.When.Uses&policy.UsesPath != 0
}

// concerns reports whether a rule is about subjects of this sort at all.
func (r written) concerns(sub *subject) bool {
	switch {
	case sub.file == nil:
		ofKind := r.Kind == "" || r.Kind == sub.kind
		return !r.Path.IsSet() && ofKind
	case sub.kind == call.Read && r.Kind == "":
		// Reads are so common that a path rule must ask for them, by kind or by naming the tool.
		namesTool := r.Tool != "" && r.Tool.Literal()
		wantsReads := !r.Path.IsSet() || namesTool
		return !sub.byShell() && wantsReads
	case !sub.byShell():
		return r.Kind == "" || r.Kind == sub.kind
	case r.Kind == sub.kind:
		return aboutPaths(r.Rule) || sub.repo != nil
	}
	coversShell := r.Kind == "" || r.Kind == call.Shell
	return aboutPaths(r.Rule) && sub.kind == call.Edit && coversShell
}

func (j *judgement) matchesTool(glob pattern.Glob) bool {
	bare := j.scene.Call.BareTool
	if glob.Match(j.tool) {
		return true
	}
	return bare != "" && glob.Match(pattern.NewText(bare))
}

// matchesPath matches match.path, if the rule has one. A relative glob such as "**/.env"
// also objects to files outside the repository, but it allows nothing there.
func (r written) matchesPath(sub *subject, home string) bool {
	if !r.Path.IsSet() {
		return true
	}
	allows := r.Action == verdict.Allow
	outside := sub.repo == nil && !r.Path.Absolute()
	manyFiles := sub.file.Recursive || sub.file.Path.Glob
	mayHoldExcluded := manyFiles && len(r.Path.Exclude) > 0
	mayReachOthers := outside || mayHoldExcluded
	if allows && mayReachOthers {
		return false
	}
	// Whichever of the two makes the rule stricter is matched loosely.
	includes := func(glob pattern.Glob) bool { return sub.matchesGlob(glob, home, !allows) }
	excludes := func(glob pattern.Glob) bool { return sub.matchesGlob(glob, home, allows) }
	return slices.ContainsFunc(r.Path.Include, includes) && !slices.ContainsFunc(r.Path.Exclude, excludes)
}

// matchesGlob matches a file's path. Loosely, an absolute glob may match other spellings than the resolved one.
func (sub *subject) matchesGlob(glob pattern.Glob, home string, loosely bool) bool {
	if !glob.Absolute() {
		return glob.MatchPath(strings.TrimPrefix(sub.path, "/"))
	}
	full := filepath.ToSlash(sub.file.Real)
	if rest, ok := strings.CutPrefix(string(glob), "~/"); ok {
		below, inHome := strings.CutPrefix(full, filepath.ToSlash(home)+"/")
		if !inHome && home != "" { // the home itself may lie behind a symlink
			below, inHome = strings.CutPrefix(full, filepath.ToSlash(gitx.Resolve(home))+"/")
		}
		return home != "" && inHome && pattern.Glob(rest).MatchPath(below)
	}
	if matched := glob.MatchPath(full); matched || !loosely {
		return matched
	}
	// People also write a folder that is a symlink, as /tmp and /etc are on macOS, or a slash for the repository's top.
	return glob.MatchPath(filepath.ToSlash(filepath.Clean(sub.file.Path.Text))) || glob.MatchPath("/"+sub.path)
}
