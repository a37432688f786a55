package gitx

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Config returns a setting as git sees it in this worktree, or "" if it is unset.
func (r *Repo) Config(key string) (string, error) {
	value, err := r.line("config", "--get", key)
	if saidNo(err) {
		return "", nil
	}
	return value, err
}

// Identity is who git says the user is.
type Identity struct {
	Name, Email string
}

// Shell says who has set up the environment of this process.
type Shell bool

const (
	// PersonsShell is one whose variables are the user's own choice.
	PersonsShell Shell = false
	// AgentsShell is one in which an agent can replace the identity or hide the user's
	// files. Its variables count only where no file names anyone.
	AgentsShell Shell = true
)

// Identity returns who the user is; either part may be empty. Settings come before GIT_AUTHOR_NAME
// and its kin, because git sets those for its hooks to the commit's author, who may be someone else.
func (r *Repo) Identity(shell Shell) (Identity, error) {
	var stderr bytes.Buffer
	cmd := r.command("config", "-z", "--get-regexp", `^user\.(name|email)$`)
	cmd.Stderr = &stderr
	if shell == AgentsShell {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, "GIT_CONFIG") })
	}
	out, err := cmd.Output()
	err = failure(cmd, &stderr, err)
	switch {
	case saidNo(err) && shell == AgentsShell:
		return r.Identity(PersonsShell)
	case saidNo(err):
		return Identity{
			Name:  cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), os.Getenv("GIT_AUTHOR_NAME")),
			Email: cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), os.Getenv("GIT_AUTHOR_EMAIL"), os.Getenv("EMAIL")),
		}, nil
	}
	var user Identity
	for setting := range strings.SplitSeq(string(out), "\x00") {
		switch key, value, _ := strings.Cut(setting, "\n"); key {
		case "user.name":
			user.Name = value
		case "user.email":
			user.Email = value
		}
	}
	return user, err
}

// usualConfigFiles are where git looks for settings, before any include.
func (r *Repo) usualConfigFiles(home string) []string {
	return []string{
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")), userFile(home, "config"),
		filepath.Join(r.CommonDir, "config"), filepath.Join(r.GitDir, "config.worktree"),
	}
}

// userFile is one of git's files in the user's configuration folder.
func userFile(home, name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", name)
}
