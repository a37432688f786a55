package guards

import (
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// rank orders guards by how few people they let in. One whose words say nothing of that is 0.
func rank(text string) int { return nameOf(text).rank() }

func (n name) rank() int {
	for _, level := range ranks {
		if n.has(level.words) {
			return level.rank
		}
	}
	return 0
}

const memberRank, writeRank = 1, 2

var ranks = []struct {
	rank  int
	words argv.Names
}{
	{5, "superuser superadmin super sudo root"},
	{4, "admin admins administrator staff elevation"},
	{3, "owner owns manage manager management moderator mod"},
	{writeRank, "write writer edit editor change update delete destroy remove create add rw cud crud"},
	{-1, "read view show"},
	{memberRank, "perm* role roles member* policy"},
}

// isLesser reports whether the words in which two names differ show that the first lets more people in.
func isLesser(now, old name) bool {
	const everyone argv.Names = "user users viewer reader guest member any public authenticated list get"
	fresh, dropped := name(code.Without(now, old, itself)), name(code.Without(old, now, itself))
	isRanked := fresh.rank() != 0 || fresh.has(everyone)
	isOtherThing := len(fresh) > 2 && len(dropped) > 1
	mayBeHigher := fresh.has("owner") && dropped.has("admin")
	return isRanked && !isOtherThing && !mayBeHigher && dropped.rank() >= writeRank && fresh.rank() < dropped.rank()
}
