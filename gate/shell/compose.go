package shell

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/argv"
)

// service is what a project's Compose files say of one of its containers.
type service struct {
	mounts  []mount
	workdir string
}

// composeService reads the service in which "docker compose run" or "exec" starts a command.
func (r *reader) composeService(in *invocation, o argv.Options) service {
	var s service
	files := r.composeFiles(in, o)
	if len(files) > 0 && r.env.YAML == nil {
		r.needsYAML = true
		return s
	}
	mountAt := map[string]int{} // by target, which a later mount takes over
	for _, file := range files {
		base := argv.Word{Text: files[0].dir()} // every file's paths start from the first's
		if dir, given := o.Value("--project-directory"); given {
			base = in.Abs(dir)
		}
		defined := gjson.Get(r.env.YAML(file.text), "services."+gjson.Escape(o.Text(skippedOperand)))
		if dir := defined.Get("working_dir").Str; dir != "" {
			s.workdir = dir
		}
		for _, volume := range defined.Get("volumes").Array() {
			source := argv.Word{Text: volume.Get("source").Str}
			m := mount{source, volume.Get("target").Str, volume.Get("read_only").Bool()}
			if !volume.IsObject() {
				m = shortMount(argv.Word{Text: volume.Str})
			}
			if rest, inHome := strings.CutPrefix(m.source.Text, "~"); inHome {
				m.source.Text = r.env.Home + rest
			}
			if m.source.Text == "" || m.target == "" || strings.Contains(volume.Raw, "$") {
				continue
			}
			if !m.isVolume() {
				m.source = under(base, m.source)
			}
			if at, taken := mountAt[path.Clean(m.target)]; taken {
				s.mounts[at] = m
				continue
			}
			mountAt[path.Clean(m.target)] = len(s.mounts)
			s.mounts = append(s.mounts, m)
		}
	}
	return s
}

// composeFiles returns the files that the command names, or else the nearest usual one with its override.
func (r *reader) composeFiles(in *invocation, o argv.Options) []taskFile {
	var files []taskFile
	add := func(file taskFile, found bool) {
		if found {
			files = append(files, file)
		}
	}
	for _, name := range o.Values("-f --file") {
		add(r.taskFileIn(in.Dir, name.Text))
	}
	if o.Has("-f --file") {
		return files
	}
	add(r.nearestTaskFile(in.Dir, "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"))
	if len(files) > 0 {
		stem := strings.TrimSuffix(files[0].path, path.Ext(files[0].path))
		add(r.taskFileIn(in.Dir, stem+".override.yaml", stem+".override.yml"))
	}
	return files
}
