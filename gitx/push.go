package gitx

import "strings"

// PushTarget returns the remote branch that a bare git push would update, which
// settings can make differ from the local one, or "" if git cannot tell.
func (r *Repo) PushTarget() string {
	ref, err := r.line("rev-parse", "--symbolic-full-name", "@{push}")
	tracking, ok := strings.CutPrefix(ref, "refs/remotes/")
	if err != nil || !ok {
		return ""
	}
	_, branch, _ := strings.Cut(tracking, "/")
	return branch
}
