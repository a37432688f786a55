package gitx_test

import (
	"testing"

	"gitvow/gitx/gittest"
)

func TestRemotesLoseTheirCredentials(t *testing.T) {
	repo := gittest.New(t)
	repo.Git("remote", "add", "a-fork", "/elsewhere")
	for _, c := range []struct{ given, url, project string }{
		{"https://ana:p@ss/word@forge.test/acme/api.git?token=x", "https://forge.test/acme/api.git", "acme/api"},
		{"ssh://git@forge.test:2222/acme/team/api", "ssh://forge.test:2222/acme/team/api", "acme/team/api"},
		{"git@forge.test:acme/api.git", "git@forge.test:acme/api.git", "acme/api"},
		{"file:///srv/api.git", "file:///srv/api.git", ""},
		{"../a:b", "../a:b", ""},
		{`C:\api`, `C:\api`, ""},
	} {
		repo.Git("config", "remote.origin.url", c.given)
		remotes, err := repo.Remotes()
		if err != nil || len(remotes) != 2 || remotes[0].URL != c.url || remotes[0].Project() != c.project {
			t.Errorf("%s gives %+v, error %v", c.given, remotes, err)
		}
	}
}
