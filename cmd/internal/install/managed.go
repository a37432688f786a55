package install

import (
	"runtime"

	"gitvow/gate/call"
)

// systemPaths is where a client reads the settings that an organisation pushes.
type systemPaths struct {
	linux, darwin, windows string
}

func (c *client) managedPath() string {
	switch runtime.GOOS {
	case "darwin":
		return c.managed.darwin
	case "windows":
		return c.managed.windows
	}
	return c.managed.linux
}

// Managed returns the settings that register p with an agent on every account
// of a machine, and the file in which they belong.
func Managed(agent call.Agent, p Program) (settings []byte, path string, err error) {
	c := named([]call.Agent{agent})[0]
	settings, err = c.settingsEdit(c.managedPath(), p.fastest()).add(nil)
	return settings, c.managedPath(), err
}

// provider returns what gives a client gitvow's hooks on this whole account
// without an install: an organisation's settings or the plugin. It may be "".
func (c *client) provider(home string) string {
	if handlers, _ := c.registeredIn(c.managedPath(), handler.ours); len(handlers) > 0 {
		return c.managedPath()
	}
	if c.agent == call.Claude && pluginEnabled(c, home) {
		return thePlugin
	}
	return ""
}
