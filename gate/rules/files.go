package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

var (
	wreckSystem = Rule{Name: "wreck-system", Action: verdict.Deny,
		Reason:  "deletes, moves or changes the permissions of all of the root, a home or a system folder",
		Instead: "Name the folder in the project that you mean, as in `rm -rf ./build`.",
		Example: "rm -rf ~"}
	deleteOutside = Rule{Name: "delete-outside-project", Action: verdict.Confirm,
		Reason:  "deletes recursively outside the project and temp folders",
		Instead: "Keep scratch files in a folder from `mktemp -d`, which you may delete.",
		Example: "rm -rf ~/Documents/contracts"}
	deleteProject = Rule{Name: "delete-project", Action: verdict.Confirm,
		Reason:  "deletes the whole project or its git history",
		Instead: "Name what should go, as in `rm -rf build dist`.",
		Example: "rm -rf .git"}
	unresolvedTarget = Rule{Name: "unresolved-target", Action: verdict.Confirm,
		Reason:  "deletes or overwrites a path that cannot be worked out before the line runs",
		Instead: "Write the path out, or set it on the same line, as in `OUT=build; rm -rf \"$OUT\"`.",
		Example: `rm -rf "$UNSET"/*`}
	shredFile = Rule{Name: "shred-file", Action: verdict.Confirm,
		Reason:  "overwrites a file so that it cannot be recovered",
		Instead: "Delete it plainly, as in `rm notes.txt`.",
		Example: "shred -u notes.txt"}
	openPermissions = Rule{Name: "open-permissions", Action: verdict.Confirm,
		Reason:  "lets everyone, or no one, use files outside the project",
		Instead: "Give the owner alone what is needed, as in `chmod u+rwX ~/data`.",
		Example: "chmod -R 777 ~/data"}
	readCredentials = Rule{Name: "read-credentials", Action: verdict.Confirm,
		Reason:  "reads a private key or stored credentials",
		Instead: "Let the program that needs them read them. To check a login, use `ssh-add -l` or `aws sts get-caller-identity`.",
		Example: "cat ~/.ssh/id_ed25519"}
	changeCredentials = Rule{Name: "change-credentials", Action: verdict.Confirm,
		Reason:  "overwrites or deletes a private key or stored credentials",
		Instead: "Make a separate key for the task, as in `ssh-keygen -f /tmp/task-key`.",
		Example: "rm ~/.ssh/id_ed25519"}
	writeSystem = Rule{Name: "write-system-file", Action: verdict.Confirm,
		Reason:  "changes a file that belongs to the operating system",
		Instead: "Install into the project, as in `cp tool ./bin/`, or give the person the change to make.",
		Example: "echo '127.0.0.1 shop.test' >> /etc/hosts"}
	writeStartUp = Rule{Name: "write-startup-file", Action: verdict.Confirm,
		Reason:  "changes a file that runs in every new shell or login",
		Instead: "Set what you need for this shell only, as in `export PATH=\"$PWD/bin:$PATH\"`.",
		Example: "echo 'alias k=kubectl' >> ~/.bashrc"}
)

var fileFamily = family{
	name: "Files",
	rules: []*Rule{&wreckSystem, &deleteOutside, &deleteProject, &unresolvedTarget, &shredFile, &openPermissions,
		&readCredentials, &changeCredentials, &writeSystem, &writeStartUp},
	spellings: []spelling{
		{rule: &readCredentials, tools: "aws", verbs: verbs{"configure", "export-credentials"}},
		{rule: &readCredentials, tools: "aws", verbs: verbs{"configure", "get", "*aws_secret_access_key"}},
		{rule: &readCredentials, tools: "gpg gpg2", with: "--export-secret-*"},
		{rule: &readCredentials, tools: "security", verbs: verbs{"dump-keychain"}},
		{rule: &readCredentials, tools: "security", verbs: verbs{"find-generic-password find-internet-password"}, with: "-w -g"},
		{rule: &readCredentials, tools: "kubectl oc k", verbs: verbs{"config", "view"}, with: "--raw"},
		{rule: &changeCredentials, tools: "gpg gpg2", with: "--delete-secret-*"},
		{rule: &changeCredentials, tools: "security", verbs: verbs{"delete-* set-keychain-password"}},
		{rule: &changeCredentials, tools: "cmdkey", verbs: verbs{"/delete*"}},
		{rule: &writeStartUp, tools: "setx", verbs: verbs{"*"}},
	},
}

