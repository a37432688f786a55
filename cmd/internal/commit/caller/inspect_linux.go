package caller

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat, counted from the one after the program's name, and the unit of its times.
const (
	fieldParent = 1
	fieldStart  = 19
	tick        = 10 * time.Millisecond
)

func inspect(pid int) (process, bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	stat, statErr := os.ReadFile(dir + "/stat")
	cmdline, cmdlineErr := os.ReadFile(dir + "/cmdline")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var uptime unix.Timespec
	if statErr != nil || cmdlineErr != nil || len(fields) <= fieldStart || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return process{}, false
	}
	p := process{args: strings.Split(strings.TrimSuffix(string(cmdline), "\x00"), "\x00")}
	p.parent, _ = strconv.Atoi(fields[fieldParent])
	p.birth, _ = strconv.ParseInt(fields[fieldStart], 10, 64)
	p.started = time.Now().Add(time.Duration(p.birth)*tick - time.Duration(uptime.Nano()))
	return p, true
}
