package process

import (
	"cmp"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Inspect returns a running process, if the system shows it.
func Inspect(pid int) (Process, bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return Process{}, false
	}
	defer func() { _ = windows.CloseHandle(handle) }() // it was only read
	var info windows.PROCESS_BASIC_INFORMATION
	infoErr := windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation,
		unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	var created, unused windows.Filetime
	timesErr := windows.GetProcessTimes(handle, &created, &unused, &unused, &unused)
	if cmp.Or(infoErr, timesErr) != nil {
		return Process{}, false
	}
	args, err := arguments(handle, uintptr(unsafe.Pointer(info.PebBaseAddress)))
	p := Process{ID: pid, Parent: int(info.InheritedFromUniqueProcessId), Args: args, Birth: created.Nanoseconds()}
	p.Started = time.Unix(0, p.Birth)
	return p, err == nil
}

// arguments follows a process's environment block to its command line.
func arguments(handle windows.Handle, block uintptr) ([]string, error) {
	var parameters uintptr
	var line struct { // a UNICODE_STRING, whose address is the other process's
		size    uint16
		address uintptr
	}
	if err := read(handle, block+unsafe.Offsetof(windows.PEB{}.ProcessParameters), &parameters); err != nil {
		return nil, err
	}
	commandLine := parameters + unsafe.Offsetof(windows.RTL_USER_PROCESS_PARAMETERS{}.CommandLine)
	if err := read(handle, commandLine, &line); err != nil {
		return nil, err
	}
	text := make([]uint16, line.size/2+1)
	err := windows.ReadProcessMemory(handle, line.address, (*byte)(unsafe.Pointer(&text[0])), uintptr(line.size), nil)
	if err != nil {
		return nil, err
	}
	return windows.DecomposeCommandLine(windows.UTF16ToString(text))
}

func read[T any](handle windows.Handle, address uintptr, into *T) error {
	return windows.ReadProcessMemory(handle, address, (*byte)(unsafe.Pointer(into)), unsafe.Sizeof(*into), nil)
}

func (Process) openPath(int) string { return "" }
