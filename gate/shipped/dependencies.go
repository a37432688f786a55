package shipped

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"gitvow/gate/signals"
	"gitvow/providers"
)

// Dependencies answers review_change with each dependency that a manifest
// gains, or begins to take from another source.
func Dependencies(request providers.Request) (providers.Response, error) {
	if request.Question != providers.ReviewChange {
		return providers.Response{Answer: providers.Unknown}, nil
	}
	type change struct{ path, after string }
	var changes []change
	// What any changed manifest had is known, so that renaming or splitting one raises nothing.
	known := map[identity]bool{}
	remarks := []providers.Remark{}
	for _, file := range request.Changes {
		if !signals.IsManifest(file.Path) {
			continue
		}
		before, after, err := readSides(file.Copies)
		if err != nil {
			return providers.Response{}, err
		}
		ecosystem, had, _ := signals.ReadManifest(file.Path, before) // all is new in a manifest that was unreadable
		for _, d := range slices.DeleteFunc(had, nobodyChose) {
			known[identity{ecosystem, d.Name, d.Source}] = true
		}
		if file.File != "" {
			changes = append(changes, change{file.Path, after})
		} else if file.Status != providers.Deleted {
			remarks = append(remarks, unreadable(file.Path, "the file is too large"))
		}
	}
	for _, c := range changes {
		ecosystem, has, err := signals.ReadManifest(c.path, c.after)
		if err != nil {
			remarks = append(remarks, unreadable(c.path, err.Error()))
		}
		for _, d := range slices.DeleteFunc(has, nobodyChose) {
			if id := (identity{ecosystem, d.Name, d.Source}); !known[id] {
				known[id] = true
				remarks = append(remarks, newDependency(d, c.path))
			}
		}
	}
	return providers.Response{Remarks: remarks}, nil
}

// identity leaves out the version and the section: an upgrade or a move trusts nobody new.
type identity struct {
	ecosystem    signals.Ecosystem
	name, source string
}

// nobodyChose reports whether an entry is anything but someone's choice of other people's code.
func nobodyChose(d signals.Dependency) bool {
	isChosen := d.Role == signals.Direct || d.Role == signals.Registry
	return !isChosen || d.InFolder
}

func unreadable(file, cause string) providers.Remark {
	return providers.Remark{Path: file, Title: "unreadable manifest", Evidence: []string{cause}}
}

func newDependency(d signals.Dependency, file string) providers.Remark {
	evidence := []string{fmt.Sprintf("%s, in %s", cmp.Or(d.Version, "any version"), cmp.Or(d.Section, path.Base(file)))}
	if d.Source != "" {
		evidence = append(evidence, "taken from "+d.Source)
	}
	return providers.Remark{Path: file, Line: d.Line, Title: "new dependency " + d.Name, Evidence: evidence}
}
