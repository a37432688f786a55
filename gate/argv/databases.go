package argv

import (
	"slices"
	"strings"
)

// ThrowawayDatabase reports whether a database's name says that it is for tests or for trying something out.
func ThrowawayDatabase(name string) bool {
	const lasting Names = "prod production live staging results"
	return hasWord(name, "test tests testing testdb tmp temp scratch throwaway") && !hasWord(name, lasting)
}

// ThrowawayTable reports the same of a table's name. "test" and "temp" do not count: a school's or a
// weather station's tables are called so.
func ThrowawayTable(name string) bool { return hasWord(name, "tmp scratch") }

func hasWord(name string, words Names) bool {
	isBreak := func(c rune) bool { return c < 'a' || c > 'z' }
	name = strings.ReplaceAll(strings.ToLower(name), "e2e", "test")
	return slices.ContainsFunc(strings.FieldsFunc(name, isBreak), words.Has)
}
