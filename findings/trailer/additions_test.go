package trailer_test

import (
	"slices"
	"strings"
	"testing"

	"gitvow/findings"
	"gitvow/findings/trailer"
)

func TestSeenStaysWithItsSeal(t *testing.T) {
	first := answer("edit a.go", "ana", findings.Reply{Choice: findings.Accept})
	second := first
	second.Change.Digest++
	first.Seen = findings.Seen{Marks: strings.TrimSpace(strings.Repeat("0123456789ab ", 20))}
	second.Seen = findings.Seen{Unnamed: 5}
	message := text(first) + "\n" + text(second)
	for line := range strings.Lines(message) {
		if len(line) > 73 {
			t.Errorf("too long: %s", line)
		}
	}
	two := trailer.Lines(second)
	none := findings.Seen{}
	for name, c := range map[string]struct {
		message string
		want    []findings.Seen
	}{
		"as written":    {message, []findings.Seen{first.Seen, second.Seen}},
		"indented":      {strings.ReplaceAll(message, "\n", "\r\n    "), []findings.Seen{first.Seen, second.Seen}},
		"not indented":  {strings.ReplaceAll(message, "\n  ", "\n"), []findings.Seen{first.Seen, second.Seen}},
		"moved ahead":   {two[2] + "\n" + two[0] + "\n" + two[1] + "\nmore text", []findings.Seen{second.Seen}},
		"edited answer": {strings.Replace(text(second), "ana", "bo", 1), []findings.Seen{none}},
		"edited seal":   {strings.Replace(text(second), string(second.Via), "relayed", 1), []findings.Seen{none}},
		"later version": {strings.Replace(text(second), "Seen: 1", "Seen: 2", 1), []findings.Seen{none}},
	} {
		var got []findings.Seen
		for _, entry := range trailer.Parse(c.message).Entries {
			got = append(got, entry.Seen)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
		left := trailer.Given("Fix\n\n" + c.message).With(nil).String()
		if strings.Contains(left, "Gitvow") || strings.Contains(left, "0123") {
			t.Errorf("%s: left %q", name, left)
		}
	}
}

func TestReworksSurvivesRewrapping(t *testing.T) {
	fix := answer("edit a.go", "ana", findings.Reply{Choice: findings.Accept})
	fix.Seen = findings.Seen{Marks: "0123456789ab"}
	fix.Reworks = strings.TrimSpace(strings.Repeat("0123456789abcdef ", 7))
	message := strings.ReplaceAll(text(fix), "\n  ", "\n")
	if entries := trailer.Parse(message).Entries; entries[0].Reworks != fix.Reworks || entries[0].Seen != fix.Seen {
		t.Errorf("got %+v from\n%s", entries, message)
	}
	if got := trailer.Parse(strings.Replace(message, "ana", "bo", 1)).Entries[0].Reworks; got != "" {
		t.Errorf("an edited answer keeps %q", got)
	}
	if left := trailer.Given("Fix\n\n" + message).With(nil).String(); strings.Contains(left, "0123") {
		t.Errorf("left %q", left)
	}
}
