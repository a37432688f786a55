package tasks

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Scripts are those of a package.json.
type Scripts struct {
	Names []string // in the file's order
	code  map[string]string
}

// ScriptsOf reads a package.json.
func ScriptsOf(manifest string) Scripts {
	scripts := Scripts{code: map[string]string{}}
	for name, code := range gjson.Get(manifest, "scripts").ForEach {
		scripts.Names, scripts.code[name.Str] = append(scripts.Names, name.Str), code.Str
	}
	return scripts
}

// Steps returns a script between its pre and post scripts, or nil if there is none.
// The arguments are shell code, and go to the script itself.
func (s Scripts) Steps(name, arguments string) []Step {
	if _, defined := s.code[name]; !defined && name != "install" {
		return nil
	}
	var steps []Step
	for _, stage := range []string{"pre" + name, name, "post" + name} {
		code := s.code[stage]
		if code == "" {
			continue
		}
		if stage == name {
			code += " " + arguments
		}
		steps = append(steps, Step{Code: code})
	}
	return steps
}

// PackageName returns the name in a package.json.
func PackageName(manifest string) string { return gjson.Get(manifest, "name").Str }

// DenoTask returns a task of a deno.json.
func DenoTask(manifest, name, arguments string) []Step {
	task := gjson.Get(manifest, "tasks."+gjson.Escape(name))
	if task.IsObject() {
		task = task.Get("command")
	}
	if task.Str == "" {
		return nil
	}
	return []Step{{Code: task.Str + " " + arguments}}
}

// NxProject is a project.json or a package.json, as Nx reads it.
type NxProject struct {
	dir     string
	scripts Scripts
	targets map[string]gjson.Result
}

// NxProjectOf reads a manifest that lies in dir.
func NxProjectOf(manifest, dir string) NxProject {
	targets := gjson.Get(manifest, "targets")
	if !targets.Exists() {
		targets = gjson.Get(manifest, "nx.targets")
	}
	return NxProject{dir, ScriptsOf(manifest), targets.Map()}
}

// Steps returns the commands of a target, which may be followed by a colon and a configuration.
func (p NxProject) Steps(name string) []Step {
	steps := p.scripts.Steps(name, "")
	for i := range steps {
		steps[i].Dir = p.dir
	}
	target, configuration := p.target(name)
	configuration = cmp.Or(configuration, target.Get("defaultConfiguration").Str)
	configured := target.Get("configurations." + gjson.Escape(configuration))
	fill := strings.NewReplacer("{projectRoot}", p.dir, "{workspaceRoot}", ".")
	cwd := fill.Replace(cmp.Or(configured.Get("cwd").Str, target.Get("options.cwd").Str))
	for _, options := range []gjson.Result{configured, target.Get("options"), target} {
		commands := append(options.Get("command").Array(), options.Get("commands").Array()...)
		for _, command := range commands {
			steps = append(steps, Step{Code: fill.Replace(cmp.Or(command.Str, command.Get("command").Str)), Dir: cwd})
		}
		if len(commands) > 0 {
			break
		}
	}
	return steps
}

func (p NxProject) target(name string) (target gjson.Result, configuration string) {
	target, defined := p.targets[name]
	if cut := strings.LastIndexByte(name, ':'); cut >= 0 && !defined {
		return p.targets[name[:cut]], name[cut+1:]
	}
	return target, ""
}

// NxDefaults holds the dependsOn of each of the targetDefaults in an nx.json.
type NxDefaults map[string]gjson.Result

// NxDefaultsOf reads an nx.json.
func NxDefaultsOf(workspace string) NxDefaults {
	defaults := NxDefaults{}
	for name, target := range gjson.Get(workspace, "targetDefaults").ForEach {
		defaults[name.Str] = target.Get("dependsOn")
	}
	return defaults
}

// NxNeed is a target that Nx runs before another.
type NxNeed struct {
	Target string
	// Projects are patterns, or a folder. Only Nx knows which projects one depends on, so those are "*".
	Projects []string
}

// Needs returns a target's dependsOn, or else that of its defaults.
func (p NxProject) Needs(name string, defaults NxDefaults) []NxNeed {
	target, configuration := p.target(name)
	listed := target.Get("dependsOn")
	if !listed.Exists() {
		listed = defaults[strings.TrimSuffix(name, ":"+configuration)]
	}
	var needs []NxNeed
	for _, entry := range listed.Array() {
		text, ofDependencies := strings.CutPrefix(cmp.Or(entry.Str, entry.Get("target").Str), "^")
		need := NxNeed{Target: text}
		switch projects := entry.Get("projects"); {
		case ofDependencies, entry.Get("dependencies").Bool(), projects.Str == "dependencies":
			need.Projects = []string{"*"}
		case projects.Str == "self", !projects.Exists():
			need.Projects = []string{p.dir}
		default:
			for _, project := range projects.Array() {
				need.Projects = append(need.Projects, project.Str)
			}
		}
		needs = append(needs, need)
		if project, other, named := strings.Cut(entry.Str, ":"); named && !ofDependencies {
			needs = append(needs, NxNeed{other, []string{project}})
		}
	}
	return needs
}

// ComposerScript returns a script of a composer.json between its pre and post scripts, with those that it names.
func ComposerScript(manifest, name, arguments string) []Step {
	var p plan
	scripts := gjson.Get(manifest, "scripts").Map()
	var run func(name, arguments string)
	run = func(name, arguments string) {
		if !p.enter(name) {
			return
		}
		for _, line := range scripts[name].Array() {
			code, special := strings.CutPrefix(line.Str, "@")
			word, rest, _ := strings.Cut(code, " ")
			if special && scripts[word].Exists() {
				run(word, rest+" "+arguments)
			} else if p.affords(arguments, 0) {
				p.steps = append(p.steps, Step{Code: code + " " + arguments})
			}
		}
	}
	run("pre-"+name, "")
	run(name, arguments)
	run("post-"+name, "")
	return p.result()
}
