package agents

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/call"
)

// LazyFootprint is Footprint for a gate, worked out once and only if a call needs it.
func LazyFootprint(getenv func(string) string) func() call.Footprint {
	return sync.OnceValue(func() call.Footprint { return Footprint(getenv) })
}

// Footprint returns what self-protection guards of every client.
func Footprint(getenv func(string) string) call.Footprint {
	all := call.Footprint{Markers: []string{anyAgentMarker}}
	for _, spec := range specs {
		for _, marker := range spec.Markers {
			name, _, _ := strings.Cut(marker, "=")
			all.Markers = append(all.Markers, name)
		}
		all.Markers = append(all.Markers, spec.ShellDetails...)

		setup := &spec.Setup
		nested := strings.Contains(setup.Folder, "/") // a folder such as .config is mostly someone else's
		for _, file := range setup.Guarded {
			all.Settings = append(all.Settings, call.Setting{Path: setup.Folder + "/" + file, Seldom: nested})
		}
		for _, file := range setup.GuardedInRepo {
			all.Settings = append(all.Settings, call.Setting{Path: file, Seldom: true})
		}
		all.MachineSettings = append(all.MachineSettings, setup.machineSettings(getenv)...)
		for _, glob := range setup.Transcripts {
			all.Transcripts = append(all.Transcripts, setup.Folder+"/"+glob)
			if moved := setup.movedFolder(getenv); moved != "" {
				all.Transcripts = append(all.Transcripts, path.Join(filepath.ToSlash(moved), glob))
			}
		}
		for _, subcommands := range setup.OffCommands {
			all.Switches = append(all.Switches, call.Switch{Program: string(spec.Agent), Subcommands: subcommands})
		}
		if len(setup.OffFlags) > 0 {
			all.Starts = append(all.Starts, call.Start{
				Programs: append([]string{string(spec.Agent)}, setup.Commands...), Flags: setup.OffFlags,
				Variables: append([]string{setup.RepoOffVariable, setup.FolderVariable}, setup.OffVariables...),
			})
		}
	}
	return all
}

// machineSettings returns the folders of the managed settings, and the files that variables have moved.
func (s *Setup) machineSettings(getenv func(string) string) []string {
	var paths []string
	for _, file := range []string{s.Managed.Linux, s.Managed.Darwin, s.Managed.Here(), s.Locks.Here()} {
		if file != "" {
			paths = append(paths, path.Dir(filepath.ToSlash(file)))
		}
	}
	if moved := s.movedFolder(getenv); moved != "" {
		for _, file := range s.Guarded {
			paths = append(paths, path.Join(filepath.ToSlash(moved), file))
		}
	}
	if home := cmp.Or(getenv("HOME"), getenv("USERPROFILE")); home != "" {
		for _, file := range s.GuardedInHome {
			paths = append(paths, path.Join(filepath.ToSlash(home), file))
		}
	}
	for _, variable := range s.GuardedVariables {
		if file := getenv(variable); filepath.IsAbs(file) {
			paths = append(paths, path.Clean(filepath.ToSlash(file)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
