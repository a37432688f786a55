package gate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// targetsOf says what a command acts on, in the words that a rule's "target"
// searches. It returns nothing if that cannot be read.
func (j *judgement) targetsOf(sub *subject) []string {
	if sub.targets == nil {
		sub.targets = new(j.readTargets(sub))
	}
	return *sub.targets
}

func (j *judgement) readTargets(sub *subject) []string {
	command := sub.command
	if command.Remote || !spelledOut(command) {
		return nil
	}
	switch command.Program() {
	case "git":
		return j.pushTargets(sub)
	case "kubectl", "helm":
		return j.clusterTargets(command)
	case "terraform", "tofu":
		dir := cmp.Or(argv.Split(command.Args[1:], argv.LongOnly+"--chdir").Text("--chdir"), ".")
		file := below(command.Dir.Text, filepath.Join(dir, ".terraform", "environment"))
		selected, _ := gitx.ReadRegular(file, scene.MaxSettings) // absent for the default workspace
		workspace := cmp.Or(scene.Variable(command, "TF_WORKSPACE"), strings.TrimSpace(selected), "default")
		return []string{"workspace=" + workspace + " dir=" + dir}
	}
	return nil
}

// pushTargets returns a target for each URL and each branch that a push may update.
func (j *judgement) pushTargets(sub *subject) []string {
	git, ok := shell.Git(*sub.command)
	if !ok || git.Subcommand != "push" || sub.repo == nil || slices.ContainsFunc(git.Config, steersPush) {
		return nil
	}
	o := git.Parse()
	if o.Has(argv.PushesAll) || o.Has(argv.PushMirrors) {
		return nil
	}
	var targets []string
	for _, current := range j.branchesAt(sub) {
		push := sub.repo.PushFrom(current, cmp.Or(o.Operand(0), o.Text("--rep[o]")), j.scene.Home)
		if refspecs := o.From(1); len(refspecs) > 0 {
			push.Branches = pushedBranches(refspecs, current)
		}
		if push.Branches == nil {
			return nil
		}
		for _, branch := range push.Branches {
			for _, url := range push.URLs {
				targets = append(targets, "remote="+url+" branch="+branch)
			}
		}
	}
	return targets
}

// branchesAt returns the branches that may be checked out when a command runs: the one
// that the line last switches to, and the present one, since that can fail. An unknown one is "".
func (j *judgement) branchesAt(sub *subject) []string {
	present := j.scene.Branch()
	if sub.policy != j.own() {
		present = sub.repo.Branch()
	}
	for _, earlier := range slices.Backward(j.subjects[:sub.index]) {
		git, ok := shell.Git(*earlier.command)
		if !ok || rootOf(earlier.repo) != sub.repo.Root {
			continue
		}
		if branch, switches := git.Parse().SwitchesTo(); switches {
			if branch.Unknown || branch.Text == "-" {
				branch.Text = ""
			}
			return []string{branch.Text, present}
		}
	}
	return []string{present}
}

// steersPush reports whether a setting on the command line can send a push elsewhere than the files of settings say.
func steersPush(setting shell.Assign) bool {
	return argv.Names("remote.* url.* branch.* push.default include*").Has(setting.Name)
}

// pushedBranches returns the remote branches that refspecs name, or nil if one of them could be any.
func pushedBranches(refspecs []argv.Word, current string) []string {
	var branches []string
	for _, refspec := range refspecs {
		branch := argv.ParseRefspec(refspec.Text).Branch
		if branch == "HEAD" || branch == "@" {
			branch = current
		}
		if branch == "" || strings.Contains(branch, "*") {
			return nil
		}
		branches = append(branches, branch)
	}
	return branches
}

func (j *judgement) clusterTargets(command *shell.Command) []string {
	cluster := j.scene.Cluster(command)
	switch {
	case cluster.Context == "":
		return nil
	case cluster.Namespace == "":
		return []string{"context=" + cluster.Context}
	}
	return []string{"context=" + cluster.Context + " namespace=" + cluster.Namespace}
}

// below makes a path absolute for a command that runs in dir.
func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
