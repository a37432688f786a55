package install

import (
	"testing"

	"gitvow/findings/disk/disktest"
	"gitvow/gate/call"
)

func TestOpensFormat1(t *testing.T) {
	var r run
	r.Home = "../../../testdata/formats/v1/home"
	disktest.Holds(t, r.repositories().At("/home/dev/project"),
		repository{Root: "/home/dev/project", CommonDir: "/home/dev/project/.git", Agents: []call.Agent{call.Claude}})
	disktest.Holds(t, r.receipt(edit{path: "/home/dev/.claude/settings.json"}), receipt{
		Folder: "/home/dev/.claude", Original: []byte("{ }\n"), Stripped: "ca3d163bab055381827226140568f3bef7eaac187cebd76878e0b63e9e442356",
	})
}
