package rules

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

var cannotKeep = Rule{Name: "cannot-keep", Action: verdict.Confirm, Lock: ByName,
	Reason:  "destroys something of which no copy can be kept",
	Instead: "Move it aside with mv, and leave the deletion to the person.",
	Example: "rm -r recordings"}

// CannotKeep is the match of a call whose stakes could not be copied.
func CannotKeep(s *scene.Scene, why error) verdict.Match {
	j := judge{Scene: s}
	m := cannotKeep.match(j.part())
	m.Reason = "this cannot be undone, because " + why.Error()
	return m
}

// stake notes what must be kept before the call runs.
func (j *judge) stake(targets ...keep.Target) {
	if j.facts.Stakes != nil && len(targets) > 0 {
		j.facts.Stakes.Layout = *j.layout()
		j.facts.Stakes.Targets = append(j.facts.Stakes.Targets, targets...)
	}
}

// stakeFiles notes the files that a call deletes or overwrites by name.
func (j *judge) stakeFiles() {
	if j.Call.Kind == call.Read {
		return
	}
	mayBeMove := false // a patch names the source of a move without any lines, and then where it lands
	for _, named := range j.Call.Files {
		j.stakeEdit(named, mayBeMove)
		mayBeMove = named.Old == "" && named.New == ""
	}
	j.stakeRemovedWorktrees()
	if j.Call.Kind == call.MCP || j.Call.Kind == call.Other {
		j.stakeArguments()
	}
	files := j.Files()
	for i, file := range files {
		if file.Command == nil || file.Path.Unknown || file.Spares {
			continue
		}
		target := keep.Target{Path: file.Path.Text, Glob: file.Path.Glob, Edited: file.Edits}
		switch {
		case file.Access == shell.Writes:
			j.stakeWritten(file, target)
		case file.Access != shell.Removes:
		case !file.Moved || j.movedToItsEnd(file, files[:i], files[i+1:]):
			target.Tree = file.Recursive
			j.stake(target)
		}
	}
}

// stakeEdit notes a file that a client's own tool changes, unless
// that is a mere edit to a file that git or the start of the turn has.
func (j *judge) stakeEdit(edit call.File, mayBeMove bool) {
	target := keep.Target{Path: scene.Resolve(j.Abs(edit.Path))}
	info, err := gitx.Stat(target.Path)
	if errors.Is(err, gitx.ErrForeign) {
		j.stake(target)
	}
	if err != nil {
		return
	}
	takesMost := int64(len(edit.Old)-len(edit.New)) > info.Size()/2
	replaces := edit.Old == "" || takesMost
	if !replaces && mayBeMove {
		const largestText = 1 << 20
		text, _ := gitx.ReadRegular(target.Path, largestText) // what cannot be read is taken to be replaced
		firstLine, _, _ := strings.Cut(strings.TrimSpace(edit.Old), "\n")
		replaces = !strings.Contains(text, firstLine)
	}
	target.Edited = !replaces
	inWorktree := j.Repo != nil && paths.Within(target.Path, j.Repo.Root)
	if replaces || !inWorktree || keep.Of(j.Home).Unwatched(j.Repo, target.Path) {
		j.stake(target)
	}
}

// stakeRemovedWorktrees notes what goes with a worktree even without --force: its ignored files, and the commits of a
// detached HEAD. Its branch is noted too, since Claude Code deletes that along with it.
func (j *judge) stakeRemovedWorktrees() {
	for _, command := range j.Script.Commands {
		git, isGit := shell.Git(command)
		if !isGit || git.Subcommand != "worktree" || command.Remote {
			continue
		}
		o := git.Parse().Options
		repo, known := j.mayQuery(git)
		if !known || o.Operand(0) != "remove" || unresolved(o.Operands) {
			continue
		}
		for _, other := range otherWorktrees(repo, git, o) {
			j.stake(keep.Target{Path: other.Root, Tree: true})
			j.stakeHead(other)
		}
	}
}

func (j *judge) stakeHead(worktree *gitx.Repo) {
	tip, err := worktree.HeadTip()
	if err != nil { // it has no commit yet
		return
	}
	lost, err := worktree.OnlyOn([]gitx.Tip{tip}, []gitx.Tip{tip})
	if err == nil && len(lost) == 0 {
		return
	}
	if tip.Branch == "" {
		tip.Branch = fmt.Sprintf("detached-%.7s", tip.Commit)
	}
	main, _ := gitx.Find(worktree.Main()) // without it, the worktree's own turns tell whose the commits are
	store := keep.Of(j.Home)
	persons := store.PersonsCommits(worktree, lost) && store.PersonsCommits(cmp.Or(main, worktree), lost)
	j.tips = append(j.tips, keep.Tip{Repo: worktree, Tip: tip, Persons: persons})
}

