package card_test

import (
	"fmt"
	"slices"
	"testing"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/findings"
)

func titles(items []card.Item, v cardtest.Versions) (all []string) {
	for _, g := range (card.Card{Items: card.Arrange(items, v.Diff)}).Groups() {
		all = append(all, g.Title())
	}
	return all
}

func TestWhateverElseAFileHoldsSetsItApart(t *testing.T) {
	const before = "if shop_user:\n    deny()\nlog()\n"
	for name, after := range map[string]string{
		"a word":           "if store_user:\n    allow()\nlog()\n",
		"on the same line": "if not store_user:\n    deny()\nlog()\n",
		"another case":     "if STORE_user:\n    deny()\nlog()\n",
		"an indent":        "if store_user:\n    deny()\n    log()\n",
		"a lost line":      "if store_user:\nlog()\n",
		"the last newline": "if store_user:\n    deny()\nlog()",
	} {
		v := cardtest.Versions{}
		var items []card.Item
		for n := range 3 {
			items = append(items, v.Edit(fmt.Sprint(n), before, "if store_user:\n    deny()\nlog()\n"))
		}
		got := titles(append(items, v.Edit("odd", before, after)), v)
		if !slices.Equal(got, []string{"edit odd", "3 files: only `shop` → `store`"}) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestMovesDeletionsAndFolding(t *testing.T) {
	v := cardtest.Versions{}
	left, arrived, named := v.Edit("a", "x\n", ""), v.Edit("b", "", "x\n"), v.Edit("named", "1\n", "2\n")
	left.Move = card.Move{From: "a", To: "b", Old: left.Change.Old, New: arrived.Change.New}
	arrived.Move = left.Move
	named.Finding.Signals = []findings.Signal{{Title: "removes a guard", Line: 1}}
	items := []card.Item{left, v.Edit("gone", "y\n", ""), arrived, named}
	if got := titles(items, v); !slices.Equal(got, []string{"edit named", "move a → b", "delete gone"}) {
		t.Errorf("a short card: %q", got)
	}
	items = append(items, v.Edit("c", "3\n", "4\n"), v.Edit("d", "5\n", "6\n"), cardtest.Secret())
	if got := titles(items, v); !slices.Equal(got, []string{"edit settings.py", "edit named", "edit 4 files"}) {
		t.Errorf("a long card: %q", got)
	}
}
