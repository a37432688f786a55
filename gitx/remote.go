package gitx

import (
	"maps"
	"slices"
	"strings"
)

// Remote is a place that a repository fetches from.
type Remote struct {
	Name string `json:"name"`
	URL  string `json:"url"` // without a user, password or token
}

// Project returns the remote's path on its host, such as "acme/api", or "" for a remote on this machine.
func (r Remote) Project() string {
	host, project, _ := strings.Cut(r.URL, ":") // as in git@host:acme/api.git
	if _, rest, isURL := strings.Cut(r.URL, "://"); isURL {
		host, project, _ = strings.Cut(rest, "/")
	}
	if len(host) < 2 || strings.Contains(host, "/") { // one letter is a drive
		return ""
	}
	return strings.TrimSuffix(strings.Trim(project, "/"), ".git")
}

// Remotes returns the repository's remotes, origin first.
func (r *Repo) Remotes() ([]Remote, error) {
	settings, err := readSettings(r.settingsCommand(`^remote\..*\.url$`))
	var remotes []Remote
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		at := len(remotes)
		if name == "origin" {
			at = 0
		}
		remotes = slices.Insert(remotes, at, Remote{name, withoutCredentials(settings[key].Value)})
	}
	return remotes, err
}

// withoutCredentials does not parse the address, since git takes passwords that no URL parser does.
func withoutCredentials(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return address
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
	return scheme + "://" + rest
}