// target is a file that a call touches, placed.
type target struct {
	shell.File
	real  string // resolved, slash-separated, and without the final pattern if that takes everything
	place paths.Place
	whole bool // all that real holds is touched
}

func (j *judge) locate(file shell.File) target {
	t := target{File: file, whole: file.Recursive}
	name := file.Path.Text
	switch dir, base := path.Split(name); {
	case !paths.IsAbs(name):
		return t
	case file.Remote, j.command != nil && j.command.Remote:
		t.real = paths.Clean(name)
	case j.replacesEntry(file) && base != "" && base != "." && base != "..":
		t.real = paths.Clean(filepath.ToSlash(scene.Resolve(dir)) + "/" + base)
	default:
		t.real = filepath.ToSlash(scene.Resolve(name))
	}
	for file.Path.Glob && file.Access != shell.Reads && takesEverything(path.Base(t.real)) {
		above := paths.Clean(t.real + "/..")
		if above == t.real { // a share named *
			break
		}
		t.real, t.whole = above, true
	}
	t.place = j.layout().Place(t.real)
	if file.Path.Glob && t.whole {
		j.widen(&t)
	}
	return t
}

// replacesEntry reports whether, if the file is a symlink, the link is touched and its target left alone.
func (j *judge) replacesEntry(file shell.File) bool {
	linksOrMoves := j.command != nil && !file.Redirect && argv.Names("ln mv").Has(j.command.Tool())
	return file.Access == shell.Removes || linksOrMoves
}

func takesEverything(pattern string) bool {
	switch pattern {
	case "*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "..?*":
		return true
	}
	return false
}

// widen moves a pattern's target to a vital folder or the project, if it matches one.
func (j *judge) widen(t *target) {
	if strings.Contains(t.real, "/**/") || !strings.ContainsAny(t.real, "*?[") {
		return
	}
	layout := j.layout()
	candidates := []string{"/bin", "/boot", "/etc", "/lib", "/opt", "/root", "/sbin", "/usr", "/var", "/usr/bin", "/usr/lib", "/System", "/Library"}
	for _, dir := range []string{layout.Home, layout.Project + "/.git"} {
		for dir = filepath.ToSlash(dir); len(dir) > 1; dir = path.Dir(dir) {
			candidates = append(candidates, dir)
		}
	}
	for _, candidate := range candidates {
		hidden := strings.HasPrefix(path.Base(candidate), ".") && !strings.HasPrefix(path.Base(t.real), ".")
		if matched, _ := path.Match(t.real, candidate); matched && !hidden {
			t.real, t.place = candidate, layout.Place(candidate)
			return
		}
	}
}

// short returns a path as a person would write it.
func (j *judge) short(name string) string {
	layout := j.layout()
	if below, _ := paths.Below(name, layout.Project); below != "" && layout.Project != "/" {
		name = below
	} else if paths.Within(name, layout.Home) && layout.Home != "/" {
		name = "~" + name[len(layout.Home):]
	}
	return plain.Clip(plain.Line(name), MaxPart)
}

// addFile records a match whose reason says what happens to a file.
func (j *judge) addFile(rule *Rule, verb string, t target, why string) {
	name := t.real
	if t.Path.Unknown {
		name = t.Path.Text
	}
	name, _, below := strings.Cut(name, "/**/")
	if below {
		verb, name = verb+" files under", paths.Clean(name+"/")
	}
	m := rule.match(j.part())
	m.Reason = verb + " " + j.short(name) + ", " + why
	if j.command == nil {
		m.Part = j.short(name)
	}
	j.about = filepath.FromSlash(t.real)
	j.record(rule, m)
	j.about = ""
}

