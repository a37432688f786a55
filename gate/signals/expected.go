package signals

import (
	"slices"

	"gitvow/gitx"
)

// Expect says which changes will be read next, in order, so that git can be asked for many blobs at once.
func (r *Reader) Expect(changes []gitx.Change) {
	r.expected = nil
	for _, change := range changes {
		if !mayHoldSecrets(change.Path) { // the kind that reads most files
			continue
		}
		for _, entry := range []gitx.Entry{change.New, change.Old} {
			if entry.Mode == gitx.ModeFile || entry.Mode == gitx.ModeExecutable {
				r.expected = append(r.expected, entry.Blob)
			}
		}
	}
}

// readExpected reads a blob into the cache together with its neighbours, if it is among those expected soon.
func (c *commit) readExpected(blob gitx.ObjectID) {
	const soon = 4 * gitx.MostAtOnce
	r := c.reader
	at := slices.Index(r.expected[:min(len(r.expected), soon)], blob)
	if at < 0 {
		return
	}
	var blobs []gitx.ObjectID
	for r.expected = r.expected[at:]; len(r.expected) > 0 && len(blobs) < gitx.MostAtOnce; r.expected = r.expected[1:] {
		if next := r.expected[0]; r.texts.get(next) == nil && !slices.Contains(blobs, next) {
			blobs = append(blobs, next)
		}
	}
	r.objects.ReadTexts(blobs, largestFile, func(blob gitx.ObjectID, text string, err error) { c.keep(blob, text, err) })
}
