package gate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// subject is one thing in a call that rules judge by itself: a simple command, a
// file that is written or read, or a call that has neither.
type subject struct {
	index   int // among the call's subjects, if it is a command
	kind    call.Kind
	command *shell.Command // the command itself, or the one that touches the file
	file    *scene.File
	repo    *gitx.Repo // holds the file or the command's directory; nil if none does
	// path is the file's, slash-separated: relative to repo, or else absolute.
	path   string
	policy *policy.Policy
	// expanded means that the file was found behind a glob. The built-in rules leave those to the commit.
	expanded bool

	spellings []*pattern.Text // of command
	searched  []*pattern.Text // of path
	targets   *[]string       // of command, once a rule has asked
	covered   bool            // by an allow
	waiting   []verdict.Match // the file's matches that raise a finding
}

// byShell reports whether the subject is a file that a shell command touches.
func (sub *subject) byShell() bool { return sub.file != nil && sub.command != nil }

func (j *judgement) findSubjects() {
	s := j.scene
	for i := range s.Script.Commands {
		command := &s.Script.Commands[i]
		j.subjects = append(j.subjects, &subject{index: i, kind: call.Shell, command: command, repo: j.repoOfCommand(command)})
	}
	if len(j.subjects) == 0 && s.Call.Kind == call.Shell {
		j.subjects = append(j.subjects, &subject{kind: call.Shell, command: &shell.Command{Source: s.Call.Command}, repo: s.Repo})
	}
	for _, file := range s.Files() {
		if !isStream(s, file) {
			j.addFile(file)
		}
	}
	if len(j.subjects) == 0 {
		j.subjects = append(j.subjects, &subject{kind: s.Call.Kind, repo: s.Repo})
	}
}

// isStream reports whether a command's file is one such as /dev/null, which no rule is about.
func isStream(s *scene.Scene, file scene.File) bool {
	return file.Command != nil && !file.Path.Unknown && strings.HasPrefix(file.Path.Text, "/dev/") &&
		paths.Of(s.Home, "").Place(filepath.Clean(file.Path.Text)) == paths.Stream
}

// maxExpansion bounds the files of one glob that are judged by name. With more, the call asks.
const maxExpansion = 2000

func (j *judgement) addFile(file scene.File) {
	sub := &subject{kind: call.Edit, command: file.Command, file: &file, path: file.Path.Text}
	if file.Access == shell.Reads {
		sub.kind = call.Read
	}
	j.subjects = append(j.subjects, sub)
	if file.Real == "" {
		return
	}
	folder := filepath.Dir(file.Real)
	if file.Recursive {
		folder = file.Real
	}
	sub.path, sub.repo = filepath.ToSlash(file.Real), j.holder(folder)
	if sub.repo != nil {
		sub.path, _ = sub.repo.Rel(file.Real)
	}
	if file.Path.Glob && j.worthExpanding(sub) {
		names, _ := gitx.Glob(file.Real) // a malformed glob names only itself
		if len(names) > maxExpansion {
			j.crowdedGlob = sub.path
		}
		for _, name := range names[:min(len(names), maxExpansion)] {
			file := file
			file.Path, file.Real = argv.Word{Text: name}, gitx.Resolve(name)
			j.addFile(file)
			j.subjects[len(j.subjects)-1].expanded = true
		}
	}
}

// worthExpanding reports whether a written rule could object to a file behind a glob, and the search is bounded.
func (j *judgement) worthExpanding(sub *subject) bool {
	const maxLevels = 3
	if strings.Count(sub.file.Real, "*/") >= maxLevels {
		return false
	}
	p, err := j.policyOf(cmp.Or(sub.repo, j.scene.Repo))
	return err == nil && slices.ContainsFunc(p.Layers, func(layer *policy.Layer) bool {
		return slices.ContainsFunc(layer.Rules, func(rule policy.Rule) bool {
			return aboutPaths(&rule) && rule.Form != policy.Lines && (rule.Kind == call.Read) == (sub.kind == call.Read)
		})
	})
}

// repoOfCommand returns the worktree that a command acts on, after any cd or git -C.
func (j *judgement) repoOfCommand(command *shell.Command) *gitx.Repo {
	dir := command.Dir
	if git, ok := shell.Git(*command); ok {
		dir = git.Dir
	}
	if command.Remote || dir.Unknown || dir.Text == j.scene.Call.Dir || !filepath.IsAbs(dir.Text) {
		return j.scene.Repo
	}
	return j.holder(scene.Resolve(dir.Text))
}

// holder returns the worktree that holds a resolved folder, or nil.
func (j *judgement) holder(dir string) *gitx.Repo {
	if dir == rootOf(j.scene.Repo) {
		return j.scene.Repo
	}
	repo, known := j.holders[dir]
	if known {
		return repo
	}
	if _, err := gitx.Lstat(dir + string(filepath.Separator) + ".git"); err == nil {
		repo, _ = gitx.Find(dir) // its only error is that there is none
	} else if parent := filepath.Dir(dir); parent != dir {
		repo = j.holder(parent)
	}
	j.holders[dir] = repo
	return repo
}

// builtInName returns the path by which the built-in path rules know an edited
// file. Outside any repository that is its path from the call's directory, if it lies below.
func (j *judgement) builtInName(sub *subject) (string, bool) {
	switch {
	case sub.kind != call.Edit || sub.file == nil || sub.file.Real == "" || sub.expanded:
		return "", false
	case sub.repo != nil:
		return sub.path, true
	case sub.byShell() && paths.Of(j.scene.Home, "").UnderTemp(sub.file.Real):
		return "", false // scratch work
	}
	return strings.TrimPrefix(strings.TrimPrefix(sub.path, filepath.ToSlash(j.scene.Call.Dir)+"/"), "/"), true
}

// commandSpellings returns the texts that match.command sees: the command as
// written, with its words resolved, and with wrappers and global options removed.
func (sub *subject) commandSpellings() []*pattern.Text {
	if sub.spellings == nil && sub.command != nil {
		all := []string{sub.command.Source}
		if len(sub.command.Args) > 0 {
			all = append(all, strings.Join(argv.Texts(sub.command.Args), " "), sub.command.Normal())
		}
		for _, spelling := range slices.Compact(all) {
			sub.spellings = append(sub.spellings, pattern.NewText(spelling))
		}
	}
	return sub.spellings
}

// pathSpellings returns the texts in which a path pattern is searched. The Python
// gitvow searches the path as the agent sent it, which may be absolute or not.
func (sub *subject) pathSpellings() []*pattern.Text {
	if sub.searched == nil {
		for _, spelling := range slices.Compact([]string{sub.path, cmp.Or(filepath.ToSlash(sub.file.Real), sub.path)}) {
			sub.searched = append(sub.searched, pattern.NewText(spelling))
			if sub.file.Recursive {
				sub.searched = append(sub.searched, pattern.NewText(spelling+"/"))
			}
		}
	}
	return sub.searched
}

// part is how a match names the subject.
func (j *judgement) part(sub *subject) string {
	switch {
	case sub.file != nil:
		return sub.path
	case sub.command != nil:
		return sub.command.Source
	case j.scene.Call.URL != "":
		return j.scene.Call.URL
	}
	return j.scene.Call.Tool
}
