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

// User returns the configured identity; either part may be empty.
func (r *Repo) User() (Identity, error) {
	name, err := r.Config("user.name")
	if err != nil {
		return Identity{}, err
	}
	email, err := r.Config("user.email")
	return Identity{Name: name, Email: email}, err
}

// OwnUser is User without the settings in this process's environment, through which a
// caller can replace the identity or hide the user's files. They count only where no file names anyone.
func (r *Repo) OwnUser() (Identity, error) {
	var stderr bytes.Buffer
	cmd := r.command("config", "-z", "--get-regexp", `^user\.(name|email)$`)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, "GIT_CONFIG") })
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err = failure(cmd, &stderr, err); saidNo(err) {
		return r.User()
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
