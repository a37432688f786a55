// Package paths says where a path lies and what kind of file it names.
//
// Every path given to it is absolute, with symlinks and ".." already resolved.
// Answers come from the path's text alone, so they hold for files that do not
// exist yet, and Linux, macOS and Windows folders are known on every system.
package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gitx"
)

// Place is the part of a machine in which a path lies.
type Place int

// The places. A path is in exactly one.
const (
	Elsewhere    Place = iota // none of the others, such as /srv/data
	Root                      // the top of a file system
	Home                      // the user's home, another user's, or a folder that holds the user's
	SystemFolder              // a folder that the machine cannot lose: /etc, /usr/bin, /opt
	InSystem                  // a file or folder that belongs to the operating system: /etc/hosts
	InHome                    // below the user's home, outside the project
	Project                   // the project's top folder
	InProject                 // below it
	TempFolder                // a temp folder itself: /tmp
	InTemp                    // below one
	Stream                    // keeps nothing that is written to it: /dev/null, /dev/stderr
)

// Vital reports whether losing the place, or all that it holds, wrecks an account or a machine.
func (p Place) Vital() bool { return p == Root || p == Home || p == SystemFolder }

// System reports whether the place belongs to the operating system.
func (p Place) System() bool { return p == Root || p == SystemFolder || p == InSystem }

// Layout is the resolved folders that differ between users. Any may be empty.
type Layout struct {
	Home, Project string
	Temp          string // a temp folder beside the well-known ones
}

// Of returns the layout for a user's home and a project's resolved top folder, which may be empty.
func Of(home, project string) Layout {
	layout := Layout{Project: project}
	if filepath.IsAbs(home) {
		layout.Home = gitx.Resolve(home)
	} else if OnDrive(home) {
		layout.Home = Clean(home)
	}
	if temp := os.TempDir(); temp != "/tmp" && filepath.IsAbs(temp) {
		layout.Temp = gitx.Resolve(temp)
	}
	return layout
}

// Place returns where path lies. A home or project under a temp or system
// folder is still a home or project, but a repository whose top is itself
// vital, as with dotfiles or /etc under git, does not count as a project.
func (l Layout) Place(path string) Place {
	path = portable(path)
	home, project := portable(l.Home), portable(l.Project)
	if place, ok := vital(path, home); ok {
		return place
	}
	if _, tooBig := vital(project, home); !tooBig && Within(path, project) {
		if path == project {
			return Project
		}
		return InProject
	}
	temp := l.tempFolder(path)
	switch {
	case Within(path, home) && home != "/" && len(home) >= len(temp):
		return InHome
	case temp == path:
		return TempFolder
	case temp != "" && Within(project, path):
		return Elsewhere // removing it takes the project too
	case temp != "":
		return InTemp
	case isStream(path):
		return Stream
	}
	drive, rest := Drive(path)
	trees := systemTrees
	if drive != "" {
		trees = windowsTrees
	}
	if slices.ContainsFunc(trees, func(tree string) bool { return Within(rest, tree) }) {
		return InSystem
	}
	return Elsewhere
}

// UnderTemp reports whether path lies below a temp folder, even as part of a home or project there.
func (l Layout) UnderTemp(path string) bool {
	path = portable(path)
	temp := l.tempFolder(path)
	return temp != "" && temp != path
}

func vital(path, home string) (Place, bool) {
	drive, rest := Drive(path)
	trees, folders, homes := systemTrees, systemFolders, argv.Names("/home /Users")
	if drive != "" {
		trees, folders, homes = windowsTrees, windowsFolders, "/users"
	}
	parent, _ := split(rest)
	switch {
	case rest == "/":
		return Root, true
	case slices.Contains(trees, rest) || slices.Contains(folders, rest):
		return SystemFolder, true
	case Within(home, path) || homes.Has(parent):
		return Home, true
	}
	return Elsewhere, false
}

// tempFolder returns the temp folder that is or holds path, or "".
func (l Layout) tempFolder(path string) string {
	for _, temp := range tempFolders {
		if Within(path, temp) {
			return temp
		}
	}
	temp := portable(l.Temp)
	if _, tooBig := vital(temp, portable(l.Home)); !tooBig && Within(path, temp) {
		return temp
	}
	return windowsTemp(path)
}

// Within reports whether path is dir or lies below it. Nothing lies within "".
func Within(path, dir string) bool {
	_, within := Below(path, dir)
	return within
}

// Same reports whether two clean paths are one.
func Same(a, b string) bool { return len(a) == len(b) && Within(a, b) }

// Below returns the slash-separated path from dir, which is "" for dir itself, and whether path is within dir.
// On a drive, neither case nor the kind of slash matters.
func Below(path, dir string) (string, bool) {
	if dir == "" || len(path) < len(dir) {
		return "", false
	}
	start, rest := path[:len(dir)], path[len(dir):]
	same := start == dir
	if OnDrive(dir) {
		dir, rest = slashed(dir), slashed(rest)
		same = strings.EqualFold(slashed(start), dir)
	}
	below, atSlash := strings.CutPrefix(rest, "/")
	atBoundary := atSlash || rest == "" || dir[len(dir)-1] == '/'
	if !same || !atBoundary {
		return "", false
	}
	return below, true
}

// portable spells a path as the tables do: with forward slashes, in lower case
// if it is on a drive, and without the /private that macOS puts before /etc, /tmp and /var.
func portable(path string) string {
	if onDrive, ok := windowsSpelling(path); ok {
		return onDrive
	}
	path = filepath.ToSlash(path)
	const linked argv.Names = "/etc /etc/* /tmp /tmp/* /var /var/*"
	if rest, ok := strings.CutPrefix(path, "/private"); ok && linked.Has(rest) {
		return rest
	}
	return path
}

func split(path string) (parent, name string) {
	cut := strings.LastIndexByte(path, '/')
	return path[:max(cut, 0)], path[cut+1:]
}

func isStream(path string) bool {
	parent, name := split(path)
	switch parent {
	case "/dev":
		return slices.Contains(streams, name)
	case "/dev/fd", "/dev/pts":
		return true
	}
	// On Linux /dev/stdout resolves to /proc/PID/fd/1, and on to "pipe:[N]" beside it.
	return strings.HasPrefix(parent, "/proc/") && strings.HasSuffix(parent, "/fd")
}

var (
	// systemTrees belong to the operating system with all that they hold.
	systemTrees = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/libx32", "/nix", "/proc", "/root",
		"/run", "/sbin", "/snap", "/sys", "/usr", "/var",
		"/Applications", "/Library", "/System", "/private",
		"/Program Files", "/Program Files (x86)", "/ProgramData", "/Windows",
	}
	// systemFolders are vital themselves, whatever is true of the things in them.
	systemFolders = []string{
		"/home", "/media", "/mnt", "/opt", "/srv", "/Users", "/Volumes", "/opt/homebrew",
		"/boot/efi", "/nix/store", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec",
		"/usr/libx32", "/usr/local", "/usr/sbin", "/usr/share", "/var/db", "/var/lib", "/var/log",
		"/System/Library", "/Windows/System32",
	}
	tempFolders = []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm", "/data/local/tmp"}
	streams     = []string{"null", "zero", "full", "random", "urandom", "stdin", "stdout", "stderr", "tty"}
)
