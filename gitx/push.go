package gitx

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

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

// Push is where a push may go, as far as the files of settings say.
type Push struct {
	// URLs are the remote's, as configured and as rewritten. They are its name if it has none.
	URLs []string
	// Branches are those that a push without refspecs may update, or nil if that could be any.
	Branches []string
}

// PushFrom returns where a push from a branch goes, for the user with this home. An
// empty remote is the branch's default. It starts no process, and so counts a file
// that is included on a condition whether or not that holds.
func (r *Repo) PushFrom(branch, remote, home string) Push {
	values := r.settingsInFiles(home)
	last := func(key string) string {
		if all := values[key]; len(all) > 0 {
			return all[len(all)-1]
		}
		return ""
	}
	ofBranch := "branch." + branch
	configured := cmp.Or(last(ofBranch+".pushremote"), last("remote.pushdefault"), last(ofBranch+".remote"))
	remote = cmp.Or(remote, configured, "origin")
	ofRemote := "remote." + remote

	push := Push{URLs: slices.Concat(values[ofRemote+".pushurl"], values[ofRemote+".url"])}
	if len(push.URLs) == 0 {
		push.URLs = []string{remote}
	}
	push.URLs = append(push.URLs, rewritten(push.URLs, values)...)

	mode, upstream := last("push.default"), strings.TrimPrefix(last(ofBranch+".merge"), "refs/heads/")
	switch {
	case branch == "", mode == "matching", last(ofRemote+".push") != "", last(ofRemote+".mirror") == "true":
	case upstream != "" && slices.Contains([]string{"upstream", "tracking"}, mode):
		push.Branches = []string{upstream, branch}
	default:
		push.Branches = []string{branch}
	}
	return push
}

// rewritten returns what url.BASE.insteadOf and pushInsteadOf can make of some URLs.
func rewritten(urls []string, values fileSettings) []string {
	var all []string
	for key, prefixes := range values {
		setting, isURL := strings.CutPrefix(key, "url.")
		if !isURL || !strings.HasSuffix(setting, "insteadof") {
			continue
		}
		base := strings.TrimSuffix(setting, path.Ext(setting))
		for _, prefix := range prefixes {
			for _, url := range urls {
				if rest, ok := strings.CutPrefix(url, prefix); ok {
					all = append(all, base+rest)
				}
			}
		}
	}
	slices.Sort(all)
	return all
}
