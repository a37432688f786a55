package gitx

import (
	"io"
	"os"
)

// Init creates an empty repository in dir, which must exist.
func Init(dir string) (*Repo, error) {
	if _, err := (&Repo{Root: dir}).run("init", "-q"); err != nil {
		return nil, err
	}
	return Find(dir)
}

// CommitAll stages everything and commits it as a user would, hooks included.
// env is added to git's environment, and what git and its hooks say goes to out.
func (r *Repo) CommitAll(message string, env []string, out io.Writer) error {
	if _, err := r.run("add", "-A"); err != nil {
		return err
	}
	cmd := r.command("commit", "-q", "-m", message)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, out, out
	return cmd.Run()
}

// Message returns the message of a commit.
func (r *Repo) Message(commit string) (string, error) {
	return r.line("log", "-1", "--format=%B", commit, "--")
}
