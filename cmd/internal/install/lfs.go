package install

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"gitvow/cmd/internal/session"
	"gitvow/gitx"
)

// Git LFS wants post-commit too, and "git lfs install" fails unless that file is blank or its own. It judges by the
// first lfsReads bytes less white space (lfs/hook.go in its source), so gitvow's line is indented past them.
const lfsReads = 1024

// besideLFS returns a hook file with gitvow's line where Git LFS accepts it, if Git LFS has a claim on the file.
// theirs is the content without the line.
func besideLFS(path string, theirs []byte) (content []byte, claimed bool) {
	if filepath.Base(path) != string(session.PostCommit) {
		return nil, false
	}
	claimed = isLFSHook(theirs)
	if len(theirs) == 0 && runtime.GOOS != "windows" { // where git runs no script without a shebang
		_, err := exec.LookPath("git-lfs")
		claimed = err == nil
	}
	return appendBlock(theirs, strings.Repeat(" ", lfsReads)+fileLine(session.PostCommit)+"\n"), claimed
}

func isLFSHook(content []byte) bool {
	return bytes.Contains(content, []byte("git lfs post-commit")) &&
		regexp.MustCompile(`\A#!/bin/sh\ncommand -v git-lfs .*\ngit lfs post-commit "\$@"\n\z`).Match(content)
}

// inWayOfLFS reports whether a hook file has gitvow's line where it makes "git lfs install" fail.
func inWayOfLFS(path string) bool {
	content, _, _ := read(path)
	wanted, claimed := besideLFS(path, withoutLine(content))
	return claimed && !bytes.Equal(content, wanted)
}

// displacedByLFS reports whether Git LFS has written its hook over gitvow's, as it does over a blank one.
func displacedByLFS(repo *gitx.Repo) bool {
	dir := filepath.Join(repo.CommonDir, "hooks")
	content, _, _ := read(filepath.Join(dir, string(session.PostCommit)))
	return isLFSHook(content) && hasLine(filepath.Join(dir, string(session.CommitMsg)), session.CommitMsg)
}
