package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Ruling is a verdict that still knows what set off each built-in rule.
type Ruling struct {
	verdict.Verdict
	judgement *judgement
}

// Liftable reports whether the call is stopped, and by built-in rules alone.
func (r Ruling) Liftable() bool {
	notBuiltIn := func(m verdict.Match) bool { return m.Layer != verdict.BuiltIn }
	return r.Action >= verdict.Confirm && !slices.ContainsFunc(r.Deciding(), notBuiltIn)
}

// Ways are the exceptions with which the built-in rules would let a call pass from now on. They hold no secret.
// Either list is nil if it cannot cover the call.
type Ways struct {
	// Command covers the same commands, in the same folder and against the same targets.
	Command []policy.Exception `json:"command,omitempty"`
	// Target covers whatever breaks the same rules against the same database, branch, cluster, file or tool.
	Target []policy.Exception `json:"target,omitempty"`
}

// Ways returns the ways to lift a ruling that is Liftable.
func (r Ruling) Ways() Ways {
	return Ways{r.judgement.exceptions(r.judgement.forCommand), r.judgement.exceptions(r.judgement.forTarget)}
}

// exceptions returns one of some sort for each alarm, or nil if an alarm can have none.
func (j *judgement) exceptions(forAlarm func(alarm) policy.Exception) []policy.Exception {
	const longest = 2000 // more than anyone reads before agreeing
	if len(j.alarms) > 8*maxOffer {
		return nil
	}
	var all []policy.Exception
	for _, a := range j.alarms {
		e := forAlarm(a)
		e.Rule = a.match.Rule
		scope := strings.Join(e.Scope(), "")
		if scope == "" || len(scope) > longest || !j.lifts(e, a) {
			return nil
		}
		if !slices.ContainsFunc(all, e.Same) {
			all = append(all, e)
		}
	}
	if len(all) > maxOffer {
		return nil
	}
	return all
}

func (j *judgement) forCommand(a alarm) policy.Exception {
	if a.command == nil {
		return policy.Exception{}
	}
	e := policy.Exception{Command: j.wholeLine(), Dir: pattern.Escape(j.dirOf(a.command))}
	if j.certain(a.command) {
		e.Command = pattern.Escape(redact.Text(spell(j.launcherOf(a.command))))
		e.Target = anyOf(j.certainTargets(a.command))
	}
	return e
}

func (j *judgement) forTarget(a alarm) policy.Exception {
	switch {
	case a.knowsFile():
		return policy.Exception{Path: policy.Paths{Include: []pattern.Glob{j.globOfFile(a.file)}}}
	case j.scene.Call.Kind == call.MCP:
		return policy.Exception{Tool: pattern.Escape(j.scene.Call.Tool)}
	}
	e := policy.Exception{Target: anyOf(j.certainTargets(a.command))}
	// A workspace, or a service of docker compose, is another one in another folder.
	if strings.HasPrefix(string(e.Target), "workspace=") || strings.HasPrefix(string(e.Target), "via=") {
		e.Dir = pattern.Escape(j.dirOf(a.command))
	}
	return e
}

func (j *judgement) globOfFile(file string) pattern.Glob {
	if j.scene.Repo != nil {
		if rel, inside := j.scene.Repo.Rel(file); inside {
			return pattern.Escape(rel)
		}
	}
	file = filepath.ToSlash(file)
	if below, inHome := strings.CutPrefix(file, filepath.ToSlash(gitx.Resolve(j.scene.Home))+"/"); inHome {
		file = "~/" + below
	}
	return pattern.Escape(file)
}

// anyOf returns the glob that matches some targets and no other, or "" if one holds a secret.
func anyOf(targets []string) pattern.Glob {
	var globs []string
	for _, target := range targets {
		if redact.Text(target) != target {
			return ""
		}
		globs = append(globs, strings.ReplaceAll(string(pattern.Escape(target)), ",", `\,`))
	}
	slices.Sort(globs)
	globs = slices.Compact(globs)
	if len(globs) > 1 {
		return pattern.Glob("{" + strings.Join(globs, ",") + "}")
	}
	return pattern.Glob(strings.Join(globs, ""))
}
