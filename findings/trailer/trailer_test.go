package trailer_test

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var sealed = findings.Change{
	Change: gitx.Change{Old: gitx.Entry{Blob: "3b18e512"}, New: gitx.Entry{Blob: "9daeafb9"}},
	Digest: 0x5e1f0c7a92d4b386,
}

func answer(finding, by string, reply findings.Reply) findings.Answer {
	return findings.Answer{Decision: findings.Decision{Finding: finding, By: by, Reply: reply}, Via: findings.ViaDialog, Change: sealed}
}

func text(a findings.Answer) string { return strings.Join(trailer.Lines(a), "\n") }

// The line hashes were computed by a separate implementation. They must never change.
func TestGoldenLines(t *testing.T) {
	command := answer("run psql (direct write to a database)", "ana", findings.Reply{Choice: findings.Refer, To: "@org/dba", Scope: "dropped"})
	command.Via, command.Change = findings.ViaCLI, findings.Change{}
	added := answer("edit auth/authz.go", "ana", findings.Reply{
		Choice: findings.Decline, Reason: "the role check moved below the early return,\nso anonymous users reach the handler",
	})
	added.Change.Old, added.Change.New.Blob, added.Change.Digest = gitx.Entry{}, "9daeafb9864cf43055ae93beb0afd6c7d144bfa4", 0xbeef
	for want, a := range map[string]findings.Answer{
		"Gitvow-Accepted: edit auth/authz.go by ana scope=staging: checked roles\n" +
			"Gitvow-Seal: 1 82fd097b dialog 3b18e512..9daeafb9 5e1f0c7a92d4b386": answer("edit auth/authz.go", "ana",
			findings.Reply{Choice: findings.Accept, Scope: "staging", Reason: "checked roles"}),
		"Gitvow-Referred: run psql (direct write to a database) by ana to=@org/dba\nGitvow-Seal: 1 3ee71890 cli - -": command,
		"Gitvow-Declined: edit auth/authz.go by ana: the role check moved below\n" +
			"  the early return, so anonymous users reach the handler\n" +
			"Gitvow-Seal: 1 92bc19e1 dialog 00000000..9daeafb9 000000000000beef": added,
		"Gitvow-Open: edit a.go":     answer("edit a.go", "ana", findings.Reply{Choice: findings.Open}),
		"Gitvow-Observed: edit a.go": answer("edit a.go", "ana", findings.Reply{Choice: findings.Observed}),
		"":                           answer("edit a.go", "ana", findings.Reply{Choice: findings.SendBack}),
	} {
		if got := text(a); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestUnsealedDecisions(t *testing.T) {
	const long = "services/payments/internal/authorization/policy_engine_v2.go"
	const medium = "services/payments/internal/authorization/ab.go"
	for message, want := range map[string][5]string{ // finding, by, scope, to, reason
		"Gitvow-Accepted: edit a.go by ana scope=qa: ok: yes":   {"edit a.go", "ana", "qa", "", "ok: yes"},
		"Gitvow-Accepted: route /v1/:id in a.go by ana":         {"route /v1/:id in a.go", "ana"},
		"Gitvow-Accepted: edit a.go by ana: ok blob=1f":         {"edit a.go", "ana", "", "", "ok blob=1f"},
		"Gitvow-Accepted: edit a.go by ana blob=1f":             {"edit a.go by ana blob=1f"},
		"Gitvow-Accepted: edit a.go blob=1f by ana":             {"edit a.go blob=1f", "ana"},
		"Gitvow-Accepted: edit a.go by ana scope=my env":        {"edit a.go by ana scope=my env"},
		"Gitvow-Accepted: run psql (db: write) by ana":          {"run psql (db", "", "", "", "write) by ana"},
		"Gitvow-Open: edit docs/step by step.md":                {"edit docs/step", "step.md"},
		"Gitvow-Referred: edit a.go by ana to=sec: look\r\n":    {"edit a.go", "ana", "", "sec", "look"},
		"* Gitvow-Declined: edit a.go by bo\n* Next":            {"edit a.go", "bo"},
		"Gitvow-Accepted: edit a.go by ana\n  not a field":      {"edit a.go", "ana"},
		"Gitvow-Accepted: edit a.go by ana: one\n two\nthree":   {"edit a.go", "ana", "", "", "one two"},
		"Gitvow-Open: edit\n" + long + "\nSigned-off-by: Ana":   {"edit " + long},
		"Gitvow-Open: edit " + medium + "\nSomething else here": {"edit " + medium},

		"Gitvow-Accepted: edit\n" + long + " by ana\nscope=staging: checked":        {"edit " + long, "ana", "staging", "", "checked"},
		"Gitvow-Accepted: edit " + medium + " by\nAna-Example: fine":                {"edit " + medium, "Ana-Example", "", "", "fine"},
		"Gitvow-Accepted: edit a.go by ana: " + medium[:36] + "\nCo-authored-by: C": {"edit a.go", "ana", "", "", medium[:36]},
	} {
		entries := trailer.Parse("Subject\n\n" + message).Entries
		if len(entries) != 1 {
			t.Errorf("%q has %d entries", message, len(entries))
		} else if e := entries[0]; [5]string{e.Finding, e.By, e.Scope, e.To, e.Reason} != want || e.Seal != nil {
			t.Errorf("%q is read as %+v, want %q", message, e, want)
		}
	}
}

func TestOtherLines(t *testing.T) {
	got := trailer.Parse("See Gitvow-Open: edit a\n\n# Gitvow-Open: edit b\ngitvow-open: edit c\nGitvow-Open:\n" +
		"Gitvow-Rule-Accepted: edit d by ana\n" + trailer.Session("s 1") + "\nGitvow-Session: s2\n" +
		trailer.Revisits("ABCDEF1") + "\nGitvow-Revisits: main\nGitvow-Seal: 2 future\n")
	want := trailer.Record{Session: "s-1", Revisits: []string{"abcdef1"}, Strays: []trailer.Span{{10, 11}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSealsBelongToTheirLine(t *testing.T) {
	first := answer("edit a.go", "ana", findings.Reply{Choice: findings.Accept})
	second := first
	second.Change.Digest++

	edited := trailer.Parse(strings.Replace(text(first), "ana", "bo", 1))
	if e := edited.Entries[0]; e.Seal != nil || !e.Broken || len(edited.Strays) != 1 {
		t.Errorf("an edited decision is read as %+v", edited)
	}
	for _, message := range []string{text(first) + "\n" + text(second), text(first) + "\n" + trailer.Lines(second)[1]} {
		entries := trailer.Parse(message).Entries
		if len(entries) != 2 || entries[0].Answer() != first || entries[1].Answer() != second {
			t.Errorf("%q is read as %+v", message, entries)
		}
	}
}

func hostile() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		" ", " ", "\n", "\r\n", "\t", ": ", ":", " by ", "by", " scope=", "scope=x", " to=", "%", "* ", "#", "\x00", "\xff", "\u2028", "\u00a0",
		"Gitvow-Accepted", "Gitvow-Open: x", " Gitvow-Session: s ", "\nGitvow-Seal: 1 00000000 cli - -", " Co-authored-by: ", "---",
		strings.Repeat("long", 9), strings.Repeat("長", 60),
	})), 0, 10), func(parts []string) string { return strings.Join(parts, "") })
}

