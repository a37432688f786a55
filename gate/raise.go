package gate

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// raises reports whether an action lets the call run and leaves a finding.
func raises(action verdict.Action) bool {
	return action == verdict.AtCommit || action == verdict.Observe
}

// matchedCommand notes a match of anything but an edited file.
func (j *judgement) matchedCommand(r written, m verdict.Match, repo *gitx.Repo, program, target string) {
	finding := findings.Command(redact.Text(program), redact.Text(m.Reason), redact.Text(target))
	switch repo = cmp.Or(repo, j.scene.Repo); {
	case m.Action == verdict.Confirm && r.Remembered:
		m.Once = finding.Text
	case raises(m.Action) && repo == nil:
		m = cannotWait(m, "outside any repository")
	case raises(m.Action):
		finding.Rule, finding.Observe = m.Rule, m.Action == verdict.Observe
		finding.Evidence = []string{plain.Clip(redact.Text(m.Part), maxPart)}
		j.raise(repo, finding)
	}
	j.add(m)
}

// program names what runs, in a command finding.
func (j *judgement) program(sub *subject) string {
	if sub.kind != call.Shell {
		return j.scene.Call.Tool
	}
	for _, inner := range j.subjects[sub.index:] {
		if inner.kind == call.Shell && !inner.command.Wrapper && len(inner.command.Args) > 0 {
			return inner.command.Program()
		}
	}
	return firstWord(sub.command.Source)
}

// matchedFile notes a match of an edited file. One that would wait for the commit is held until all are known.
func (j *judgement) matchedFile(sub *subject, m verdict.Match) {
	m.Part = sub.path
	if raises(m.Action) {
		sub.waiting = append(sub.waiting, m)
	} else {
		j.add(m)
	}
}

// cannotWait turns a question for the commit into one for now.
func cannotWait(m verdict.Match, why string) verdict.Match {
	if m.Action == verdict.AtCommit {
		m.Action, m.Reason = verdict.Confirm, m.Reason+" ("+why+", so it cannot wait for a commit)"
	}
	return m
}

// raisePathFindings turns each file's waiting matches into one finding, or into confirms.
func (j *judgement) raisePathFindings() {
	for _, sub := range j.subjects {
		if len(sub.waiting) == 0 || sub.file.Real == "" { // an unresolved path shows itself at the commit
			continue
		}
		why := j.uncommittable(sub)
		for _, m := range sub.waiting {
			if why != "" {
				m = cannotWait(m, why)
			}
			if m.Action != verdict.Confirm || !j.excepted(m, sub.command, sub.file.Real) {
				j.add(m)
			}
		}
		if why == "" && namesOneFile(sub) {
			j.raise(sub.repo, editFinding(sub.path, sub.waiting))
		}
	}
}

// namesOneFile is false for a folder or a glob, whose files the commit finds by itself.
func namesOneFile(sub *subject) bool {
	if !sub.byShell() {
		return true
	}
	if info, err := gitx.Lstat(sub.file.Real); err == nil {
		return !info.IsDir()
	}
	return !sub.file.Recursive && !sub.file.Path.Glob
}

// uncommittable says why no commit will hold a file, or returns "".
func (j *judgement) uncommittable(sub *subject) string {
	switch {
	case sub.repo == nil:
		return "outside the repository"
	case sub.path == ".git" || strings.HasPrefix(sub.path, ".git/"):
		return "inside .git"
	case j.scene.Hypothetical, findings.StoreOf(sub.repo).IsOpen(findings.Edit(sub.path).Text), !sub.repo.MayIgnore(sub.path, j.scene.Home):
		return ""
	}
	switch ignored, err := sub.repo.Ignored(sub.path); {
	case err != nil:
		return "git cannot say whether it is ignored"
	case ignored:
		return "ignored by git"
	}
	return ""
}

// editFinding is the one finding about a path. The strictest match gives its reason, and the others are evidence.
func editFinding(rel string, matches []verdict.Match) findings.Finding {
	slices.SortStableFunc(matches, stricterFirst)
	finding := findings.Edit(rel)
	finding.Rule, finding.Reason, finding.Observe = matches[0].Rule, redact.Text(matches[0].Reason), matches[0].Action == verdict.Observe
	for _, m := range matches[1:] {
		if m.Reason != matches[0].Reason {
			finding.AddEvidence(redact.Text(m.Reason))
		}
	}
	return finding
}

func (j *judgement) raise(repo *gitx.Repo, finding findings.Finding) {
	finding.Session, finding.Raised = j.scene.Call.Session, j.scene.Call.Time
	key := [2]string{repo.Root, finding.Text}
	if at, known := j.raisedAt[key]; known {
		j.raised[at].Finding = findings.Join(j.raised[at].Finding, finding)
		return
	}
	j.raisedAt[key] = len(j.raised)
	j.raised = append(j.raised, verdict.Raised{Repo: repo, Finding: finding})
}
