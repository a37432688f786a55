package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

const protectedBranches argv.Names = "main master trunk develop production prod stable release* production/* prod/*"

// followRefs notes the branch that a command checks out and the tag that it makes, for a push later on the line.
func (j *judge) followRefs(git shell.GitCall, o argv.Git) {
	if git.Subcommand == "tag" {
		j.tags[o.Operand(0)] = true
	}
	branch, switches := o.SwitchesTo()
	if !switches {
		return
	}
	mayBeFile := git.Subcommand == "checkout" && !o.Has("-b -B --orphan")
	if mayBeFile && j.namesFile(git, branch) {
		branch.Unknown = true
	}
	if branch.Unknown || branch.Text == "-" {
		branch.Text = ""
	}
	j.branches[git.Dir.Text] = branch.Text
}

// currentBranch returns the branch that is checked out when a command runs, or "" if that is not known.
func (j *judge) currentBranch(git shell.GitCall) string {
	if branch, ok := j.branches[git.Dir.Text]; ok {
		return branch
	}
	if repo, ok := j.repoOf(git); ok {
		return repo.Branch()
	}
	return ""
}

func (j *judge) push(git shell.GitCall, o argv.Options) {
	refspecs := o.From(1)
	for _, setting := range git.Config {
		if strings.HasPrefix(setting.Name, "remote.") && strings.HasSuffix(setting.Name, ".push") && len(o.Operands) < 2 {
			refspecs = append(refspecs, setting.Value)
		} else if strings.HasSuffix(setting.Name, ".mirror") && !isFalse(setting.Value.Text) {
			j.add(&forcePush, "")
		}
	}
	if o.Has(argv.PushMirrors) {
		j.add(&forcePush, "")
		return
	}
	if o.On("-f --force", "--no-force") {
		branch := argv.ParseRefspec(o.Operand(1)).Branch
		if branch == "" || branch == "HEAD" {
			branch = j.currentBranch(git)
		}
		j.force(branch)
		return
	}
	lease := o.On("--force-w[ith-lease]", "--no-force-w[ith-lease]")
	switch {
	case o.Has(argv.PushDeletes):
		j.add(&protectedPush, "deletes a branch or tag on the remote")
		return
	case o.Has(argv.PushesAll) && lease:
		j.add(&forcePush, "")
	case o.Has(argv.PushesAll):
		j.add(&protectedPush, "pushes every branch, protected ones too")
	case o.Has("--ta[gs] --fol[low-tags]") || o.Operand(1) == "tag":
		j.add(&protectedPush, "pushes tags")
	case len(refspecs) == 0 && shell.Join(o.Operands, "").Unknown:
		refspecs = o.Operands // it may hold a branch as well as a remote
	case len(refspecs) == 0:
		refspecs = []argv.Word{{Text: j.impliedRefspec(git)}}
	}
	for _, refspec := range refspecs {
		j.pushRef(git, refspec, lease)
	}
}

// impliedRefspec returns what a push without refspecs sends. With push.default=upstream, a topic branch may go to main.
func (j *judge) impliedRefspec(git shell.GitCall) string {
	if _, switched := j.branches[git.Dir.Text]; switched {
		return "HEAD"
	}
	if repo, ok := j.mayQuery(git); ok {
		if target := repo.PushTarget(); target != "" {
			return "HEAD:" + target
		}
	}
	return "HEAD"
}

func (j *judge) pushRef(git shell.GitCall, refspec argv.Word, lease bool) {
	spec := argv.ParseRefspec(refspec.Text)
	source, target, branch := spec.Source, spec.Target, spec.Branch
	mayHoldColon := refspec.Unknown && !spec.Mapped
	known := !strings.ContainsAny(target, "$`*") && !mayHoldColon
	if argv.Names("HEAD @").Has(target) || target == "$(git branch --show-current)" || target == "$(git rev-parse --abbrev-ref HEAD)" {
		branch, known = j.currentBranch(git), true
		target = branch
	}
	protected := j.isProtected(branch)
	switch {
	case strings.HasPrefix(source, "+"), lease && protected:
		j.force(branch)
	case lease && known && branch != "" && source != "":
		m := leasePush.match(j.part())
		m.Reason = "replaces the history of " + branch + " on the remote; this is asked once per branch and session"
		m.Once = branch
		j.record(&leasePush, m)
	case lease:
		j.add(&leasePush, "")
	case source == "" && target != "":
		j.add(&protectedPush, "deletes "+target+" on the remote")
	case !known || branch == "":
		j.add(&protectedPush, "pushes to a branch that cannot be determined, and may be protected")
	case protected:
		j.add(&protectedPush, "pushes to the protected branch "+branch)
	case strings.HasPrefix(branch, "tags/") || j.tags[source] || looksLikeVersion(branch), source != "HEAD" && j.isTag(git, source):
		j.add(&protectedPush, "pushes the tag "+strings.TrimPrefix(branch, "tags/"))
	default:
		m := branchPush.match(j.part())
		m.Reason, m.Once = "pushes the branch "+branch+"; this is asked once per branch and session", branch
		j.record(&branchPush, m)
	}
}

func (j *judge) isProtected(branch string) bool {
	return protectedBranches.Has(branch) || slices.Contains(j.facts.Production, branch)
}

// force refuses a force push. To a topic branch it mostly follows a rebase, which pulling would undo.
func (j *judge) force(branch string) {
	instead := ""
	if branch != "" && !j.isProtected(branch) {
		instead = "After a rebase or an amend, use `git push --force-with-lease`, which asks the person and spares " +
			"others' commits."
	}
	j.advise(&forcePush, "", instead)
}

func looksLikeVersion(name string) bool {
	major, _, dotted := strings.Cut(strings.TrimPrefix(name, "v"), ".")
	if major == "" || strings.Trim(major, "0123456789") != "" {
		return false
	}
	return dotted || name[0] == 'v'
}
