package process

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat, counted from the one after the program's name, and the unit of its times.
const (
	fieldParent   = 1
	fieldTerminal = 4
	fieldStart    = 19
	tick          = 10 * time.Millisecond
)

// Inspect returns a running process, if the system shows it.
func Inspect(pid int) (Process, bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	stat, statErr := os.ReadFile(dir + "/stat")
	cmdline, cmdlineErr := os.ReadFile(dir + "/cmdline")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var uptime unix.Timespec
	clockErr := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	if statErr != nil || cmdlineErr != nil || clockErr != nil || len(fields) <= fieldStart {
		return Process{}, false
	}
	p := Process{ID: pid, Args: strings.Split(strings.TrimSuffix(string(cmdline), "\x00"), "\x00")}
	p.Parent, _ = strconv.Atoi(fields[fieldParent])
	p.Terminal, _ = strconv.ParseUint(fields[fieldTerminal], 10, 64)
	p.Birth, _ = strconv.ParseInt(fields[fieldStart], 10, 64)
	p.Started = time.Now().Add(time.Duration(p.Birth)*tick - time.Duration(uptime.Nano()))
	return p, true
}

// openPath returns what one of the process's descriptors leads to, or "" if that is unknown.
func (p Process) openPath(descriptor int) string {
	path, _ := os.Readlink("/proc/" + strconv.Itoa(p.ID) + "/fd/" + strconv.Itoa(descriptor))
	return path
}
