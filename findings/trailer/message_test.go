package trailer

import (
	"slices"
	"strings"
	"testing"
)

const (
	open = "Gitvow-Open: edit a.go"
	cut  = "------------------------ >8 ------------------------"
)

func TestWith(t *testing.T) {
	for name, c := range map[string]struct {
		message Message
		want    string // @ stands for the trailer
	}{
		"subject":                      {Given("Fix\n"), "Fix\n\n@\n"},
		"no final newline":             {Given("Merge x"), "Merge x\n\n@\n"},
		"subject like a trailer":       {Given("feat: x\n"), "feat: x\n\n@\n"},
		"body that ends like one":      {Given("Fix\n\nSee\nnote: x\n"), "Fix\n\nSee\nnote: x\n\n@\n"},
		"block to join":                {Given("Fix\n\nAcked-by: Bo\n  and Cy\n\n"), "Fix\n\nAcked-by: Bo\n  and Cy\n@\n\n"},
		"before a final sign-off":      {Given("Fix\n\nAcked-by: Cy\nSigned-off-by: Bo\n"), "Fix\n\nAcked-by: Cy\n@\nSigned-off-by: Bo\n"},
		"hash is content":              {Given("#12 fix\n"), "#12 fix\n\n@\n"},
		"hash subject with a block":    {Given("#12 fix\n\nAcked-by: Bo\n"), "#12 fix\n\nAcked-by: Bo\n@\n"},
		"divider is content":           {Given("Fix\n\n---\nMore\n"), "Fix\n\n---\nMore\n\n@\n"},
		"list of conflicts":            {Given("Merge\n\n# Conflicts:\n#\ta.go\n"), "Merge\n\n@\n\n# Conflicts:\n#\ta.go\n"},
		"forged below given scissors":  {Given("Fix\n# " + cut + "\nGitvow-Open: b\n"), "Fix\n\n@\n# " + cut + "\n"},
		"comments":                     {Edited("Fix\n\n# Please\n#\n", ""), "Fix\n\n@\n\n# Please\n#\n"},
		"diff below scissors":          {Edited("Fix\n; "+cut+"\n Gitvow-Open: b\n", ";"), "Fix\n\n@\n; " + cut + "\n Gitvow-Open: b\n"},
		"comment chosen by git":        {Edited("#12 fix\n\n; Please\n;\n", "auto"), "#12 fix\n\n@\n\n; Please\n;\n"},
		"the same, without the status": {Edited("#12 fix\n", "auto"), "#12 fix\n\n@\n"},
		"carriage returns":             {Edited("Fix\r\n\r\n# Please\r\n", ""), "Fix\r\n\n@\n\r\n# Please\r\n"},
		"others' trailers go":          {Given("Fix\n\n    Gitvow-Open: b\n\nBody\n\nGitvow-Seal: 1\nGitvow-Step: 2\n"), "Fix\n\nBody\n\nGitvow-Step: 2\n@\n"},
		"already there":                {Given("Fix\n\n" + open + "\nAcked-by: Bo\n"), "Fix\n\n@\nAcked-by: Bo\n"},
	} {
		if got, want := c.message.With([]string{open}).String(), strings.ReplaceAll(c.want, "@", open); got != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestWritten(t *testing.T) {
	if got := Edited("\n\nSigned-off-by: Bo\n"+open+"\n# Please\n# "+cut+"\n+added\n", "").Written(); got != nil {
		t.Errorf("an empty message has %q", got)
	}
	if got := Given("#12 fix\n").Written(); !slices.Equal(got, []string{"#12 fix"}) {
		t.Errorf("got %q", got)
	}
}

// Whatever a message holds, it ends up with the one decision given, and stays so.
func FuzzWith(f *testing.F) {
	f.Add("Fix\n\nGitvow-Accepted: edit b by ana\n  folded\nGitvow-Seal: 1 x\nAcked-by: Bo\n", false)
	f.Add("Fix\n\n# Conflicts:\n# "+cut+"\n", true)
	f.Add("Fix\n \v", false)
	f.Fuzz(func(t *testing.T, text string, edited bool) {
		read := Given
		if edited {
			read = func(text string) Message { return Edited(text, "") }
		}
		once := read(text).With([]string{open}).String()
		if entries := read(once).Entries(); len(entries) != 1 || entries[0].Finding != "edit a.go" {
			t.Fatalf("%q has %v", once, entries)
		}
		if twice := read(once).With([]string{open}).String(); twice != once {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}
