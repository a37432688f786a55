package gitx

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// Scratch makes a repository in dir that reads this one's objects, and has no files yet.
func (r *Repo) Scratch(dir string) (*Repo, error) {
	format, err := r.line("rev-parse", "--show-object-format")
	if err != nil {
		return nil, err
	}
	outside := Repo{Root: filepath.Dir(dir)}
	if _, err := outside.run("init", "--quiet", "--template=", "--object-format="+format, dir); err != nil {
		return nil, err
	}
	scratch, err := Find(dir)
	if err != nil {
		return nil, err
	}
	alternates := filepath.Join(scratch.GitDir, "objects", "info", "alternates")
	return scratch, os.WriteFile(alternates, []byte(filepath.Join(r.CommonDir, "objects")+"\n"), 0o600)
}

// ResetTo makes the HEAD, index and files of a Scratch repository those of a commit. No checkout hook runs.
func (r *Repo) ResetTo(commit ObjectID) error {
	_, err := r.run("reset", "--quiet", "--hard", "--no-recurse-submodules", string(commit), "--")
	return err
}

// MergeTexts merges versions of a file line by line, and reports whether that needed no decision.
func (r *Repo) MergeTexts(base []byte, versions [][]byte) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "gitvow-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	files := []string{filepath.Join(dir, "ours"), filepath.Join(dir, "base"), filepath.Join(dir, "theirs")}
	merged = versions[0]
	for _, version := range versions[1:] {
		for i, content := range [][]byte{merged, base, version} {
			if err := os.WriteFile(files[i], content, 0o600); err != nil {
				return nil, false, err
			}
		}
		merged, err = r.run(append([]string{"merge-file", "--stdout", "--quiet"}, files...)...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 { // conflicts, or binary content
			return nil, false, nil
		}
		if err != nil {
			return nil, false, err
		}
	}
	return merged, true, nil
}