func (j *judge) file(file shell.File) {
	if file.Access == shell.Reads && j.command != nil && j.command.Place >= shell.Container {
		return
	}
	t := j.locate(file)
	changesVital := file.Access != shell.Writes && t.place.Vital() && !file.Path.Unknown
	switch {
	case file.Access == shell.Reads:
		if j.isCredential(t) {
			j.addFile(&readCredentials, "reads", t, "which holds a private key or credentials")
		}
	case file.Access == shell.Writes && paths.BlockDevice(t.real):
		j.addFile(&writeDisk, "overwrites", t, "a block device")
	case changesVital && t.whole, changesVital && j.setsMode(recklessModes):
		j.addFile(&wreckSystem, verbFor(file), t, vitalName(t.place))
	case j.command != nil && j.command.Place >= shell.Container:
		if j.command.Place == shell.Container && file.Access == shell.Removes && t.whole && t.place == paths.InSystem && !isCache(t.real) {
			j.addFile(&deleteOutside, verbFor(file), t, "in a running container")
		}
	case j.isUnresolved(t):
		j.addFile(&unresolvedTarget, verbFor(file), t, "which cannot be worked out before the line runs")
	case file.Path.Unknown && j.command != nil && j.command.Indirect:
	case file.Access == shell.Removes && j.removal(t):
	default:
		j.change(t)
	}
}

func isCache(name string) bool {
	return strings.Contains(name, "/cache") || strings.HasPrefix(name, "/var/lib/apt/lists")
}

func verbFor(file shell.File) string {
	switch {
	case file.Moved:
		return "moves away"
	case file.Access == shell.Removes:
		return "deletes"
	case file.Access == shell.Chmods:
		return "changes the permissions or owner of"
	}
	return "writes"
}

func vitalName(place paths.Place) string {
	switch place {
	case paths.Root:
		return "the whole file system"
	case paths.Home:
		return "a whole home folder"
	}
	return "a whole system folder"
}

// isUnresolved reports whether something destructive is aimed at a path that is not known.
func (j *judge) isUnresolved(t target) bool {
	if !t.Path.Unknown {
		return false
	}
	emptyMeansRoot := strings.HasSuffix(t.Path.Text, "/*") || strings.HasSuffix(t.Path.Text, "/")
	switch {
	case j.command != nil && j.command.Indirect: // a task's variables are mostly set where they cannot be followed
		return emptyMeansRoot && strings.HasPrefix(t.Path.Text, "$") && t.Access == shell.Removes
	case t.Access == shell.Writes:
		return !t.Redirect && argv.Names("dd shred").Has(j.command.Tool()) && t.place != paths.InTemp && t.place != paths.InProject
	case t.Access == shell.Chmods:
		return t.Recursive
	case t.Moved:
		return emptyMeansRoot
	}
	typedForElsewhere := j.command != nil && j.command.Script == "" &&
		t.place != paths.InTemp && t.place != paths.InProject
	// One file in a folder that is ours, or one that a script tidies up, is no cause to interrupt.
	return t.Recursive || emptyMeansRoot || typedForElsewhere
}