func hostileAnswer() *rapid.Generator[findings.Answer] {
	return rapid.Custom(func(t *rapid.T) findings.Answer {
		return answer(findings.Edit("x"+hostile().Draw(t, "path")).Text, hostile().Draw(t, "by"), findings.Reply{
			Choice: rapid.SampledFrom([]findings.Choice{findings.Accept, findings.Decline, findings.Refer}).Draw(t, "choice"),
			Scope:  hostile().Draw(t, "scope"), To: hostile().Draw(t, "to"), Reason: hostile().Draw(t, "reason"),
		})
	})
}

// rewrap breaks lines at a column as a forge does, without indenting what it moves.
func rewrap(message string, column int) string {
	var out []string
	for line := range strings.SplitSeq(message, "\n") {
		current := ""
		for word := range strings.FieldsSeq(line) {
			if current != "" && utf8.RuneCountInString(current+" "+word) > column {
				out, current = append(out, current), ""
			}
			current = strings.TrimPrefix(current+" "+word, " ")
		}
		out = append(out, current)
	}
	return strings.Join(out, "\n")
}

// checkRoundTrip wants answers to be read back as written, whatever a squash does to the message.
func checkRoundTrip(t rapid.TB, answers []findings.Answer) {
	var written []string
	for _, a := range answers {
		written = append(written, text(a))
	}
	block := strings.Join(written, "\n")
	for _, message := range []string{
		block,
		"Subject\n\n" + block + "\nMore prose\n\nSigned-off-by: Ana\n",
		"    " + strings.ReplaceAll(block, "\n", "\r\n    "),
		strings.ReplaceAll("\n"+block, "\nGitvow-", "\n* Gitvow-"),
		rewrap(block, 72),
		rewrap(block, 1),
	} {
		record := trailer.Parse(message)
		if len(record.Entries) != len(answers) || record.Session != "" || record.Strays != nil {
			t.Fatalf("%q is read as %+v", message, record)
		}
		for i, entry := range record.Entries {
			a := answers[i]
			if entry.Finding != a.Finding || entry.Choice != a.Choice || entry.Seal == nil || text(entry.Answer()) != written[i] {
				t.Fatalf("%q is read as %+v", written[i], entry)
			}
			gainedScope := findings.Word(a.Scope) == "" && entry.Scope != ""
			gainedTo := findings.Word(a.To) == "" && entry.To != ""
			if gainedScope || gainedTo {
				t.Fatalf("%q gained a field: %+v", written[i], entry)
			}
		}
	}
}

func TestHostileTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkRoundTrip(t, rapid.SliceOfN(hostileAnswer(), 1, 3).Draw(t, "answers")) })
}

func TestAnyReasonFitsCommitlint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, line := range trailer.Lines(answer("edit a.go", "ana", findings.Reply{Choice: findings.Accept, Reason: hostile().Draw(t, "reason")})) {
			columns := utf8.RuneCountInString(line)
			unfolded := columns > 72 && len(strings.Fields(line)) > 1
			if columns >= 100 || unfolded {
				t.Fatalf("%q is too long", line)
			}
		}
	})
}

func TestGitReadsTheSameTrailers(t *testing.T) {
	var lines, want []string
	for seed := range 200 {
		written := trailer.Lines(hostileAnswer().Example(seed))
		lines = append(lines, written...)
		last := len(written) - 1
		want = append(want, strings.Join(strings.Fields(strings.Join(written[:last], " ")), " "), written[last])
	}
	repo := gittest.New(t)
	repo.Write("message", "Subject\n\n"+strings.Join(lines, "\n")+"\n")
	repo.Git("commit", "--allow-empty", "--cleanup=strip", "-F", "message")
	if got := strings.Split(repo.Git("log", "--format=%(trailers:only,unfold)"), "\n"); !slices.Equal(got, want) {
		t.Errorf("git reads\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("a: b by c", "Gitvow-Accepted", "", "edit b by bo\nGitvow-Open: x")
	f.Fuzz(func(t *testing.T, path, by, scope, reason string) {
		if len(strings.Fields(path+reason)) > 80 {
			t.Skip("one word to a line would pass the limit on a trailer's lines")
		}
		checkRoundTrip(t, []findings.Answer{answer(findings.Edit("x"+path).Text, by, findings.Reply{Choice: findings.Accept, Scope: scope, Reason: reason})})
	})
}

func FuzzParse(f *testing.F) {
	f.Add(text(answer("edit a.go", "ana", findings.Reply{Choice: findings.Accept, Reason: strings.Repeat("word ", 30)})))
	f.Add("* Gitvow-Open: edit\na\r\nGitvow-Seal:\nGitvow-Revisits:\n1234567")
	f.Fuzz(func(t *testing.T, message string) {
		for _, entry := range trailer.Parse(message).Entries {
			if entry.Lines.Start >= entry.Lines.End || max(entry.Lines.End, entry.SealLines.End) > strings.Count(message, "\n")+1 {
				t.Fatalf("impossible lines in %+v", entry)
			}
		}
	})
}