func (j *judge) stakeWritten(file scene.File, target keep.Target) {
	if file.From.Text == "" || file.From.Unknown {
		if !target.Glob {
			target.Path = j.written(file, target.Path)
		}
		j.stake(target)
		return
	}
	sources, intoFolder := []string{file.From.Text}, false
	if file.From.Glob && !strings.Contains(file.From.Text, "/**/") {
		sources, _ = gitx.Glob(file.From.Text) // a malformed pattern matches nothing
		intoFolder, target.Glob = filepath.Base(file.From.Text) == filepath.Base(target.Path), false
	}
	for _, source := range sources {
		landing := target
		if intoFolder {
			landing.Path = filepath.Join(filepath.Dir(target.Path), filepath.Base(source))
		}
		if !landing.Glob {
			landing.Path, landing.From, landing.Tree = j.written(file, landing.Path), source, true
		}
		j.stake(landing)
	}
}

// written returns what writing to a path replaces: a symlink's target, unless the command replaces the link itself.
func (j *judge) written(file scene.File, path string) string {
	if !file.Redirect && argv.Names("ln mv").Has(file.Command.Tool()) {
		return path
	}
	if path == file.Path.Text {
		return file.Real
	}
	return scene.Resolve(path)
}

// movedToItsEnd reports whether a file is moved to a temp folder, or to where the line then deletes or overwrites it.
func (j *judge) movedToItsEnd(moved scene.File, earlier, later []scene.File) bool {
	if len(later) == 0 || later[0].Command != moved.Command || later[0].Real == "" {
		return false
	}
	const mostLookedAt = 100 // keeps a line of many moves linear
	landing := later[0]
	earlier, later = earlier[max(0, len(earlier)-mostLookedAt):], later[1:min(len(later), mostLookedAt)]
	deletes := func(file scene.File) bool {
		deleted := strings.TrimSuffix(file.Real, string(filepath.Separator)+"*")
		return file.Access == shell.Removes && !file.Moved && paths.Within(landing.Real, deleted)
	}
	if j.layout().Place(landing.Real) == paths.InTemp || slices.ContainsFunc(later, deletes) {
		return true
	}
	makesFolder := func(file scene.File) bool {
		return file.Command != nil && file.Command.Tool() == "mkdir" && paths.Within(file.Real, landing.Real)
	}
	if slices.ContainsFunc(earlier, makesFolder) {
		return false
	}
	overwrites := func(file scene.File) bool {
		return file.Access == shell.Writes && file.Real == landing.Real && !file.Spares && !file.Edits
	}
	return slices.ContainsFunc(later, overwrites) || collide(moved, landing)
}

// collide reports whether several files behind a glob land on one name, where each replaces the one before.
func collide(moved, landing scene.File) bool {
	namesVary := landing.Path.Glob && strings.ContainsAny(landing.Path.Text, "*?[")
	if !moved.Path.Glob || landing.Spares || namesVary {
		return false
	}
	if strings.Contains(moved.Path.Text, "/**/") {
		return true
	}
	sources, _ := gitx.Glob(strings.ReplaceAll(moved.Path.Text, "[!", "[^")) // a malformed pattern matches nothing
	return len(sources) > 1
}

// stakeArguments notes the files that are named to a tool which gitvow knows only by its name.
func (j *judge) stakeArguments() {
	const (
		replacingWords argv.Names = "write overwrite save put create download export"
		editingWords   argv.Names = "edit update replace patch modify move rename copy"
	)
	name := Words(j.Call.Tool[strings.LastIndex(j.Call.Tool, "__")+1:])
	deletes := slices.ContainsFunc(name, (deletingWords + " unlink trash clear clean").Has)
	replaces := deletes || slices.ContainsFunc(name, replacingWords.Has)
	if !replaces && !slices.ContainsFunc(name, editingWords.Has) {
		return
	}
	for _, file := range analyze.ArgumentFiles(j.Scene, "") {
		switch file.Access {
		case shell.Removes:
			j.stake(keep.Target{Path: file.Path.Text, Tree: true})
		case shell.Writes:
			j.stake(keep.Target{Path: file.Real, Edited: !replaces})
		}
	}
}

// keptDatabase returns the file of a SQLite client, if a copy of it undoes whatever the statements do, or else "".
func (j *judge) keptDatabase(tool string, o argv.Options, statements []string) string {
	if j.facts.Stakes == nil || j.command.Remote || !argv.Names("sqlite3 sqlite").Has(tool) || len(o.Operands) == 0 {
		return ""
	}
	reachesOthers := func(text string) bool {
		return plain.Mentions(strings.ToLower(text), "attach", ".op", ".rea", ".con")
	}
	file := j.command.Abs(o.Operands[0])
	if file.Unknown || file.Glob || slices.ContainsFunc(statements, reachesOthers) {
		return ""
	}
	path := scene.Resolve(file.Text)
	if info, err := gitx.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
