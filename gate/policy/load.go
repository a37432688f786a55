package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

const (
	// Folder holds a repository's policy, below its top.
	Folder = ".gitvow"
	// OrganisationDir holds the policy that applies to everyone on a machine.
	OrganisationDir = "/etc/gitvow"
	// MaxSize bounds a policy file, in bytes.
	MaxSize = 4 << 20
)

// Names are what a policy file may be called.
var Names = []string{"policy.json", "policy.yaml", "policy.yml"}

// LayerNames are the layers that a file can be, from the lowest up.
var LayerNames = []verdict.Layer{verdict.User, verdict.Repository, verdict.Organisation}

// Loader finds and checks the policy files that apply to a user.
type Loader struct {
	Home string
	// Organisation is the folder of the organisation's policy.
	Organisation string
	// OrganisationFile, if set, stands in for the policy in that folder.
	OrganisationFile string
	// Candidate, if set, is a file that stands in, trusted, for every repository's
	// policy. In the user's own folder it stands in for the user's instead.
	Candidate string
	Engines   Engines
	// Fresh reads the files themselves, with their tests and notes, and writes nothing.
	Fresh bool
	// NoGit starts no process, and so does not notice a policy that only git holds.
	NoGit bool
}

// Load returns the policy for a worktree, or for no repository if repo is nil.
func (l Loader) Load(repo *gitx.Repo) (*Policy, error) {
	var layers []Layer
	for _, name := range LayerNames {
		layer, found, err := l.Layer(name, repo)
		if err != nil {
			return nil, err
		}
		if found {
			layers = append(layers, layer)
		}
	}
	p := Stack(repo, l.Engines, layers...)
	p.Home = l.Home
	return p, nil
}

// Dir returns the folder in which a layer's file belongs, or "" if there can be none.
func (l Loader) Dir(name verdict.Layer, repo *gitx.Repo) string {
	switch {
	case name == verdict.Organisation:
		return l.Organisation
	case name == verdict.User && l.Home != "":
		return disk.UserDir(l.Home)
	case name == verdict.User || repo == nil || repo.Root == l.Home: // in a home under git, the folder is the user's
		return ""
	}
	return filepath.Join(repo.Root, Folder)
}

// Layer returns one layer by itself, and whether it has a file.
func (l Loader) Layer(name verdict.Layer, repo *gitx.Repo) (Layer, bool, error) {
	if standIn := l.standIn(name); standIn != "" {
		text, err := readText(standIn)
		if err != nil {
			return Layer{}, false, err
		}
		layer, err := l.parse(name, text)
		return layer, err == nil, err
	}
	dir := l.Dir(name, repo)
	if dir == "" {
		return Layer{}, false, nil
	}
	text, err := find(dir)
	if err == nil && text.path == "" && name == verdict.Repository && !l.NoGit {
		text, err = l.onlyInGit(repo)
	}
	if err != nil || text.path == "" {
		return Layer{}, false, err
	}
	layer, err := l.check(name, text, repo)
	return layer, err == nil, err
}

// standIn returns the file that was named in place of a layer's own, or "".
func (l Loader) standIn(name verdict.Layer) string {
	switch {
	case name == verdict.Organisation:
		return l.OrganisationFile
	case l.Candidate != "" && name == l.candidateLayer():
		return l.Candidate
	}
	return ""
}

func (l Loader) candidateLayer() verdict.Layer {
	if dir, err := filepath.Abs(filepath.Dir(l.Candidate)); err == nil && gitx.Resolve(dir) == gitx.Resolve(disk.UserDir(l.Home)) {
		return verdict.User
	}
	return verdict.Repository
}

// text is the bytes of a policy file. The zero text is no file.
type text struct{ path, content string }

// check turns a file's text into a layer, from its snapshot if that is still good.
func (l Loader) check(name verdict.Layer, text text, repo *gitx.Repo) (Layer, error) {
	l.Fresh = l.Fresh || l.Home == "" // a relative ~/.gitvow would be the repository's own folder
	if !l.Fresh {
		if layer, ok := l.snapshot(name, text).Load(); ok && !slices.ContainsFunc(layer.large, largePin.changed) {
			return layer, nil
		}
	}
	layer, err := l.parse(name, text)
	if err != nil {
		return Layer{}, err
	}
	var inputs []disk.Input
	if name == verdict.Repository {
		inputs, err = l.applyTrust(&layer, repo)
		if err != nil {
			return Layer{}, err
		}
	}
	if !l.Fresh {
		l.snapshot(name, text).Save(layer, inputs...)
	}
	return layer, nil
}

func (l Loader) parse(name verdict.Layer, text text) (Layer, error) {
	if l.Engines.Parse == nil {
		return Layer{}, call.ErrNeedsEngine
	}
	file, err := l.Engines.Parse(text.path, []byte(text.content))
	return Layer{Name: name, Path: text.path, File: file, Trusted: true}, err
}

// find reads the policy file in dir, if there is one.
func find(dir string) (text, error) {
	if _, err := os.Lstat(dir); absent(err) {
		return text{}, nil
	}
	var found string
	for _, name := range Names {
		path := dir + string(filepath.Separator) + name
		if _, err := os.Lstat(path); absent(err) {
			continue
		} else if err != nil {
			return text{}, unreadable(path, err)
		}
		if found != "" {
			return text{}, twins(found, path)
		}
		found = path
	}
	if found == "" {
		return text{}, nil
	}
	return readText(found)
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func twins(path, twin string) *Error {
	return &Error{File: path, Twin: twin, Cause: filepath.Base(twin) + " is in the same folder, so it is unclear which applies",
		Fix: "move the rules into one of them and delete the other"}
}

func readText(path string) (text, error) {
	content, err := gitx.ReadRegular(path, MaxSize)
	if err != nil {
		return text{}, unreadable(path, err)
	}
	return text{path, content}, nil
}

func unreadable(path string, err error) *Error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &Error{File: path, Cause: fmt.Sprintf("cannot be read (%v)", err), Fix: "put a readable policy file there"}
}
