// Package scene is a call together with what every rule needs to know about it,
// worked out once: its repository, its commands and the files that it touches.
package scene

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/applypatch"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/shell"
	"gitvow/gate/tasks"
	"gitvow/gitx"
)

// Scene is one call in its surroundings.
type Scene struct {
	Call   call.Call
	Home   string
	Repo   *gitx.Repo   // holds the call's directory; nil outside any repository
	Script shell.Script // empty unless the call is a shell line

	// Branch returns Repo's branch, or "".
	Branch func() string
	// Files returns the local files that the call touches, by any tool.
	Files func() []File
	// CheckHooks, if set, returns what keeps git from running gitvow's hooks in a worktree, with the fix.
	// It may repair them, so it is asked only about a commit that nothing has denied.
	CheckHooks func(*gitx.Repo) error
	// Hypothetical means that the call is being replayed: no process may be started for it.
	Hypothetical bool

	named []call.File // the files that the call came with
	yaml  tasks.YAML
}

// File is a local file that a call touches.
type File struct {
	shell.File
	// Real is the absolute path with symlinks and ".." resolved, or "" if the path is unknown.
	Real string
	// Command is the shell command that touches it; nil for other tools.
	Command *shell.Command
}

// Of sets the scene for a call by a user with this home.
func Of(c call.Call, home string) *Scene { return set(&Scene{Call: c, Home: home, named: c.Files}) }

// Replayed is Of for a Hypothetical scene, in which git's configured aliases are not looked up.
func Replayed(c call.Call, home string) *Scene {
	return set(&Scene{Call: c, Home: home, Hypothetical: true, named: c.Files})
}

// ReadTaskfiles reads the line again with a reader of YAML, if it needs one. Without one it fails with
// call.ErrNeedsEngine.
func (s *Scene) ReadTaskfiles(yaml tasks.YAML) error {
	if !s.Script.NeedsYAML {
		return nil
	}
	if yaml == nil {
		return call.ErrNeedsEngine
	}
	s.Call.Files, s.yaml = s.named, yaml
	set(s)
	return nil
}

func set(s *Scene) *Scene {
	c := s.Call
	env := shell.Env{Dir: c.Dir, Home: s.Home, Dialect: c.Dialect, YAML: s.yaml}
	if !s.Hypothetical {
		env.GitAlias, env.Live = gitAlias, true
	}
	if s.Repo != nil {
		env.Root = s.Repo.Root
	} else if repo, err := gitx.Find(c.Dir); !errors.Is(err, gitx.ErrNoRepo) {
		s.Repo, env.Root = repo, repo.Root
	}
	if c.Kind == call.Shell {
		s.Script = shell.Parse(c.Command, env)
		s.Call.Files = append(slices.Clip(c.Files), applypatch.InScript(c.Command, s.Script)...)
	}
	s.Branch = sync.OnceValue(s.branch)
	s.Files = sync.OnceValue(s.files)
	return s
}

// gitAlias asks git, from the nearest repository or else from the root, where the user's own settings still apply.
func gitAlias(dir, name string) string {
	repo, err := gitx.Find(Resolve(dir))
	if err != nil {
		repo = gitx.Outside(string(filepath.Separator))
	}
	definition, _ := repo.Config("alias." + name) // where git cannot read its settings, it cannot run the alias either
	return definition
}

// maxPath is the longest path that a system call accepts.
const maxPath = 4096

// Resolve is gitx.Resolve for an absolute path of any length. One of another system is only cleaned.
func Resolve(path string) string {
	if !filepath.IsAbs(path) && paths.IsAbs(path) {
		return paths.Clean(path)
	}
	if len(path) > maxPath {
		path = filepath.Clean(path)
		if len(path) > maxPath {
			return gitx.Resolve(path[:maxPath])
		}
	}
	return gitx.Resolve(path)
}

func (s *Scene) branch() string {
	if s.Repo == nil {
		return ""
	}
	return s.Repo.Branch()
}

func (s *Scene) files() []File {
	var files []File
	access := shell.Writes
	if s.Call.Kind == call.Read {
		access = shell.Reads
	}
	for _, named := range s.Call.Files {
		path := s.Abs(named.Path)
		files = append(files, File{File: shell.File{Path: argv.Word{Text: path}, Access: access}, Real: Resolve(path)})
	}
	for i := range s.Script.Commands {
		command := &s.Script.Commands[i]
		if command.Remote {
			continue
		}
		for _, touched := range command.Files {
			if touched.Remote {
				continue
			}
			file := File{File: touched, Command: command}
			if !touched.Path.Unknown {
				file.Real = Resolve(touched.Path.Text)
			}
			files = append(files, file)
		}
	}
	return files
}

// Abs makes a tool's path argument absolute. It leaves ".." for gitx.Resolve.
func (s *Scene) Abs(path string) string {
	path = paths.FromShell(path, s.Call.Dir)
	if paths.IsAbs(path) {
		return path
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok { // as some clients' edit tools do
		return s.Home + string(filepath.Separator) + rest
	}
	return s.Call.Dir + string(filepath.Separator) + path
}
