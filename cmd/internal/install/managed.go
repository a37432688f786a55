package install

import (
	"gitvow/gate/call"
)

// thePlugin stands where a file's path would, for hooks that come from gitvow's plugin.
const thePlugin = "the gitvow plugin"

// Managed returns the settings that register p with an agent on every account
// of a machine, and the file in which they belong.
func Managed(agent call.Agent, p Program) (settings []byte, path string, err error) {
	c := named([]call.Agent{agent})[0]
	settings, err = c.settingsEdit(c.Managed.Here(), p.fastest()).add(nil)
	return settings, c.Managed.Here(), err
}

// provider returns what gives a client gitvow's hooks on this whole account
// without an install: an organisation's settings or the plugin. It may be "".
func (c *client) provider(home string) string {
	if handlers, _ := c.registeredIn(c.Managed.Here(), handler.ours); len(handlers) > 0 {
		return c.Managed.Here()
	}
	if c.Plugin == "" {
		return ""
	}
	settings, err := c.load(c.userPath(home))
	if err == nil && settings.Get().Get(c.Plugin).Bool() {
		return thePlugin
	}
	return ""
}
