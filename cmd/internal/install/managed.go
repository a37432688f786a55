package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"gitvow/gate/call"
)

// thePlugin stands where a file's path would, for hooks that come from gitvow's plugin.
const thePlugin = "the gitvow plugin"

// Managed returns the settings that register p with an agent on every account
// of a machine, and the file in which they belong.
func Managed(agent call.Agent, p Program) (settings []byte, path string, err error) {
	c := named([]call.Agent{agent})[0]
	path = c.Managed.Here()
	if path == "" {
		return nil, "", fmt.Errorf("gitvow knows no system-wide hook file for %s; "+
			"run 'gitvow install --user --agent %s' on each account", c.Title, agent)
	}
	settings, err = c.settingsEdit(path, p.fastest()).add(nil)
	return settings, path, err
}

// managedPaths returns the files of an organisation's settings. Each overrides those before it.
func (c *client) managedPaths() []string {
	first := c.Managed.Here()
	if first == "" {
		return nil
	}
	if c.MoreManaged == "" {
		return []string{first}
	}
	more, _ := filepath.Glob(filepath.Join(filepath.Dir(first), c.MoreManaged)) // the pattern is sound
	hidden := func(path string) bool { return filepath.Base(path)[0] == '.' }
	return append([]string{first}, slices.DeleteFunc(more, hidden)...)
}

func (c *client) isManaged(path string) bool { return slices.Contains(c.managedPaths(), path) }

// provider returns what gives a client gitvow's hooks on this whole account
// without an install: an organisation's settings or the plugin. It may be "".
func (c *client) provider(home string) string {
	for _, path := range c.managedPaths() {
		if c.hasHooksIn(path) {
			return path
		}
	}
	if enabled, _ := c.pluginSetting(append([]string{c.userPath(home)}, c.managedPaths()...)); enabled {
		return thePlugin
	}
	return ""
}

// pluginSetting returns whether some files enable gitvow's plugin, and the one that decides, which may be "".
func (c *client) pluginSetting(paths []string) (enabled bool, in string) {
	if c.Plugin == "" {
		return false, ""
	}
	value, in := c.setting(paths, c.Plugin)
	return value.Bool(), in
}
