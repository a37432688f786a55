package scene

import (
	"gitvow/gate/call"
	"gitvow/gitx"
)

// Logged is Replayed for a call whose repository, which may be nil, and whose branch at the time are known.
func Logged(c call.Call, home string, repo *gitx.Repo, branch string) *Scene {
	s := set(&Scene{Call: c, Home: home, Repo: repo, Hypothetical: true})
	s.Branch = func() string { return branch }
	return s
}
