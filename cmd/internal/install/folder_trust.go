package install

import (
	"path/filepath"

	"gitvow/gate/paths"
	"gitvow/gitx"
)

// folderObstacle notices a folder that the client does not trust, where it runs tools but not even the user's hooks.
func folderObstacle(c *client, repo *gitx.Repo, home string) error {
	settings, err := c.load(c.userPath(home))
	if err != nil || repo == nil || settings.Get("security", "folderTrust", "enabled").Raw == "false" {
		return err
	}
	folders, err := c.load(filepath.Join(c.UserFolder(home), "trustedFolders.json"))
	if err != nil {
		return err
	}
	// The rule with the longest path speaks. With none, the client asks before it starts.
	var nearest, level string
	for folder, rule := range folders.Get().Map() {
		covers := folder
		if rule.Str == "TRUST_PARENT" {
			covers = filepath.Dir(folder)
		}
		if paths.Within(repo.Root, gitx.Resolve(covers)) && len(folder) > len(nearest) {
			nearest, level = folder, rule.Str
		}
	}
	if level == "DO_NOT_TRUST" {
		return problem{
			"it runs no hooks in this folder, which you do not trust",
			"Trust it with /permissions in " + c.Title + ".",
		}
	}
	return nil
}