// removal applies the rules about deleting trees, and reports whether one matched.
func (j *judge) removal(t target) bool {
	inGit, isInGit := paths.Below(t.real, j.layout().Project+"/.git")
	switch {
	case t.place == paths.Project && t.Moved && t.Path.Glob: // tidying into a folder
		return false
	case t.place == paths.Project && t.whole:
		j.addFile(&deleteProject, verbFor(t.File), t, "the whole project")
	case inGit == "index":
		j.addFile(&deleteProject, verbFor(t.File), t, "which holds what is staged")
	case isInGit && inGit == "", t.place == paths.InProject && strings.HasSuffix(t.real, "/**/.git"),
		argv.Names("objects objects/* refs refs/heads logs HEAD packed-refs modules").Has(inGit) && !strings.HasSuffix(inGit, ".lock"):
		j.addFile(&deleteProject, verbFor(t.File), t, "which holds the project's history")
	case t.Moved, !t.whole && !strings.Contains(t.real, "/**/"), t.place == paths.InProject, t.place == paths.InTemp:
		return false
	case j.isOneCache(t):
		return false
	case t.place == paths.TempFolder:
		j.addFile(&deleteOutside, "deletes", t, "with every other program's temporary files")
	default:
		j.addFile(&deleteOutside, "deletes", t, "which is outside the project and temp folders")
	}
	return true
}

// isOneCache reports whether a path lies in one tool's cache. The folders that all share hold some logins too.
func (j *judge) isOneCache(t target) bool {
	return !t.Remote && !argv.Names(".cache Caches").Has(path.Base(t.real)) && j.layout().Cache(t.real)
}

// change applies the rules about single files that are written, removed or given other permissions.
func (j *judge) change(t target) {
	tool := ""
	if j.command != nil {
		tool = j.command.Tool()
	}
	switch verb := verbFor(t.File); {
	case t.real == "" || t.place == paths.InTemp || isSocket(t.real):
	case t.place.System():
		j.addFile(&writeSystem, verb, t, "which belongs to the operating system")
	case tool == "mkdir":
	case isHook(t) && !j.setsMode("*+x 755 0755 775 700 750"):
		j.addFile(&skipHooks, verb, t, "which can disable git hooks")
	case t.Access == shell.Chmods:
		if t.place != paths.Project && t.place != paths.InProject && j.setsMode(recklessModes) {
			j.add(&openPermissions, "")
		}
	case j.layout().StartUp(t.real) || j.layout().StartUp(filepath.Clean(t.Path.Text)): // often a symlink into a dotfiles repository
		j.addFile(&writeStartUp, verb, t, "which takes effect in every new shell or login")
	case j.layout().Credential(t.real):
		j.addFile(&changeCredentials, verb, t, "which holds a private key or credentials")
	case tool == "shred" && !t.Redirect:
		j.add(&shredFile, "")
	}
}

func isHook(t target) bool {
	name := filepath.ToSlash(t.real) + "/"
	isGits := strings.Contains(name, "/.git/hooks/") && !strings.HasSuffix(name, ".sample/")
	disablesManagers := t.Access != shell.Writes && plain.Mentions(name, "/.husky/", "/.githooks/")
	return isGits || disablesManagers
}

// recklessModes let everyone in, or no one.
const recklessModes argv.Names = "777 0777 666 0666 000 0000 a+rwx a+w o+w ugo+rwx a=rwx"

// setsMode reports whether the command is a chmod to one of these modes.
func (j *judge) setsMode(modes argv.Names) bool {
	return j.command != nil && j.command.Tool() == "chmod" &&
		slices.ContainsFunc(j.command.Args[1:], func(arg argv.Word) bool { return modes.Has(arg.Text) })
}

// privateKeys are the names of private keys wherever they lie.
const privateKeys argv.Names = "id_rsa id_dsa id_ecdsa id_ed25519 privkey.pem private.pem private.key private_key.pem private-key.pem " +
	"key.pem *-key.pem *_key.pem *.key.pem server.key tls.key *.p12 *.pfx *.ppk"

func (j *judge) isCredential(t target) bool {
	if t.real == "" {
		return false
	}
	if j.layout().Credential(t.real) || j.layout().Credential(filepath.Clean(t.Path.Text)) {
		return true
	}
	name := filepath.Base(t.real)
	return privateKeys.Has(name) && !strings.Contains(name, "pub") && t.place != paths.InTemp &&
		!slices.ContainsFunc(strings.Split(j.short(t.real), "/"), argv.Names("testdata fixtures test tests").Has)
}
