package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/argv"
	"gitvow/gitx"
)

// runner is a program that takes the name of a task, and finds what to run in a file that the command does not name.
type runner struct {
	tools argv.Names
	files string     // in which it looks
	file  argv.Names // options that name another
	dir   argv.Names // options that name the folder in which it looks
	// onlyTasks means that its operands are never paths.
	onlyTasks bool
}

var runners = []runner{
	{"make gmake", "GNUmakefile makefile Makefile", "-f --file --makefile", "-C --directory", true},
	{"just", "justfile Justfile .justfile", "-f --justfile", "-d --working-directory", true},
	{"task", "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml", "-t --taskfile", "-d --dir", true},
	{"rake", "Rakefile rakefile Rakefile.rb", "-f --rakefile", "-C --directory", true},
	{"npm", "package.json", "", "--prefix -C", false},
	{"pnpm yarn bun", "package.json", "", "-C --dir --cwd", false},
	{"composer", "composer.json", "", "-d --working-dir", false},
	{"deno", "deno.json deno.jsonc", "-c --config", "--cwd", false},
	{"cargo", "Cargo.toml build.rs src", "--manifest-path", "-C", false},
}

// wordsIn returns a command's words, and those inside them: an option's value, or the words of "sh -c".
func wordsIn(command []string) []string {
	var all []string
	for _, word := range command {
		all = append(all, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n=;&|<>()'\"", r) })...)
	}
	return all
}

// isShipped reports whether a command runs a provider that gitvow ships. Its name is no path, though
// many repositories have a folder "routes".
func isShipped(command []string) bool {
	return len(command) == 4 && slices.Equal(command[:3], []string{"gitvow", "provider", "run"})
}

// namedPaths returns every repository-relative path that a word of a command
// could name, whether or not it exists: creating one is a change too.
func namedPaths(command []string, repo *gitx.Repo) []string {
	if isShipped(command) {
		return nil
	}
	return inRepository(slices.Concat(wordsIn(command), command), repo)
}

// pathsRun is namedPaths with the files that a runner or "python -m" finds by itself, and without the names of tasks.
func pathsRun(command []string, repo *gitx.Repo) []string {
	if isShipped(command) {
		return nil
	}
	words := wordsIn(command)
	paths := slices.Concat(words, command)
	for i, word := range words {
		rest := argv.Words(words[i+1:])
		if strings.HasPrefix(path.Base(word), "python") {
			paths = append(paths, moduleFiles(argv.Leading(rest, "-m -W -X").Text("-m"))...)
		}
		at := slices.IndexFunc(runners, func(r runner) bool { return r.tools.Has(path.Base(word)) })
		if at < 0 {
			continue
		}
		r := runners[at]
		o := argv.Split(rest, r.file+" "+r.dir)
		if i == 0 && r.onlyTasks {
			tasks := argv.Texts(argv.Split(argv.Words(command[1:]), r.file+" "+r.dir).Operands)
			paths = slices.DeleteFunc(paths, func(p string) bool { return slices.Contains(tasks, p) && !strings.Contains(p, ".") })
		}
		files := argv.Texts(o.Values(r.file))
		if len(files) == 0 {
			files = strings.Fields(r.files)
		}
		for _, file := range files {
			paths = append(paths, path.Join(o.Text(r.dir), file))
		}
	}
	return inRepository(paths, repo)
}

func moduleFiles(module string) []string {
	if module == "" {
		return nil
	}
	stem := strings.ReplaceAll(module, ".", "/")
	return []string{stem, stem + ".py"}
}

func inRepository(paths []string, repo *gitx.Repo) []string {
	var named []string
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = repo.Abs(path)
		}
		if rel, inside := repo.Rel(filepath.Clean(path)); inside && rel != "." && !strings.HasPrefix(rel, "-") {
			named = append(named, rel)
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// pinnedFiles returns the resolved paths of the files that pinning path covers.
func pinnedFiles(path string) []string {
	files := disk.FilesIn(path, Names...)
	for i, file := range files {
		files[i] = gitx.Resolve(file)
	}
	if len(files) == 0 {
		return []string{gitx.Resolve(path)}
	}
	return files
}

// pins reads the files that commands name, each once, and keeps what a snapshot needs to notice a change in them.
type pins struct {
	repo    *gitx.Repo
	digest  func(string) string
	digests map[string]string // by repository-relative path; "" where there is nothing
	inputs  []disk.Input
	large   []largePin
}

// largePin is a pinned file or folder that would take too long to read for each call.
type largePin struct{ path, stamp string }

// of returns the digest of a file, or of the files directly in a folder, as "go run ./folder" would read it.
// A policy in that folder is left out, since only its loosening parts are pinned.
func (p *pins) of(rel string) (string, error) {
	const longestCompared = 128 << 10
	if digest, known := p.digests[rel]; known {
		return digest, nil
	}
	path := p.repo.Abs(rel)
	stamp, changed := pinStamp(path)
	input, err := disk.ReadInput(path, Names...)
	if err != nil {
		p.inputs = append(p.inputs, disk.Input{}) // so that the next call tries again
		return "", err
	}
	content, found := input.Content()
	p.digests[rel] = ""
	if found {
		p.digests[rel] = p.digest(content)
	}
	switch {
	case len(content) <= longestCompared || stamp == "":
		p.inputs = append(p.inputs, input)
	case time.Since(changed) < disk.ClockTick: // a second write could leave the stamp as it is
		p.inputs = append(p.inputs, disk.Input{})
	default:
		p.large = append(p.large, largePin{path, stamp})
	}
	return p.digests[rel], nil
}

// pinStamp returns a text that changes with any file that pinning path covers, and when the last of them
// changed. It is "" where the system cannot tell.
func pinStamp(path string) (stamp string, changed time.Time) {
	for _, file := range pinnedFiles(path) {
		own, at := disk.ChangeStamp(file)
		if own == "" {
			return "", at
		}
		stamp += file + " " + own + "\n"
		if at.After(changed) {
			changed = at
		}
	}
	return stamp, changed
}

func (p largePin) changed() bool {
	stamp, _ := pinStamp(p.path)
	return stamp != p.stamp
}
