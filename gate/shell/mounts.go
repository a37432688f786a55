package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
)

// mount is a folder of the host, or a named volume, as a container sees it.
type mount struct {
	source   argv.Word
	target   string
	readOnly bool
}

// VolumeFile is a path in a container that lies in a named volume.
type VolumeFile struct {
	Volume, Path string
}

// mountsOf reads the options of docker run. It leaves out anonymous volumes, which start empty.
func mountsOf(o argv.Options) []mount {
	var mounts []mount
	for _, given := range o.Values("-v --volume") {
		mounts = append(mounts, shortMount(given))
	}
	for _, given := range o.Values("--mount") {
		var m mount
		for field := range strings.SplitSeq(given.Text, ",") {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "source", "src":
				m.source = given.With(value)
			case "target", "destination", "dst":
				m.target = value
			case "readonly", "ro":
				m.readOnly = value != "false" && value != "0"
			}
		}
		mounts = append(mounts, m)
	}
	return slices.DeleteFunc(mounts, func(m mount) bool { return m.source.Text == "" || m.target == "" })
}

// shortMount reads SOURCE:TARGET[:MODES].
func shortMount(given argv.Word) mount {
	drive, rest := paths.Drive(given.Text)
	source, rest, _ := strings.Cut(rest, ":")
	target, modes, _ := strings.Cut(rest, ":")
	return mount{given.With(drive + source), target, slices.Contains(strings.Split(modes, ","), "ro")}
}

// isVolume reports whether the source is a volume's name, which may hold dots but does not start with one.
func (m mount) isVolume() bool {
	return !strings.ContainsAny(m.source.Text, "/\\$`") && !strings.HasPrefix(m.source.Text, ".")
}

// mountTable holds a container's mounts by their targets, and by each folder above those.
type mountTable struct {
	at, below map[string][]mount
}

func (r *reader) mountTable(mounts []mount) mountTable {
	table := mountTable{map[string][]mount{}, map[string][]mount{}}
	for _, m := range mounts {
		if !r.spend(pathCost(argv.Word{Text: m.target})) {
			break
		}
		target := path.Clean(m.target)
		table.at[target] = append(table.at[target], m)
		for dir := target; dir != path.Dir(dir); dir = path.Dir(dir) {
			table.below[path.Dir(dir)] = append(table.below[path.Dir(dir)], m)
		}
	}
	return table
}

// near returns the mounts that a file may reach: the deepest that holds it, and those that may lie below it.
func (t mountTable) near(file File) []mount {
	name := file.Path.Text
	var holding []mount
	for end := len(name); end >= 0 && holding == nil; end = strings.LastIndexByte(name[:end], '/') {
		holding = t.at[cmp.Or(name[:end], "/")]
	}
	if file.Access != Removes || !file.Recursive {
		return holding
	}
	fixed := path.Clean(name)
	if pattern := strings.IndexAny(fixed, `*?[\`); pattern >= 0 {
		fixed = path.Dir(fixed[:pattern])
	}
	holdsIt := func(m mount) bool { return strings.HasPrefix(name+"/", path.Clean(m.target)+"/") }
	return append(slices.Clip(holding), slices.DeleteFunc(slices.Clone(t.below[fixed]), holdsIt)...)
}

// reach returns the part of a mount that a container touches through a file, relative to the mount.
func (m mount) reach(file File) (argv.Word, bool) {
	if m.readOnly && file.Access != Reads {
		return argv.Word{}, false
	}
	target := strings.TrimSuffix(m.target, "/") + "/"
	if strings.HasPrefix(file.Path.Text+"/", target) {
		return file.Path.With(file.Path.Text[min(len(target), len(file.Path.Text)):]), true
	}
	if file.Access != Removes || !file.Recursive || file.Moved {
		return argv.Word{}, false
	}
	// Deleting a folder above the mount empties it too.
	for dir := path.Clean(target); dir != path.Dir(dir); dir = path.Dir(dir) {
		if matched, _ := path.Match(path.Clean(file.Path.Text), dir); matched { // a malformed pattern matches nothing
			return argv.Word{Text: "*", Glob: true}, true
		}
	}
	return argv.Word{}, false
}

// mapMounts gives docker what the commands in its container, from first on, reach through a mount.
func (r *reader) mapMounts(in *invocation, o argv.Options, first int) {
	if !slices.ContainsFunc(r.commands[first:], func(c Command) bool { return len(c.Files) > 0 }) {
		return
	}
	var s service
	composes := o.Has(composeVerb) || strings.HasSuffix(in.tool, "-compose")
	if composes && in.frame.place == Here {
		s = r.composeService(in, o)
	}
	run := r.emitted(in)
	table := r.mountTable(slices.Concat(s.mounts, mountsOf(o)))
	for _, c := range r.commands[first:] {
		for _, file := range c.Files {
			below, relative := strings.CutPrefix(file.Path.Text+"/", unknownDir+"/")
			if relative && s.workdir != "" {
				file.Path.Text, file.Path.Unknown = path.Join(s.workdir, below), strings.ContainsAny(below, "$`")
			}
			if !r.spend(pathCost(file.Path)) {
				return
			}
			for _, m := range table.near(file) {
				if !r.spend(stepCost + pathCost(argv.Word{Text: m.target})) {
					return
				}
				m.give(run, file)
			}
		}
	}
}

// give notes what a container's file is to the docker that starts it, if it is reached through the mount.
func (m mount) give(docker *Command, file File) {
	switch inside, reached := m.reach(file); {
	case !reached:
	case !m.isVolume():
		onHost := strings.TrimSuffix(m.source.Text, "/") + "/" + inside.Text
		file.Path = docker.Abs(inside.Doubting(m.source).With(onHost))
		docker.Files = append(docker.Files, file)
	case file.Access == Removes && !file.Moved:
		docker.VolumeDeletes = append(docker.VolumeDeletes, VolumeFile{m.source.Text, path.Join(m.target, inside.Text)})
	}
}
