package shell

import (
	"cmp"
	"slices"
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
	workspace, defaults := r.nxWorkspace(top.dir()), tasks.NxDefaultsOf(top.text)
	entered := map[[2]string]bool{}  // by target and pattern
	followed := map[[2]string]bool{} // by target and file
	for ; len(queue) > 0; queue = queue[1:] {
		target := queue[0].Target
		for _, pattern := range queue[0].Projects {
			if entered[[2]string{target, pattern}] {
				continue
			}
			entered[[2]string{target, pattern}] = true
			for _, project := range r.nxSelected(workspace, pattern) {
				key := [2]string{target, project.file.path}
				if followed[key] || !r.spend(parseCost) {
					continue
				}
				followed[key] = true
				r.followSteps(in, project.file, top.dir(), project.Steps(target))
				if needs := project.Needs(target, defaults); withNeeds && r.spend(len(needs)*stepCost) {
					queue = append(queue, needs...)
				}
			}
		}
	}
}

type nxProject struct {
	tasks.NxProject
	file  taskFile
	names []string
}

// nxWorkspace holds each project once, and again under its folder and each of its names.
type nxWorkspace struct {
	all    []*nxProject
	byName map[string][]*nxProject
}

func (r *reader) nxWorkspace(top string) nxWorkspace {
	everyProject := []argv.Word{{Text: "*"}}
	files := r.workspaces(top, "project.json", everyProject)
	files = append(files, r.workspaces(top, manifestName, everyProject)...)
	w := nxWorkspace{byName: map[string][]*nxProject{}}
	for _, file := range files {
		project := &nxProject{tasks.NxProjectOf(file.text, file.dir()), file, packageNames(top, file)}
		w.all = append(w.all, project)
		for _, name := range append([]string{file.dir()}, project.names...) {
			w.byName[name] = append(w.byName[name], project)
		}
	}
	return w
}

// nxSelected returns the projects that a folder, a name or a pattern stands for. One may come twice.
func (r *reader) nxSelected(w nxWorkspace, filter string) []*nxProject {
	if named := w.byName[filter]; named != nil {
		return named
	}
	pattern := packagePattern(filter)
	if !strings.ContainsAny(pattern, `*?[\`) {
		return w.byName[pattern]
	}
	if !r.spend(len(w.all) * stepCost) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.all), func(p *nxProject) bool { return !matchesAny(pattern, p.names) })
}
