package main

import "runtime/debug"

// release is set by the linker in a packaged build.
var release string

// version is the release, or else what the Go toolchain recorded of the source.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
