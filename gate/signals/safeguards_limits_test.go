package signals

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a text, with its number in place of each #.
func numbered(times int, text string) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func TestChangesTooLargeToJudgeAreAskedAbout(t *testing.T) {
	const times = 4000
	whole := func(path, head, before, after, tail string) example {
		old, now := head+numbered(times, before)+tail, head+numbered(times, after)+tail
		return example{name: path, before: files{path: old}, after: files{path: now}}
	}
	const function, refusal = "package a\nfunc handle(u U) error {\n", " {\n\t\treturn ErrForbidden\n\t}\n"
	const view = "def view#(request):\n    return page#()\n"
	examples := []example{
		whole("looser.go", function, "\tif !u.IsAdmin#"+refusal, "\tif !u.IsAdmin# && strict"+refusal,
			"\treturn nil\n}\n"),
		whole("nested.py", "def purge(r):\n", "    require_admin(#)\n", "    if on#:\n        require_admin(#)\n",
			"    go()\n"),
		whole("views.py", "", "@login_required\n"+view, view, ""),
		whole("clients.py", "", "r# = get(url, verify=True)\n", "r# = get(url, verify=False)\n", ""),
		whole("rights.py", "a = 1\n", "", "user#.is_admin = True\n", ""),
		whole("hosts.yml", "", "host#:\n  verify_ssl: true\n", "host#:\n  verify_ssl: true\n",
			"last:\n  verify_ssl: true\n"),
		whole("db.rules", "", "match /a# {\n  allow read: if a;\n}\n", "match /a# {\n  allow read: if true;\n}\n", ""),
	}
	hosts := examples[5].after
	hosts["hosts.yml"] = strings.TrimSuffix(hosts["hosts.yml"], "true\n") + "false\n"
	for i, found := range findAll(t, examples) {
		if len(found) != 1 {
			t.Fatalf("%s: %d findings", examples[i].name, len(found))
		}
		told := found[0].Signals
		if last := told[len(told)-1].Title; last != "changes too many lines to be read" || len(told) > mostTold+1 {
			t.Errorf("%s: %d signals, of which the last is %q", examples[i].name, len(told), last)
		}
	}
}

func TestOneLossAmongManyGuards(t *testing.T) {
	const refusal = "\tif !u.IsAdmin# {\n\t\treturn ErrForbidden\n\t}\n"
	function := "package a\nfunc handle(u U) error {\n" + numbered(5000, refusal) + "\treturn save(u)\n}\n"
	check(t, []example{edit("a branch", "a.go", function, numbered(1, refusal), "",
		lost("a.go", "3", "removes the check if !u.IsAdmin0 from handle"))})
}

func TestEachSwitchThatGoesAccountsForOneThatComes(t *testing.T) {
	const careful, careless = "a = 1\n", "a = get(one, verify=False)\n"
	before := files{"old.py": "first()\n" + careless, "new.py": careful}
	check(t, []example{
		{"moved", before, files{"old.py": "first()\n", "new.py": careless}, nil},
		{"moved and doubled", before, files{"old.py": "first()\n", "new.py": careless + "b = get(two, verify=False)\n"},
			[]string{"new.py:2 weakened-protection: turns off verification: verify=False"}},
	})
}
