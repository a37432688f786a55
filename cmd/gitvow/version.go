package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// The linker sets these in a packaged build.
var release, releaseCommit string

// version is the release, or else what the Go toolchain recorded of the source.
func version() string { return cmp.Or(release, buildInfo().Main.Version) }

func versionWithCommit() string { return withCommit(version(), buildInfo().Settings) }

func buildInfo() *debug.BuildInfo {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(info, &debug.BuildInfo{})
}

// withCommit adds the source's commit to a version. Go records none for a build outside a clone.
func withCommit(version string, settings []debug.BuildSetting) string {
	commit, changes := releaseCommit, ""
	for _, setting := range settings {
		if setting.Key == "vcs.revision" {
			commit = cmp.Or(commit, setting.Value)
		}
		if setting.Key == "vcs.modified" && setting.Value == "true" {
			changes = ", with uncommitted changes"
		}
	}
	return fmt.Sprintf("%s (commit %.12s%s)", version, cmp.Or(commit, "unknown"), changes)
}
