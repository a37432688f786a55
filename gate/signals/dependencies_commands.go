package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// installers take packages from a registry to which anyone may publish. A distribution's own are left out.
var installers = []struct {
	programs, verbs argv.Names
	ecosystem       Ecosystem
}{
	{"npm pnpm yarn bun", "install i add", "npm"},
	{"pip pip3 pipx uv", "install add", "python"},
	{"poetry", "add", "python"}, // whose install takes only the names of groups
	{"go", "install", "go"},
	{"cargo", "install binstall", "cargo"},
	{"gem", "install", "ruby"},
	{"composer", "require", "composer"},
	{"dotnet", "install", "nuget"},
}

// installation is a package, a source or a script that a command brings in.
type installation struct {
	Dependency
	ecosystem Ecosystem // empty for a script
}

func mayInstall(file string) bool {
	runs := named(file, containerImages) || named(file, containerScripts)
	return runs && !isTest(file) && !inFolder(file, depForeign)
}

// readInstalls names what a Dockerfile or a script installs that is new to the repository.
func readInstalls(f *file) (found []signal) {
	if !mayInstall(f.path) || len(f.added()) == 0 || f.notOurCode() || len(installations(f.new)) == 0 {
		return nil
	}
	added := code.Without(installations(f.new), installations(f.old), installation.key)
	if len(added) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, script := range f.earlierNeighbours(mayInstall) {
		for _, old := range installations(script) {
			seen[old.key()] = true
		}
	}
	for _, in := range added {
		isListed := in.ecosystem != "" && len(found) < mostLookedUp && f.repositoryHas(in.ecosystem, in.Dependency)
		if seen[in.key()] || isListed {
			continue
		}
		seen[in.key()] = true
		title := "installs the " + string(in.ecosystem) + " package " + in.Name
		switch in.Role {
		case InstallScript:
			title = "runs a downloaded script from " + in.Name
		case Registry:
			title = in.title(nil)
		case Resolved:
			title = "downloads a file from " + in.Source
		case Direct, Indirect, Own, Patched:
		}
		found = append(found, signal{title, in.Line, in.key()})
	}
	return found
}

// earlierNeighbours returns the parent's versions of the file, of the commit's others and of those beside it, as far
// as they are of one sort and within a fixed bound.
func (f *file) earlierNeighbours(isOfSort func(path string) bool) []*version {
	const most = 40
	all := []*version{f.old}
	for _, other := range f.commit.files {
		all = append(all, other.old)
	}
	for _, entry := range f.commit.list(path.Dir(f.path)) {
		all = append(all, f.commit.version(path.Join(path.Dir(f.path), entry.Name), entry.Entry))
	}
	all = slices.DeleteFunc(all, func(v *version) bool { return !isOfSort(v.path) })
	return all[:min(len(all), most)]
}

func installations(v *version) []installation {
	return remember(v, "installations", func() []installation { return readInstallations(v) })
}

func readInstallations(v *version) (all []installation) {
	if !plain.Mentions(v.text(), "install", " add ", " i ", " require ", "curl ", "wget ", "ADD ") {
		return nil
	}
	isImage := named(v.path, containerImages)
	for _, words := range containerLines(v.text(), 1) {
		for len(words) > 0 {
			end := slices.IndexFunc(words, func(w line) bool { return argv.Names("&& || *;").Has(w.text) }) + 1
			if end == 0 {
				end = len(words)
			}
			brought := installedBy(words[:end])
			if isImage && len(brought) == 0 {
				brought = downloadedFile(words[:end])
			}
			all, words = append(all, brought...), words[end:]
		}
	}
	return all
}

// installedBy reads one command or pipeline.
func installedBy(words []line) []installation {
	const leading argv.Names = "RUN sudo then do else if ! { ( exec time python python3 python3.* -* *=*"
	start := slices.IndexFunc(words, func(w line) bool { return !leading.Has(w.text) })
	if start < 0 {
		return nil
	}
	program, operands := path.Base(strings.TrimPrefix(words[start].text, "@")), words[start+1:]
	if argv.Names("curl wget sh bash").Has(program) {
		return downloadedScript(words[start:])
	}
	const reach = 3 // as in "uv tool install" and "yarn global add"
	for _, row := range installers {
		verb := slices.IndexFunc(operands[:min(len(operands), reach)], func(w line) bool { return row.verbs.Has(w.text) })
		runsScript := len(operands) > 0 && argv.Names("run exec dlx x python workload new").Has(operands[0].text)
		if row.programs.Has(program) && verb >= 0 && !runsScript {
			return installedPackages(row.ecosystem, operands[verb+1:])
		}
	}
	return nil
}

