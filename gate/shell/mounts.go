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

// covered reports whether a file lies in another mount, below this one.
func (m mount) covered(file File, mounts []mount) bool {
	return slices.ContainsFunc(mounts, func(other mount) bool {
		deeper := strings.HasPrefix(path.Clean(other.target), strings.TrimSuffix(m.target, "/")+"/")
		return deeper && strings.HasPrefix(file.Path.Text+"/", path.Clean(other.target)+"/")
	})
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
	mounts := slices.Concat(s.mounts, mountsOf(o))
	for _, m := range mounts {
		for _, c := range r.commands[first:] {
			if !r.spend(1 + len(c.Files)*(len(mounts)+pathCost(argv.Word{Text: m.target}))) {
				return
			}
			for _, file := range c.Files {
				below, relative := strings.CutPrefix(file.Path.Text+"/", unknownDir+"/")
				if relative && s.workdir != "" {
					file.Path.Text, file.Path.Unknown = path.Join(s.workdir, below), strings.ContainsAny(below, "$`")
				}
				switch inside, reached := m.reach(file); {
				case !reached, m.covered(file, mounts):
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
