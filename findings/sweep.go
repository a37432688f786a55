package findings

import (
	"time"

	"gitvow/findings/disk"
)

// Sweep deletes the unfinished files that killed writers have left in the store.
func (s Store) Sweep(now time.Time) {
	disk.Sweep(s.Dir, now)
	if s.SharedDir != s.Dir {
		disk.Sweep(s.SharedDir, now)
	}
}
