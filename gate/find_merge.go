package gate

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// FromEachSide reads a merge. Where a file's change raises nothing, it is read from the other sides too,
// since a resolution that keeps one parent's lines can drop a guard that the other has added.
// Each side holds the changes from one parent.
func (read Signals) FromEachSide(sides [][]gitx.Change) Signals {
	return func(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
		found, err := read(ctx, p, changes)
		if err != nil || len(sides) == 0 {
			return found, err
		}
		quiet := make(map[string]gitx.Change, len(changes.Files))
		for _, change := range changes.Files {
			quiet[change.Path] = change
		}
		for _, side := range sides {
			for _, finding := range found {
				delete(quiet, finding.Path)
			}
			other := changes
			other.Files = slices.DeleteFunc(slices.Clone(side), func(c gitx.Change) bool {
				first, isQuiet := quiet[c.Path]
				return !isQuiet || c == first
			})
			more, err := read(ctx, p, other)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		return found, nil
	}
}
