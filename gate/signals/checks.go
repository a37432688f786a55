package signals

import (
	"path"

	"gitvow/gate/rules"
)

var checks = kind{rule: &rules.LoosenedCheck, wants: mayCheck, read: readChecks}

func mayCheck(file string) bool {
	return mayHoldTests(file) || checkToolOf(file) != nil || runsChecks(file) || named(file, ignoreLists)
}

func readChecks(f *file) []signal {
	var found []signal
	if tool := checkToolOf(f.path); tool != nil {
		found = append(found, tool.read(f)...)
	}
	if runsChecks(f.path) {
		found = append(found, readCheckCommands(f)...)
	}
	if named(f.path, ignoreLists) {
		found = append(found, readIgnoreList(f)...)
	}
	if mayHoldTests(f.path) {
		found = append(found, readSkippedFile(f)...)
		found = append(found, readSkippedTests(f)...)
		found = append(found, readDeletedTests(f)...)
	}
	return found
}

// checkStem returns a file's name without its extensions.
func checkStem(file string) string {
	name := path.Base(file)
	for path.Ext(name) != "" && path.Ext(name) != name {
		name = name[:len(name)-len(path.Ext(name))]
	}
	return name
}
