package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"}
	for want, settings := range map[string][]debug.BuildSetting{
		"v1.2.0 (commit 3b18e512dba7)":                           {revision, {Key: "vcs.modified", Value: "false"}},
		"v1.2.0 (commit 3b18e512dba7, with uncommitted changes)": {revision, {Key: "vcs.modified", Value: "true"}},
		"v1.2.0 (commit unknown)":                                nil,
	} {
		if got := withCommit("v1.2.0", settings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
