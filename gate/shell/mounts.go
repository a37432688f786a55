package shell

import (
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
		drive, rest := paths.Drive(given.Text)
		source, rest, _ := strings.Cut(rest, ":")
		target, modes, _ := strings.Cut(rest, ":")
		mounts = append(mounts, mount{given.With(drive + source), target, slices.Contains(strings.Split(modes, ","), "ro")})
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

// isVolume reports whether the source is a volume's name, which may hold dots but does not start with one.
func (m mount) isVolume() bool {
	return !strings.ContainsAny(m.source.Text, "/\\$`") && !strings.HasPrefix(m.source.Text, ".")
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

// mapMounts gives docker run what its commands, from first on, reach through a mount.
func (r *reader) mapMounts(in *invocation, o argv.Options, first int) {
	run := r.emitted(in)
	for _, m := range mountsOf(o) {
		for _, c := range r.commands[first:] {
			if !r.spend(1 + len(c.Files)*pathCost(argv.Word{Text: m.target})) {
				return
			}
			for _, file := range c.Files {
				switch inside, reached := m.reach(file); {
				case !reached:
				case !m.isVolume():
					onHost := strings.TrimSuffix(m.source.Text, "/") + "/" + inside.Text
					file.Path = run.Abs(inside.Doubting(m.source).With(onHost))
					run.Files = append(run.Files, file)
				case file.Access == Removes && !file.Moved:
					deleted := VolumeFile{m.source.Text, path.Join(m.target, inside.Text)}
					run.VolumeDeletes = append(run.VolumeDeletes, deleted)
				}
			}
		}
	}
}
