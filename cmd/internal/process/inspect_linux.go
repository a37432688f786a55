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
	if statErr != nil || cmdlineErr != nil || len(fields) <= fieldStart || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return Process{}, false
	}
	p := Process{ID: pid, Args: strings.Split(strings.TrimSuffix(string(cmdline), "\x00"), "\x00")}
	p.Parent, _ = strconv.Atoi(fields[fieldParent])
	p.Terminal, _ = strconv.ParseUint(fields[fieldTerminal], 10, 64)
	p.Birth, _ = strconv.ParseInt(fields[fieldStart], 10, 64)
	p.Started = time.Now().Add(time.Duration(p.Birth)*tick - time.Duration(uptime.Nano()))
	return p, true
}

// OnTerminal reports whether the process's standard input and output are both known to be terminals.
func (p Process) OnTerminal() bool {
	for _, stream := range []string{"0", "1"} {
		device, _ := os.Readlink("/proc/" + strconv.Itoa(p.ID) + "/fd/" + stream) // unreadable is unknown
		if !strings.HasPrefix(device, "/dev/pts/") && !strings.HasPrefix(device, "/dev/tty") {
			return false
		}
	}
	return true
}
