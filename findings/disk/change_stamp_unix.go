//go:build unix

package disk

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// ClockTick is the longest that two writes to a file can be apart and still have the same time.
const ClockTick = 2 * time.Second

// ChangeStamp is Stamp by the time of the last change to a file, which unlike that of its last write no
// program can set back, and also returns that time. It is "" if there is no file, or the system keeps no such time.
func ChangeStamp(path string) (stamp string, changed time.Time) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return "", changed
	}
	changed = time.Unix(stat.Ctim.Unix())
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Size, changed.UnixNano()), changed
}
