package gitx

import (
	"fmt"
	"strings"
)

// Branch is a line of work to which a commit can be added.
type Branch struct {
	Name string // without refs/heads/; empty for a detached HEAD
	Tip  ObjectID
	// Remote is set for a branch that only a remote has, such as "origin".
	Remote string
	// Upstream is the full name of the ref that a local branch tracks, if it exists.
	Upstream string
}

// Branches returns the local branches, and then the remotes' that have no local one of the same name.
func (r *Repo) Branches() ([]Branch, error) {
	out, err := r.line("for-each-ref", "--format=%(refname) %(objectname) %(upstream) %(symref)", "refs/heads", "refs/remotes")
	var branches []Branch
	names, refs := map[string]bool{}, map[string]bool{}
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.Split(line, " ")
		if len(fields) != 4 || fields[3] != "" {
			continue
		}
		branch := Branch{Name: strings.TrimPrefix(fields[0], "refs/heads/"), Tip: ObjectID(fields[1]), Upstream: fields[2]}
		if remote, found := strings.CutPrefix(fields[0], "refs/remotes/"); found {
			branch.Remote, branch.Name, _ = strings.Cut(remote, "/")
		}
		refs[fields[0]] = true
		if !names[branch.Name] {
			names[branch.Name], branches = true, append(branches, branch)
		}
	}
	for i := range branches {
		if !refs[branches[i].Upstream] {
			branches[i].Upstream = ""
		}
	}
	return branches, err
}

// AppendEmpty adds a commit that changes nothing to a branch, unless the branch
// has moved from its Tip. A remote's branch becomes a local one. No commit hook
// runs, and the commit is signed if the user's commits are.
func (r *Repo) AppendEmpty(branch Branch, message string) (ObjectID, error) {
	args := append(commitTree(), "-p", string(branch.Tip), string(branch.Tip)+"^{tree}")
	if sign, _ := r.line("config", "--type=bool", "--get", "commit.gpgSign"); sign == "true" {
		args = append(args, "-S")
	}
	out, err := r.runWith(nil, message, args...)
	if err != nil {
		return "", err
	}
	id, ref, expected := ObjectID(strings.TrimSpace(string(out))), "refs/heads/"+branch.Name, string(branch.Tip)
	if branch.Name == "" {
		ref = "HEAD"
	}
	if branch.Remote != "" {
		expected = ""
	}
	subject, _, _ := strings.Cut(message, "\n")
	if _, err := r.run("update-ref", "-m", "gitvow: "+subject, ref, string(id), expected); err != nil {
		return "", fmt.Errorf("%w; the commit was made, and 'git cherry-pick --allow-empty %s' adds it", err, id.Short())
	}
	return id, nil
}

// RemoteDefault returns a remote's default branch, such as "origin/main", or "" if the clone does not know it.
func (r *Repo) RemoteDefault(remote string) string {
	name, _ := r.line("symbolic-ref", "--quiet", "--short", "refs/remotes/"+remote+"/HEAD")
	return name
}
