package signals

import (
	"path"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

var containers = kind{rule: &rules.ContainerPrivilege, wants: containerWants, read: readContainers}

const (
	containerImages    argv.Names = "dockerfile dockerfile.* dockerfile-* *.dockerfile containerfile containerfile.*"
	containerDocuments argv.Names = "*.yml *.yaml devcontainer.json .devcontainer.json *.tf *.tofu"
	containerScripts   argv.Names = "*.sh *.bash *.zsh *.ps1 *.mk makefile gnumakefile justfile *.service"
)

const unnamedContainer = "a container"

func containerWants(file string) bool {
	isBareScript := path.Ext(file) == "" && inFolder(file, "bin script scripts")
	mayRun := isBareScript || named(file, containerScripts) || named(file, containerImages) || named(file, containerDocuments)
	return mayRun && !isTest(file)
}

func readContainers(f *file) []signal {
	found := containerSignals(f)
	if f.old.exists || len(found) == 0 {
		return found
	}
	// A new file may only gather what others had. It is still asked about, since it may run elsewhere.
	lostBy := map[string]string{}
	for _, other := range f.commit.files {
		if containerWants(other.path) && !other.movedAway() {
			for _, l := range other.removed() {
				lostBy[l.text] = other.path
			}
		}
	}
	lines := strings.Split(f.new.text(), "\n")
	for i, s := range found {
		if source := lostBy[strings.TrimSpace(lines[min(max(s.line, 1), len(lines))-1])]; source != "" {
			found[i].key, found[i].title = s.title, s.title+", in a line that "+source+" had"
		}
	}
	return found
}

func containerSignals(f *file) []signal {
	switch {
	case !f.new.exists:
		return nil
	case named(f.path, containerImages):
		return containerImageSignals(f)
	case named(f.path, containerDocuments):
		return containerDocumentSignals(f)
	}
	return containerGained(containerCommands(f.path, f.new.text(), 1), containerCommands(f.path, f.old.text(), 1))
}

// containerGained returns the grants that are new. One that only passes to a container with a new name is not.
func containerGained(after, before []signal) []signal {
	title := func(s signal) string { return s.title }
	gained := code.Without(code.Without(after, before, title), code.Without(before, after, title),
		func(s signal) string { return s.key })
	for i := range gained {
		gained[i].key = ""
	}
	return gained
}

// containerGrant is a signal whose key, until containerGained has used it, leaves out the container's name.
func containerGrant(who, setting string, line int) signal {
	return signal{"runs " + quote(who) + " with " + quote(setting), line, setting}
}

// containerSettings are the values that give a container more of its host, in Compose, Kubernetes, devcontainers,
// Terraform and the options of docker run. Keys are as infraWord spells them, and values in lower case.
var containerSettings = []struct{ keys, values argv.Names }{
	{"privileged allowprivilegeescalation hostnetwork hostpid hostipc hostprocess", "true"},
	{"networkmode network net pid pidmode ipc ipcmode uts userns usernsmode cgroup cgroupns", "host"},
	{"runasnonroot", "false"},
	{"runasuser user u containeruser remoteuser", "0 0:* root root:*"},
	{"securityopt", "*unconfined label:disable label=disable no-new-privileges:false no-new-privileges=false"},
	{"procmount", "unmasked"},
	{"groupadd", "docker root 0 $docker* ${docker*"},
	{"container.apparmor.* seccomp.security.*", "unconfined"},
	{"device devices", "/dev/*"},
}

// containerSetting reports whether one value gives a container more of its host.
func containerSetting(file, key, value string) bool {
	key, lower := docWord(key), strings.ToLower(value)
	switch key {
	case "capadd":
		return containerCapability(lower)
	case "v", "volume", "volumes", "mount", "mounts":
		return containerOutside(file, containerMountSource(value))
	}
	for _, row := range containerSettings {
		if row.keys.Has(key) && row.values.Has(lower) {
			return true
		}
	}
	return false
}

// containerCapability leaves out those that Docker gives anyway, which are listed only after all were dropped.
func containerCapability(name string) bool {
	const usual argv.Names = "chown dac_override fowner fsetid kill setgid setuid setpcap net_bind_service " +
		"sys_chroot " +
		"audit_write setfcap {{* [] {}"
	return name != "" && !usual.Has(strings.TrimPrefix(name, "cap_"))
}

// containerMountSource returns the host's side of "source:target" or of "type=bind,source=…".
func containerMountSource(mount string) string {
	for option := range strings.SplitSeq(mount, ",") {
		if key, source, _ := strings.Cut(option, "="); key == "source" || key == "src" {
			return source
		}
	}
	if end := strings.LastIndex(mount, ":/"); end >= 0 {
		return mount[:end]
	}
	if source, _, isPair := strings.Cut(mount, ":$"); isPair {
		return source
	}
	return ""
}

// containerOutside reports whether a path of the host, written in a file, lies outside the project.
func containerOutside(file, source string) bool {
	const idle argv.Names = "/etc/localtime /etc/timezone /dev/null /dev/shm /dev/urandom /tmp/* /path/*"
	const homes argv.Names = "~* $HOME* ${HOME}* $(HOME)* $$HOME* ${localEnv:HOME}* ${localEnv:USERPROFILE}*"
	switch {
	case argv.Names("*docker.sock *docker.sock} *podman.sock *containerd.sock").Has(source), homes.Has(source):
		return true
	case strings.HasPrefix(source, "/"):
		return !idle.Has(path.Clean(source))
	}
	return strings.HasPrefix(source, "..") && strings.HasPrefix(path.Join(path.Dir(file), source), "..")
}

// containerCommands returns what the docker and podman commands of a script grant.
func containerCommands(file, script string, firstLine int) []signal {
	if !plain.Mentions(script, "docker", "podman", "nerdctl", "DOCKER") || !plain.Mentions(script, "run", "create") {
		return nil
	}
	var found []signal
	for _, words := range containerLines(script, firstLine) {
		if argv.Names("echo @echo printf Write-Host").Has(words[0].text) {
			continue
		}
		for at := range words {
			if start := containerRunStart(words[at:]); start > 0 {
				found = append(found, containerOptions(file, unnamedContainer, words[at+start:])...)
			}
		}
	}
	return found
}

// containerRunStart returns where the options of a command that starts a container begin, or 0.
func containerRunStart(words []line) int {
	const programs argv.Names = "*docker *podman nerdctl docker-compose $(DOCKER) ${DOCKER} $DOCKER"
	if !programs.Has(words[0].text) {
		return 0
	}
	for at := 1; at < min(len(words), 3); at++ {
		if argv.Names("run create").Has(words[at].text) {
			return at + 1
		}
		if !argv.Names("container compose").Has(words[at].text) {
			break
		}
	}
	return 0
}

// containerWordSize returns that of the word with which a script begins. Quotes, substitutions and a workflow's
// expressions can hold spaces.
func containerWordSize(text string) (size int) {
	enclosing := [...][2]string{{`"`, `"`}, {"'", "'"}, {"$(", ")"}, {"{{", "}}"}}
	for size < len(text) && strings.IndexByte(" \t\n\f\r", text[size]) < 0 {
		step := 1
		for _, marks := range enclosing {
			if rest, opens := strings.CutPrefix(text[size:], marks[0]); opens {
				if end := strings.IndexByte(rest, marks[1][0]); end >= 0 && strings.HasPrefix(rest[end:], marks[1]) {
					step = len(marks[0]) + end + len(marks[1])
				}
			}
		}
		size += step
	}
	return size
}

func containerWords(text string) []string {
	if strings.HasPrefix(text, "#") {
		return nil
	}
	if !strings.ContainsAny(text, `"'({`) { // as in most lines
		return strings.Fields(text)
	}
	var words []string
	for text != "" {
		size := containerWordSize(text)
		if size > 0 {
			words = append(words, text[:size])
		}
		text = text[max(size, 1):]
	}
	return words
}

// containerLines splits a script into its commands' lines, continued ones joined, and those into words without quotes.
func containerLines(script string, number int) [][]line {
	var all [][]line
	var words []line
	printsUntil := ""
	for text := range strings.Lines(script) {
		text = strings.TrimSpace(text)
		if printsUntil == "" {
			printsUntil = printedTextEnd(text)
		} else if text == printsUntil {
			printsUntil, text = "", ""
		}
		if printsUntil != "" {
			number++
			continue
		}
		body := strings.TrimRight(text, "\\`")
		for _, word := range containerWords(body) {
			if word[0] == '#' {
				break
			}
			word = strings.ReplaceAll(strings.ReplaceAll(word, `"`, ""), "'", "")
			words = append(words, line{strings.TrimSuffix(word, ","), number})
		}
		goesOn := body != text || strings.HasPrefix(text, "#")
		if !goesOn && len(words) > 0 {
			all, words = append(all, words), nil
		}
		number++
	}
	if len(words) > 0 {
		all = append(all, words)
	}
	return all
}

// printedTextEnd returns the word that ends a here-document, if a line opens one that is only shown, as a usage is.
func printedTextEnd(text string) string {
	if !strings.HasPrefix(text, "cat ") {
		return ""
	}
	end, opens := strings.CutPrefix(strings.TrimSpace(strings.Replace(text[len("cat"):], ">&2", "", 1)), "<<")
	end = strings.Trim(end, `-'" `)
	if !opens || strings.ContainsAny(end, " <>|&;") {
		return ""
	}
	return end
}

// containerOptions returns what the options of docker run grant. They end at the image.
func containerOptions(file, who string, words []line) []signal {
	const switches argv.Names = "--rm --detach --interactive --tty --init --read-only --privileged --publish-all " +
		"--no-healthcheck --quiet --no-deps --service-ports -d -i -t -it -ti -itd -dit -dt -di -P -q -T"
	const mostWords = 400
	var found []signal
	words = words[:min(len(words), mostWords)]
	for at := 0; at < len(words); at++ {
		word := words[at]
		if !strings.HasPrefix(word.text, "-") {
			if strings.HasPrefix(word.text, "$") { // it may hold more options
				continue
			}
			break
		}
		option, value, joined := strings.Cut(word.text, "=")
		shown := word.text
		if !joined && switches.Has(option) {
			value = "true"
		} else if !joined && at+1 < len(words) {
			at++
			value, shown = words[at].text, option+" "+words[at].text
		}
		if containerSetting(file, option, value) {
			found = append(found, containerGrant(who, shown, word.number))
		}
	}
	return found
}
