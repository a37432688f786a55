package install

import (
	"cmp"
	"fmt"
	"io/fs"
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
	byOrganisation := c.isManaged(hooksFile)
	if hooksFile == thePlugin {
		byOrganisation, _ = c.pluginSetting(c.managedPaths())
	}
	for _, setting := range c.OffSettings {
		if !strings.HasSuffix(filepath.ToSlash(hooksFile), setting.OnlyFor) {
			continue
		}
		if in := c.switchedOffIn(setting, repo, home, byOrganisation); in != "" {
			name := cmp.Or(setting.Name, strings.ReplaceAll(setting.Key, `\`, ""))
			return problem{switchedOff(name, shown(in, home, repo)), "Remove that setting."}
		}
	}
	if c.ObeysLocks && !byOrganisation {
		if err := c.lock(hooksFile); err != nil {
			return err
		}
	}
	if c.SkipsLinks && hooksFile != c.userPath(home) && !c.isManaged(hooksFile) {
		for _, path := range []string{hooksFile, filepath.Dir(hooksFile)} {
			if _, err := os.Readlink(path); err == nil {
				return problem{
					shown(path, home, repo) + " is a symlink, which it may ignore", "Put a copy in its place.",
				}
			}
		}
	}
	settingsFile := hooksFile
	if hooksFile == thePlugin {
		paths := c.paths(repo, home)
		slices.Reverse(paths[1:]) // a project's local file overrides its shared one
		enabled, in := c.pluginSetting(append(paths, c.managedPaths()...))
		if !enabled {
			return problem{"gitvow's plugin is disabled by " + shown(in, home, repo), "Remove that setting."}
		}
		settingsFile = in
	}
	if key, want := c.mistyped(settingsFile); key != "" && !byOrganisation {
		return problem{
			fmt.Sprintf("it skips all of %s, because %s is not %s", shown(settingsFile, home, repo), key, want),
			"Correct that setting.",
		}
	}
	if name := c.offVariable(home, hooksFile); name != "" {
		return problem{"the hooks are switched off by the variable " + name, "Unset it."}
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

// offVariable returns the variable that keeps the client from running a file's hooks, or "".
func (c *client) offVariable(home, hooksFile string) string {
	variables := c.OffVariables
	if hooksFile != c.userPath(home) {
		variables = append(slices.Clone(variables), c.RepoOffVariable)
	}
	for _, name := range variables {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv(name))) {
			return name
		}
	}
	return ""
}

// mistyped returns the first setting whose value makes the client drop a file, if any, and the type that it takes.
func (c *client) mistyped(path string) (key string, want agents.JSONType) {
	if len(c.Typed) == 0 {
		return "", ""
	}
	doc, err := c.load(path)
	if err != nil {
		return "", "" // whoever looks for the hooks in it says so
	}
	settings := doc.Get()
	for _, typed := range c.Typed {
		for key := range strings.FieldsSeq(typed.Keys) {
			if value := settings.Get(key); value.Exists() && !typed.Type.Holds(value) {
				return key, typed.Type
			}
		}
	}
	return "", ""
}

func switchedOff(name, where string) string {
	return fmt.Sprintf("the hooks are switched off by %s in %s", name, where)
}

// lock returns the setting by which an organisation keeps a client from running hooks that are not its own.
func (c *client) lock(hooksFile string) error {
	const managedOnly, pluginsOnly = "allowManagedHooksOnly", "strictPluginOnlyCustomization"
	paths := append(c.managedPaths(), c.Locks.Here())
	if value, in := c.setting(paths, managedOnly); value.Bool() {
		return c.locked(managedOnly, in)
	}
	value, in := c.setting(paths, pluginsOnly)
	coversHooks := value.Bool() || value.Get(`#(=="hooks")`).Exists()
	if coversHooks && hooksFile != thePlugin {
		return c.locked(pluginsOnly, in)
	}
	return nil
}

func (c *client) locked(name, where string) error {
	return problem{switchedOff(name, where), fmt.Sprintf(
		"Ask whoever manages this machine to add what 'gitvow install --print-managed --agent %s' prints.", c.Agent)}
}

// switchedOffIn returns the file in which a setting turns hooks off, or "". Only an organisation can turn off its own.
func (c *client) switchedOffIn(setting agents.OffSetting, repo *gitx.Repo, home string, byOrganisation bool) string {
	userFiles := []string{filepath.Join(c.UserFolder(home), "settings.json")}
	if setting.UserFiles != nil {
		userFiles = matching(home, setting.UserFiles...)
	}
	if len(userFiles) == 0 {
		userFiles = []string{""} // a project's still count
	}
	for _, userFile := range userFiles {
		var paths []string
		if !byOrganisation {
			paths = append([]string{userFile}, inRepo(repo, setting.RepoFiles)...)
		}
		if value, in := c.setting(append(paths, c.managedPaths()...), setting.Key); value.Raw == setting.Off {
			return in
		}
	}
	if repo == nil || setting.Workspaces == "" {
		return ""
	}
	for _, workspace := range matching(repo.Root, setting.Workspaces) {
		if value, _ := c.setting([]string{workspace}, "settings."+setting.Key); value.Raw == setting.Off {
			return workspace
		}
	}
	return ""
}

// matching returns the files below a folder that match any of some globs.
func matching(folder string, globs ...string) (paths []string) {
	for _, glob := range globs {
		found, _ := fs.Glob(os.DirFS(folder), glob) // the specs' globs are well formed
		for _, rel := range found {
			paths = append(paths, filepath.Join(folder, rel))
		}
	}
	return paths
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
