package gitx

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrForeign reports a path that is not looked up, because it is Foreign.
var ErrForeign = errors.New("it lies on another machine")

// Foreign reports whether a path lies on a Windows server that gitvow was not already working on. Merely looking such
// a path up sends the user's credentials there, so whatever a call names goes through this file before a verdict.
func Foreign(path string) bool {
	if runtime.GOOS != "windows" || serverOf(path) == "" {
		return false
	}
	dir, _ := os.Getwd() // what is not known names no server
	home, _ := os.UserHomeDir()
	return foreignTo(path, dir, home, os.TempDir())
}

// foreignTo reports whether a Windows path names a server that is neither this machine nor that of any folder in use.
func foreignTo(path string, inUse ...string) bool {
	server := serverOf(path)
	if slices.Contains([]string{"", "localhost", "wsl$", "wsl.localhost"}, server) {
		return false
	}
	return !slices.ContainsFunc(inUse, func(dir string) bool { return serverOf(dir) == server })
}

// serverOf returns the server that a Windows path names, in lower case, or "" for a path on a drive. A device
// may lead anywhere, so its whole path counts as a server.
func serverOf(path string) string {
	path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	for _, prefix := range []string{"//?/", "//./", "/??/"} {
		device, ok := strings.CutPrefix(path, prefix)
		if !ok {
			continue
		}
		climbs := strings.Contains(device, "..") // which leaves the drive or the server for another device
		share, isShare := strings.CutPrefix(device, "unc/")
		switch {
		case isShare && !climbs:
			path = "//" + share
		case strings.Index(device, ":") == 1 && !climbs:
			return ""
		default:
			return path
		}
	}
	if !strings.HasPrefix(path, "//") {
		return ""
	}
	server, _, _ := strings.Cut(strings.TrimLeft(path, "/"), "/")
	return server
}

// unlessForeign looks a path up, if that contacts no other machine.
func unlessForeign[T any](path string, lookUp func(string) (T, error)) (found T, err error) {
	if Foreign(path) {
		return found, &fs.PathError{Op: "look up", Path: path, Err: ErrForeign}
	}
	return lookUp(path)
}

// Stat is os.Stat for a path that may be Foreign.
func Stat(path string) (fs.FileInfo, error) { return unlessForeign(path, os.Stat) }

// Lstat is os.Lstat for a path that may be Foreign.
func Lstat(path string) (fs.FileInfo, error) { return unlessForeign(path, os.Lstat) }

// ReadDir is os.ReadDir for a path that may be Foreign.
func ReadDir(path string) ([]fs.DirEntry, error) { return unlessForeign(path, os.ReadDir) }

// Glob is filepath.Glob for a pattern that may be Foreign.
func Glob(pattern string) ([]string, error) { return unlessForeign(pattern, filepath.Glob) }
