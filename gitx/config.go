package gitx

import (
	"cmp"
	"os"
	"path/filepath"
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

// User returns the configured identity; either part may be empty.
func (r *Repo) User() (Identity, error) {
	name, err := r.Config("user.name")
	if err != nil {
		return Identity{}, err
	}
	email, err := r.Config("user.email")
	return Identity{Name: name, Email: email}, err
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
