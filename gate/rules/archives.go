package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// maxArchives bounds the archives that judging one line lists.
const maxArchives = 4

// stakeUnpacked notes the files that the line's archives land on. Of one that cannot be listed, it notes the folder.
func (j *judge) stakeUnpacked() error {
	listed := 0
	for i := range j.Script.Commands {
		command := &j.Script.Commands[i]
		u := command.Unpacks
		if u == nil || command.Remote || u.Into.Unknown || !j.mayHoldWork(u.Into.Text) {
			continue
		}
		into := scene.Resolve(u.Into.Text)
		if listed < maxArchives && j.standsAsItIs(command) {
			if j.facts.ListArchive == nil {
				return call.ErrNeedsEngine
			}
			listed++
			if names, err := j.facts.ListArchive(u.Archive.Text); err == nil {
				j.stake(landings(*u, into, names)...)
				continue
			}
		}
		j.stake(keep.Target{Path: into, Perhaps: true})
	}
	return nil
}

func (j *judge) mayHoldWork(dir string) bool {
	_, err := gitx.Stat(dir)
	place := j.layout().Place(scene.Resolve(dir))
	return err == nil && place != paths.InTemp && place != paths.TempFolder
}

// standsAsItIs reports whether a command's archive is one known file that the line does not write.
func (j *judge) standsAsItIs(command *shell.Command) bool {
	archive := command.Unpacks.Archive
	if archive.Unknown || archive.Glob {
		return false
	}
	resolved := scene.Resolve(archive.Text)
	return !slices.ContainsFunc(j.Files(), func(file scene.File) bool {
		return file.Access == shell.Writes && file.Real == resolved
	})
}

func landings(u shell.Unpacking, into string, names []string) []keep.Target {
	var targets []keep.Target
	for _, name := range names {
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
		stripped := u.Strip
		if u.Flat {
			stripped = len(parts) - 1
		}
		if stripped >= 0 && stripped < len(parts) {
			below := path.Clean("/" + path.Join(parts[stripped:]...)) // no name climbs out
			targets = append(targets, keep.Target{Path: filepath.Join(into, below)})
		}
	}
	return targets
}
