package card

import (
	"bytes"
	"testing"

	"gitvow/gitx"
)

func FuzzIndex(f *testing.F) {
	f.Add("Subject\n\nGitvow-Accepted: edit a by ana scope=x: one\ttwo\n  three\n")
	f.Fuzz(func(t *testing.T, text string) {
		for line := range bytes.Lines(appendDecisions(nil, &gitx.Commit{ID: "c", Message: text})) {
			if bytes.Count(line, []byte{'\t'}) != fieldCount-1 {
				t.Errorf("the message breaks the line %q", line)
			}
		}
		damaged := index{lines: []byte(text)}
		damaged.drop(map[gitx.ObjectID]bool{"c": true})
		if found := damaged.tally([]string{"edit a"}, noBots); len(found) > 1 {
			t.Errorf("got %v", found)
		}
	})
}
