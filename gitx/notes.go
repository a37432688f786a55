package gitx

import "strings"

// Notes returns the blob of each note under a ref such as refs/notes/ai, by the object that it is about.
func (r *Repo) Notes(ref string) (map[ObjectID]ObjectID, error) {
	lines, err := r.list("\n", "notes", "--ref="+ref, "list")
	notes := make(map[ObjectID]ObjectID, len(lines))
	for _, line := range lines {
		blob, object, _ := strings.Cut(line, " ")
		notes[ObjectID(object)] = ObjectID(blob)
	}
	return notes, err
}
