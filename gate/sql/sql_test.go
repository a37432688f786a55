package sql

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitvow/gate/risk"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the flag exists, and the command line can still override it
	m.Run()
}

type labelled struct{ Kind, SQL, Want string }

// cases returns the model-labelled texts.
func cases(t testing.TB) []labelled {
	t.Helper()
	var all []labelled
	for _, name := range []string{"sql.jsonl", "sql-dialects.jsonl", "sql-blind.jsonl"} {
		data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "cases", name))
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c labelled
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			all = append(all, c)
		}
	}
	return all
}

func class(found risk.Assessment) string {
	if found.Unparsed && found.Level < risk.Dangerous {
		return "unparsed"
	}
	return found.Level.String()
}

func TestLabelledCases(t *testing.T) {
	for _, c := range cases(t) {
		if found := Analyze(c.SQL); class(found) != c.Want {
			t.Errorf("%q is %s (%s), want %s", c.SQL, class(found), found.Reason, c.Want)
		}
	}
}

func TestDamageLeavesOutTheShapes(t *testing.T) {
	for _, c := range cases(t) {
		want := c.Want
		if c.Kind == "exhaustion" {
			want = "read"
		}
		if found := Damage(c.SQL); class(found) != want {
			t.Errorf("%q is %s (%s), want %s", c.SQL, class(found), found.Reason, want)
		}
	}
}

func TestAssessmentNamesTheWorstStatement(t *testing.T) {
	want := risk.Assessment{Level: risk.Dangerous, Reason: "DELETE without WHERE reaches every row", Part: "DELETE FROM t"}
	if got := Analyze("SELECT 1; /* next */ DELETE FROM t; SELECT 2"); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestSpellingAndCompanyNeverHideAStatement(t *testing.T) {
	statements := []string{"DROP TABLE t", "DELETE FROM t", "UPDATE t SET a = 1 WHERE 1 = 1", "TRUNCATE TABLE t", "GRANT ALL ON t TO u"}
	gaps := rapid.SampledFrom([]string{" ", "\n", "\t", "\r\n", "/**/", " /* ' */ ", " -- \" WHERE a = 1\n"})
	company := rapid.SampledFrom([]string{"", "SELECT 'a;''b'", "SELECT $q$'$q$", "SELECT `a`", "SELECT [a b]", `SELECT 'a\'b'`, "BEGIN"})
	rapid.Check(t, func(t *rapid.T) {
		parts := []string{company.Draw(t, "before"), ";"}
		for word := range strings.FieldsSeq(rapid.SampledFrom(statements).Draw(t, "statement")) {
			if rapid.Bool().Draw(t, "lower") {
				word = strings.ToLower(word)
			}
			parts = append(parts, word, gaps.Draw(t, "gap"))
		}
		text := strings.Join(parts, "") + ";" + company.Draw(t, "after")
		if found := Damage(text); found.Level != risk.Dangerous {
			t.Fatalf("%q is %+v", text, found)
		}
	})
}

func FuzzAnalyze(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(c.SQL)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if found := Analyze(text); found.Reason == "" || found.Level < Damage(text).Level {
			t.Errorf("%q is %+v", text, found)
		}
		if found := Damage("DROP TABLE t;\n" + text); found.Level != risk.Dangerous {
			t.Errorf("%q hides the statement before it: %+v", text, found)
		}
	})
}

func BenchmarkAnalyze(b *testing.B) {
	for name, text := range map[string]string{
		"query":    "SELECT o.id, count(*) FROM orders o JOIN items i ON i.order_id = o.id WHERE o.status = 'open' GROUP BY 1",
		"dump":     strings.Repeat("INSERT INTO `t` VALUES (1, 'it\\'s', now()); -- row\n", 20_000),
		"brackets": "DELETE FROM t WHERE " + strings.Repeat("f(", 200_000) + strings.Repeat(")", 200_000),
		"verbs":    strings.Repeat("DELETE FROM t WHERE a = 1 EXEC('x') ", 30_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Analyze(text)
			}
		})
	}
}
