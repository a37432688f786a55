package gitx

import "strings"

// FetchCommits gets commits from a remote by their whole ids, all or none. It moves no ref.
func (r *Repo) FetchCommits(remote string, ids []ObjectID) error {
	var list strings.Builder
	for _, id := range ids {
		list.WriteString(string(id) + "\n")
	}
	_, err := r.runWith(nil, list.String(), "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-gc", "--stdin", "--end-of-options", remote)
	return err
}

// Answers reports whether a remote can be reached and read.
func (r *Repo) Answers(remote string) bool {
	_, err := r.run("ls-remote", "--end-of-options", remote, "HEAD")
	return err == nil
}
