package paths

import (
	"os"
	"path"
	"runtime"
	"strings"

	"gitvow/gate/argv"
)

// Drive splits off the "C:" or `\\server\share` with which an absolute Windows path begins. Other paths have none.
func Drive(name string) (drive, rest string) {
	if len(name) > 2 && isLetter(name[0]) && name[1] == ':' && isSlash(name[2]) {
		return name[:2], name[2:]
	}
	twoSlashes := runtime.GOOS == "windows" && strings.HasPrefix(name, "//") // elsewhere they are the root
	if !twoSlashes && !strings.HasPrefix(name, `\\`) {
		return "", name
	}
	parts := strings.SplitN(slashed(name[2:]), "/", 3)
	if len(parts) < 2 || parts[0] == "" || parts[1] == "" {
		return "", name
	}
	end := len(`\\\`) + len(parts[0]) + len(parts[1])
	return name[:end], name[end:]
}

// OnDrive reports whether a path is an absolute one of Windows.
func OnDrive(name string) bool {
	drive, _ := Drive(name)
	return drive != ""
}

// IsAbs reports whether a path is absolute on any system.
func IsAbs(name string) bool { return path.IsAbs(name) || OnDrive(name) }

// Clean is path.Clean, except that ".." does not climb off a drive.
func Clean(name string) string {
	if drive, rest := Drive(name); drive != "" {
		return drive + path.Clean("/"+slashed(rest))
	}
	return path.Clean(name)
}

// FromWindows returns the path that a Windows program, working in dir, takes a name for. It has forward
// slashes, except in a leading `\\server\share`, and stays relative if the name is.
func FromWindows(name, dir string) string {
	name = slashed(name)
	if strings.EqualFold(name, "nul") {
		return "/dev/null"
	}
	if strings.HasPrefix(name, "//?/") || strings.HasPrefix(name, "//./") {
		switch name = name[len("//?/"):]; {
		case strings.HasPrefix(strings.ToLower(name), "physicaldrive"):
			return "/dev/disk/" + name
		case strings.HasPrefix(strings.ToLower(name), "unc/"):
			name = "/" + name[len("unc"):]
		}
	}
	name = withoutIgnoredEndings(name)
	here, _ := Drive(dir)
	if server, isShare := strings.CutPrefix(name, "//"); isShare {
		if shared := `\\` + strings.Replace(server, "/", `\`, 1); OnDrive(shared) {
			return localShare(shared)
		}
	}
	switch hasLetter := len(name) > 1 && isLetter(name[0]) && name[1] == ':'; {
	case hasLetter && !OnDrive(name) && strings.EqualFold(name[:2], here): // "C:a" is in that drive's working folder
		return "./" + name[2:]
	case hasLetter:
		return strings.ToUpper(name[:2]) + "/" + strings.TrimPrefix(name[2:], "/")
	case path.IsAbs(name):
		return here + name
	}
	return name
}

// withoutIgnoredEndings drops what Windows ignores at the end of a name: dots, spaces and the default stream.
func withoutIgnoredEndings(name string) string {
	parts := strings.Split(strings.TrimSuffix(name, "::$DATA"), "/")
	for i, part := range parts {
		if trimmed := strings.TrimRight(part, ". "); trimmed != "" {
			parts[i] = trimmed
		}
	}
	return strings.Join(parts, "/")
}

// localShare turns `\\localhost\c$` into the drive that it is.
func localShare(name string) string {
	drive, rest := Drive(name)
	server, share, _ := strings.Cut(strings.ToLower(drive[2:]), `\`)
	if argv.Names("localhost 127.0.0.1").Has(server) && len(share) == 2 && share[1] == '$' && isLetter(share[0]) {
		return strings.ToUpper(share[:1]) + ":/" + strings.TrimPrefix(rest, "/")
	}
	return name
}

// FromShell returns the path that a name stands for in a Unix shell that is working in dir. If that is on a
// drive, the shell is Git Bash, Cygwin or WSL, each of which has its own way to write one.
func FromShell(name, dir string) string {
	switch {
	case !OnDrive(dir) && !OnDrive(name):
		return name
	case !path.IsAbs(name) || strings.HasPrefix(name, "//"):
		name = FromWindows(name, dir)
		if _, inWSL := mounted(dir, "/mnt/"); inWSL && OnDrive(name) && name[1] == ':' {
			return "/mnt/" + strings.ToLower(name[:1]) + name[2:]
		}
		return name
	case Within(name, "/tmp") && OnDrive(os.TempDir()):
		return FromWindows(os.TempDir()+name[len("/tmp"):], dir)
	}
	for _, mounts := range []string{"/", "/cygdrive/", "/mnt/"} {
		if onDrive, ok := mounted(name, mounts); ok {
			return FromWindows(onDrive, dir)
		}
	}
	return name
}

// mounted returns "c:/a" for the path of "c/a" in the folder where drives are mounted.
func mounted(name, mounts string) (string, bool) {
	rest, ok := strings.CutPrefix(name, mounts)
	letter, below, _ := strings.Cut(rest, "/")
	if !ok || len(letter) != 1 || !isLetter(letter[0]) {
		return "", false
	}
	return letter + ":/" + below, true
}

// windowsSpelling returns a path on a drive in lower case and with forward slashes after the drive.
func windowsSpelling(name string) (string, bool) {
	if onDrive, ok := mounted(name, "/mnt/"); ok {
		name = onDrive
	} else if onDrive, ok := mounted(name, "/"); ok && Within(onDrive[2:], "/Users") { // only Git Bash has homes there
		name = onDrive
	}
	drive, rest := Drive(name)
	if drive == "" {
		return "", false
	}
	return strings.ToLower(strings.ReplaceAll(drive, "/", `\`) + "/" + strings.Trim(slashed(rest), "/")), true
}

// windowsTemp returns the temp folder, of Windows or of any user, that is or holds a portable path, or "".
func windowsTemp(name string) string {
	drive, rest := Drive(name)
	temp := "/windows/temp"
	if below, ok := strings.CutPrefix(rest, "/users/"); ok {
		user, _, _ := strings.Cut(below, "/")
		temp = "/users/" + user + "/appdata/local/temp"
	}
	if drive == "" || !Within(rest, temp) {
		return ""
	}
	return drive + temp
}

var (
	windowsTrees   = []string{"/windows", "/program files", "/program files (x86)", "/programdata"}
	windowsFolders = []string{"/users", "/windows/system32"}
)

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isSlash(c byte) bool { return c == '/' || c == '\\' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
