package redact

import (
	"strings"
	"testing"
)

// A row of a key, and a generated value. Neither opens anything.
const (
	keyRow = "MIIEvQJBADq7Lk9TgX3w0BRaWfUUSCBKcw4gSjZgEPQoIBHQC7VJTUt9Us8cKjMz"
	minted = "q7Lk9TgX3w0BRaWf5Us8cKjMz"
)

func TestExcerpts(t *testing.T) {
	const begin, end = "-----BEGIN " + keyLabel + "-----", "-----END " + keyLabel + "-----"
	fill := strings.NewReplacer("ROW", keyRow, "MINTED", minted, "BEGIN", begin, "END", end)
	for _, c := range []struct{ file, text, want string }{
		{"a.py", `API_KEY = "MINTED"` + "\nconnect('MINTED')", `API_KEY = "[redacted]"` + "\nconnect('[redacted]')"},
		{"a.py", `url = "postgres://shop:shop9@shop9/shop9"`, `url = "postgres://shop:[redacted]@shop9/shop9"`},
		{"a.yml", "- name: DB_PASSWORD\n  value: MINTED", "- name: DB_PASSWORD\n  value: [redacted]"},
		{".env", "DB_PASS=hun&ter\nSALT=MINTED\nDEBUG=true\nSECRET='a b c d'", "DB_PASS=[redacted]\nSALT=[redacted]\nDEBUG=true\nSECRET='[redacted]'"},
		{"id", "BEGIN\nROW\nZm9v\nEND\nnext", "BEGIN\n[redacted]\n[redacted]\nEND\nnext"},
		{"id", "ROW\nZm9v", "[redacted]\n[redacted]"},
		{"id", "Zm9v\nEND", "[redacted]\nEND"},
		{"A.java", `"ROW\n" +`, `"[redacted]\n" +`},
		{"a.json", `"k": "BEGIN\nROW\nZm9v\nEND\n",`, `"k": "BEGIN\n[redacted]END\n",`},

		// Code stays in sight.
		{"a.py", "password = request.form.password2\ntoken = make_token(user1)", ""},
		{"a.js", `token = " "+f1(a2)*b3*c4+"";`, ""},
		{".envrc", "TOKEN=abcdefg;./run", "TOKEN=[redacted];./run"},
		{"a.sh", "# BEGIN\nrm -r build\n# END", ""},
		{".env", "TOKEN=$(cat token)", ""},
		{"a.py", `DB = "postgres://shop:changeme@db/shop"`, ""},
	} {
		if c.want == "" {
			c.want = c.text
		}
		lines := strings.Split(fill.Replace(c.text), "\n")
		Excerpts(c.file, [][]string{lines})
		if got := strings.Join(lines, "\n"); got != fill.Replace(c.want) {
			t.Errorf("%s: %q became %q", c.file, c.text, got)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(".env", "A_KEY="+minted+"\nURL=a://b:c@d Bearer "+minted)
	f.Add("id", "-----BEGIN "+keyLabel+"-----\n"+keyRow+"\n-----END "+keyLabel+"-----")
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, c := range NewFile(file).Line(text) {
			if !strings.HasPrefix(text[c.at:], c.Value) {
				t.Errorf("%+v is not where it is said to be", c)
			}
			c.MadeUp()
		}
		PrivateKeys(text)
		Excerpts(file, [][]string{strings.Split(text, "\n")})
	})
}
