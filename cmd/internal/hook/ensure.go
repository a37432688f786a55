package hook

import (
	"os"
	"strconv"
	"strings"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// ensure makes git run gitvow's hooks in a worktree. Finding out takes the full
// executable and several runs of git, so the session keeps the answer, as a list
// of the files that it rests on, for as long as none of them changes.
func (r responder) ensure(repo *gitx.Repo) error {
	cache := r.session.Path("hooks-" + disk.Name(repo.Root+"\x00"+os.Getenv("PATH")))
	if kept, err := os.ReadFile(cache); err == nil && unchanged(string(kept)) {
		return nil
	}
	witnesses, err := r.flows.Ensure(r.gate, repo)
	if err != nil {
		return err
	}
	var list []string
	for _, path := range witnesses {
		list = append(list, stamp(path)+" "+path)
	}
	_ = disk.WriteFile(cache, []byte(strings.Join(list, "\x00")), disk.Quick) // otherwise git is asked again
	return nil
}

func unchanged(list string) bool {
	for entry := range strings.SplitSeq(list, "\x00") {
		if was, path, ok := strings.Cut(entry, " "); !ok || was != stamp(path) {
			return false
		}
	}
	return true
}

// stamp changes when a file appears, goes, is written, or loses its permission to run.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "absent"
	}
	return info.Mode().String() + strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}
