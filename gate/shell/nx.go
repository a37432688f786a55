package shell

import (
	"cmp"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/tasks"
)

// nx follows a target of Nx, which is a command in a project.json or a script in a package.json.
func (r *reader) nx(in *invocation) {
	o := argv.Split(in.args(), "-t --target --targets -p --projects -c --configuration --base --head --exclude")
	top, found := r.nearestTaskFile(in.Dir, "nx.json")
	if !found || o.Has("--help --version --graph") {
		return
	}
	targets, projects := o.Operand(0), o.Operand(1) // as in nx build shop
	switch o.Operand(0) {
	case "reset", "show", "graph", "generate", "g", "add", "migrate", "release": // its own commands
		return
	case "run":
		projects, targets, _ = strings.Cut(o.Operand(1), ":")
	case "run-many", "affected": // whose lists may go on as operands
		targets = Join(append(o.Values("-t --target --targets"), o.From(1)...), ",").Text
		if projects = ""; o.Has("-p --projects") {
			projects = Join(append(o.Values("-p --projects"), o.From(1)...), ",").Text
		}
	}
	var goals []tasks.NxNeed
	for target := range strings.SplitSeq(targets, ",") {
		goals = append(goals, tasks.NxNeed{Target: target, Projects: strings.Split(cmp.Or(projects, "*"), ",")})
	}
	r.nxTargets(in, top, goals, !o.Has("--excludeTaskDependencies --exclude-task-dependencies"))
}

// nxTargets follows some targets and, if withNeeds, those that they depend on, each once.
func (r *reader) nxTargets(in *invocation, top taskFile, queue []tasks.NxNeed, withNeeds bool) {
	everyProject := []argv.Word{{Text: "*"}}
	files := r.workspaces(top.dir(), "project.json", everyProject)
	files = append(files, r.workspaces(top.dir(), manifestName, everyProject)...)
	entered := map[[2]string]bool{}  // by target and pattern
	followed := map[[2]string]bool{} // by target and file
	for ; len(queue) > 0; queue = queue[1:] {
		target := queue[0].Target
		for _, pattern := range queue[0].Projects {
			if entered[[2]string{target, pattern}] || !r.spend(len(files)*stepCost) {
				continue
			}
			entered[[2]string{target, pattern}] = true
			for _, file := range files {
				key := [2]string{target, file.path}
				selected := pattern == file.dir() || selectsPackage(pattern, top.dir(), file)
				if !selected || followed[key] || !r.spend(len(file.text)+len(top.text)/16) {
					continue
				}
				followed[key] = true
				r.followSteps(in, file, top.dir(), tasks.NxTarget(file.text, target, file.dir()))
				if withNeeds {
					queue = append(queue, tasks.NxNeeds(file.text, target, file.dir(), top.text)...)
				}
			}
		}
	}
}
