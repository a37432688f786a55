package findings

import "slices"

// Signal is one named thing that a change does.
type Signal struct {
	Rule string `json:"rule"`
	// Title says what happened and quotes the code, such as "removes @login_required from remove_project".
	// It is one line, holds no secret, and claims no vulnerability.
	Title string `json:"title"`
	// Line is in the new version of the file: for what was removed, where it stood.
	// In a deleted file it is in the old one.
	Line int `json:"line"`
	// Key identifies what happened, whatever its line, layout and surroundings, so that it is the same in a
	// commit and in a squash of that commit with quiet ones. It is not stored, and may hold a secret's hash.
	Key string `json:"-"`
}

// Rules names the rule that raised a finding, and then the others behind its signals.
func (f Finding) Rules() []string {
	names := []string{f.Rule}
	for _, signal := range f.Signals {
		if !slices.Contains(names, signal.Rule) {
			names = append(names, signal.Rule)
		}
	}
	return names
}
