package gitx

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Config returns a setting as git sees it in this worktree, or "" if it is unset.
func (r *Repo) Config(key string) (string, error) { return r.query("config", "--get", key) }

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
	cmd := r.settingsCommand(`^user\.(name|email)$`)
	if shell == AgentsShell {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, "GIT_CONFIG") })
	}
	settings, err := readSettings(cmd)
	switch {
	case err != nil || len(settings) > 0:
		return Identity{Name: settings["user.name"].Value, Email: settings["user.email"].Value}, err
	case shell == AgentsShell:
		return r.Identity(PersonsShell)
	}
	return Identity{
		Name:  cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), os.Getenv("GIT_AUTHOR_NAME")),
		Email: cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), os.Getenv("GIT_AUTHOR_EMAIL"), os.Getenv("EMAIL")),
	}, nil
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
