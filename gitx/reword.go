package gitx

import (
	"os"
	"path/filepath"
	"strings"
)

// RewordHead replaces HEAD with a commit that differs only in its message, and
// returns it. No commit hook runs, and a signed commit is signed again, with signingKey
// if that is not empty. The message is UTF-8, and so is the new commit, whatever i18n.commitEncoding says.
func (r *Repo) RewordHead(message, signingKey string) (ObjectID, error) {
	old, err := r.CommitID("HEAD")
	if err != nil {
		return "", err
	}
	raw, err := r.line("rev-list", "--header", "--encoding=UTF-8", "--max-count=1", string(old), "--")
	if err != nil {
		return "", err
	}
	header, _, _ := strings.Cut(raw, "\n\n")
	args, env := commitTree(), []string(nil)
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			args = append(args, value)
		case "parent":
			args = append(args, "-p", value)
		case "gpgsig", "gpgsig-sha256":
			args = append(args, "-S"+signingKey)
		case "author", "committer":
			name, rest, _ := strings.Cut(value, " <")
			email, date, _ := strings.Cut(rest, "> ")
			role := "GIT_" + strings.ToUpper(key)
			env = append(env, role+"_NAME="+name, role+"_EMAIL="+email, role+"_DATE=@"+date)
		}
	}
	out, err := r.runWith(env, message, args...)
	if err != nil {
		return "", err
	}
	id := strings.TrimSpace(string(out))
	_, err = r.run("update-ref", "-m", "commit (amend): gitvow's trailers", "HEAD", id, string(old))
	return ObjectID(id), err
}

// commitTree starts the command that makes a commit of gitvow's, whose message is always UTF-8.
func commitTree() []string { return []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree"} }

// CommentSetting returns what git is told starts a comment in a message: a string, "auto", or "" if unset.
func (r *Repo) CommentSetting() (string, error) {
	out, err := r.query("config", "-z", "--get-regexp", `^core\.comment(char|string)$`)
	var setting string
	for _, record := range splitNUL([]byte(out)) { // the two are one setting, and the last wins
		_, setting, _ = strings.Cut(record, "\n")
	}
	return setting, err
}

// HookName returns the file or the configured name of a hook that runs for an event, or "" if none does.
func (r *Repo) HookName(event string) string {
	if dir, err := r.HooksDir(); err == nil {
		file := filepath.Join(dir, event)
		if _, err := os.Stat(file); err == nil {
			if rel, inside := r.Rel(file); inside {
				return rel
			}
			return file
		}
	}
	names, err := r.line("hook", "list", event)
	if err != nil { // there is none, or this git has no configured hooks
		return ""
	}
	name, _, _ := strings.Cut(names, "\n")
	return name
}