// downloadedFile returns where a command of a Dockerfile fetches something from, which the image then holds or trusts.
func downloadedFile(words []line) []installation {
	const leading argv.Names = "RUN sudo -*"
	start := slices.IndexFunc(words, func(w line) bool { return !leading.Has(w.text) })
	address := slices.IndexFunc(words, func(w line) bool { return strings.HasPrefix(w.text, "https://") })
	if start < 0 || address < 0 || !argv.Names("curl wget ADD").Has(words[start].text) {
		return nil
	}
	source := downloadSource(words[address].text)
	if !isRemoteHost(source) || strings.Contains(source, "$") {
		return nil
	}
	return []installation{{Dependency: Dependency{Role: Resolved, Source: source, Line: words[address].number}}}
}

func downloadSource(address string) string {
	return depSource(strings.Replace(address, "raw.githubusercontent.com", "github.com", 1))
}

func downloadedScript(words []line) []installation {
	var texts []string
	address := line{}
	for _, w := range words {
		texts = append(texts, w.text)
		if at := strings.Index(w.text, "http"); at >= 0 && address.text == "" {
			address = line{strings.TrimRight(w.text[at:], ")"), w.number}
		}
	}
	source := downloadSource(address.text)
	if source == "" || !ciDownload().MatchString(strings.Join(texts, " ")) {
		return nil
	}
	return []installation{{Dependency: Dependency{Role: InstallScript, Name: source, Line: address.number}}}
}

func installedPackages(ecosystem Ecosystem, operands []line) (all []installation) {
	const sources argv.Names = "--index-url --extra-index-url --index -i --find-links --registry --source --git"
	const valued argv.Names = "-r -c -e -t -p -v -w -F -C --requirement --constraint --editable --target --python " +
		"--prefix --root --version --filter --workspace --path --features --bin --tag --rev --branch --cache* --omit " +
		"--*-dir --*-binary --platform --*timeout --retries --group --extra --cwd --*-strategy --linker --backend " +
		"--tool-path --config-setting*"
	// These come with their language.
	const given argv.Names = "npm pnpm yarn corepack pip setuptools wheel bundler"
	for at := 0; at < len(operands); at++ {
		word := operands[at]
		option, value, joined := strings.Cut(strings.TrimSuffix(word.text, ";"), "=")
		if strings.ContainsAny(word.text[:min(len(word.text), 1)], "|&<>") || strings.HasPrefix(word.text, "2>") {
			break
		}
		takesValue := sources.Has(option) || valued.Has(option)
		takesValue = takesValue && option != "--no-cache-dir"
		if takesValue && !joined && at+1 < len(operands) {
			at++
			value = operands[at].text
		}
		d := Dependency{Name: installedName(ecosystem, option), Line: word.number}
		if sources.Has(option) && strings.Contains(value, "://") {
			d.Role, d.Source = Registry, depSource(value)
		}
		if d.Source != "" || d.Name != "" {
			all = append(all, installation{d, ecosystem})
		}
	}
	return slices.DeleteFunc(all, func(in installation) bool { return given.Has(in.Name) })
}

// installedName returns the package that an operand names, or "" for an option, a path, a file or a variable.
func installedName(ecosystem Ecosystem, operand string) string {
	if operand == "" || strings.ContainsAny(operand[:1], "-./~$") {
		return ""
	}
	name := operand
	if end := strings.IndexAny(operand[1:], "@<>~![:)"); end >= 0 {
		name = operand[:end+1]
	}
	hasOwner := strings.HasPrefix(name, "@") || ecosystem == "go" || ecosystem == "composer"
	switch {
	case strings.ContainsAny(name, "$*{ "), named(name, "*.whl *.tgz *.gz *.gem *.txt http https git+* file"),
		strings.Contains(name, "/") != hasOwner:
		return ""
	case ecosystem == "python":
		return pythonName(name)
	case ecosystem == "nuget":
		return strings.ToLower(name)
	case ecosystem == "go":
		module, _, _ := strings.Cut(name, "/cmd/")
		return goModuleName(module)
	}
	return name
}
