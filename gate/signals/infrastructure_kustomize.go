package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

func isKustomization(file string) bool { return named(file, "kustomization.yaml kustomization.yml") }

// withoutTravellingFiles leaves out of a kustomization its heading, and the entries for files that arrive or go in the
// same commit. Those files tell of it themselves.
func (d *infraFile) withoutTravellingFiles(f *file) {
	const lists argv.Names = "resources components patches patchesStrategicMerge"
	isTold := func(s docSetting) bool {
		list, _, _ := strings.Cut(s.node.keys(), ".")
		if !lists.Has(list) {
			return argv.Names("apiVersion kind").Has(list)
		}
		entry := s.node
		for entry.parent != nil && entry.parent.keys() != list {
			entry = entry.parent
		}
		listed := entry.value + entry.text("path")
		return listed != "" && f.commit.bringsOrTakes(path.Join(path.Dir(f.path), listed))
	}
	for i, r := range d.resources {
		d.resources[i].settings = slices.DeleteFunc(slices.Clone(r.settings), isTold)
	}
}

// bringsOrTakes reports whether the commit adds or deletes a manifest, or a folder's kustomization, where that is
// asked about.
func (c *commit) bringsOrTakes(listed string) bool {
	f := c.byPath[listed]
	if !strings.Contains(path.Base(listed), ".") {
		f = c.byPath[listed+"/kustomization.yaml"]
	}
	if f == nil || f.old.exists == f.new.exists || f.movedAway() {
		return false
	}
	return inPlace(f.path, rules.Infrastructure.Name) && !infraIsTest(f.path) && !f.notOurCode()
}
