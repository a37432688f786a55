package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/agents"
	"gitvow/gitx"
)

// obstacle returns what keeps a client from running the hooks that a file holds. repo may be nil.
func (c *client) obstacle(repo *gitx.Repo, home, hooksFile string) error {
	for _, setting := range c.OffSettings {
		if in := c.switchedOffIn(setting, repo, home, hooksFile); in != "" {
			return c.switchedOff(cmp.Or(setting.Name, setting.Key), shown(in, home, repo), setting.Lock)
		}
	}
	if hooksFile == thePlugin {
		paths := c.paths(repo, home)
		slices.Reverse(paths[1:]) // a project's local file overrides its shared one
		if enabled, in := c.pluginSetting(append(paths, c.managedPaths()...)); !enabled {
			return problem{"gitvow's plugin is disabled by " + shown(in, home, repo), "Remove that setting."}
		}
	}
	variables := c.OffVariables
	if hooksFile != c.userPath(home) {
		variables = append(slices.Clone(variables), c.RepoOffVariable)
	}
	for _, name := range variables {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv(name))) {
			return problem{"the hooks are switched off by the variable " + name, "Unset it."}
		}
	}
	switch c.Trust {
	case agents.TrustHooks:
		return codexObstacle(c, repo, home, hooksFile)
	case agents.TrustFolders:
		return folderObstacle(c, repo, home)
	case agents.TrustProject:
		return piObstacle(c, repo, home, hooksFile)
	}
	return nil
}

func (c *client) switchedOff(name, where string, isLock bool) error {
	what := fmt.Sprintf("the hooks are switched off by %s in %s", name, where)
	if isLock {
		return problem{what, fmt.Sprintf(
			"Ask whoever manages this machine to add what 'gitvow install --print-managed --agent %s' prints.", c.Agent)}
	}
	return problem{what, "Remove that setting."}
}

// switchedOffIn returns the file in which a setting turns off the hooks that hooksFile holds, or "".
func (c *client) switchedOffIn(setting agents.OffSetting, repo *gitx.Repo, home, hooksFile string) string {
	managed := c.managedPaths()
	pluginIsManaged, _ := c.pluginSetting(managed)
	byOrganisation := c.isManaged(hooksFile)
	if hooksFile == thePlugin {
		byOrganisation = pluginIsManaged
	}
	pluginSpared := setting.SparesPlugin && hooksFile == thePlugin
	lockSpares := setting.Lock && byOrganisation
	if pluginSpared || lockSpares {
		return ""
	}

	userFiles := []string{filepath.Join(c.UserFolder(home), "settings.json")}
	if setting.UserFiles != nil {
		userFiles = nil
		for _, rel := range setting.UserFiles {
			userFiles = append(userFiles, filepath.Join(home, rel))
		}
	}
	onlyManagedCount := setting.Lock || byOrganisation
	for _, userFile := range userFiles {
		var paths []string
		if !onlyManagedCount {
			paths = append([]string{userFile}, inRepo(repo, setting.RepoFiles)...)
		}
		if value, in := c.setting(append(paths, managed...), setting.Key); value.Raw == setting.Off {
			return in
		}
	}
	return ""
}

func inRepo(repo *gitx.Repo, files []string) (paths []string) {
	if repo == nil {
		return nil
	}
	for _, rel := range files {
		paths = append(paths, repo.Abs(rel))
	}
	return paths
}

// setting returns the value at a gjson path in the last of some files that has one, and that file.
func (c *client) setting(paths []string, key string) (value gjson.Result, in string) {
	for _, path := range slices.Backward(paths) {
		doc, err := c.load(path)
		if err != nil {
			continue // the client cannot read it either
		}
		if value := doc.Get().Get(key); value.Exists() {
			return value, path
		}
	}
	return gjson.Result{}, ""
}
