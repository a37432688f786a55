//go:build !unix

package disk

import "time"

// ClockTick is the longest that two writes to a file can be apart and still have the same time.
const ClockTick = 2 * time.Second

// ChangeStamp is "" here, where any program can set a file's times back.
func ChangeStamp(string) (stamp string, changed time.Time) { return "", changed }
