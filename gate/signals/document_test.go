package signals

import (
	"fmt"
	"strings"
	"testing"
)

func versionWith(path, text string) *version {
	return &version{path: path, exists: true, loaded: contentOf(text)}
}

var documentExamples = []struct{ path, text, want string }{
	{"a.yml", "a:\n  - name: x\n    c: 'y'\n  - d: ~\n  - e\n---\n---\nb: !Ref c\n",
		"2 a[x].name = x; 3 a[x].c = y; 4 a[0].d = ; 5 a[] = e; 8 #2.b = !Ref c"},
	{"a.yml", "a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  y: []\n", "1 a.x = 1; 1 a.y = 2; 4 b.y = []; 1 b.x = 1"},
	{"a.yml", "a: &a [*a, *a]\n", "not parsed"},
	{"a.yml", "a: {{ .Values.a }}\n", "not parsed"},
	{"a.yml", "# nothing\n", ""},
	{"a.json", "{\n // note\n \"a\": [1,\n {\"b\": \"\\u0041\"}],\n}// end", "3 a[] = 1; 4 a[0].b = A"},
	{"a.json", "{", "not parsed"},
	{"a.toml", "a.b = true\n[c]\nd = [\n 'e',\n {f = 1}]\n[[g]]\nid = 'h'\n[g.i]\nj = 2\n",
		"1 a.b = true; 4 c.d[] = e; 5 c.d[0].f = 1; 7 g[h].id = h; 9 g[h].i.j = 2"},
	{"a.toml", "a = 1\na.b = 2\n", "not parsed"},
	{"a.ini", "; note\n[a]\nb =\n  c\nd: e=f\ng\n", "3 a.b = \nc; 5 a.d = e=f; 6 a.g = "},
	{".env.production", "export A=\"b: c\"\n", "1 A = b: c"},
	{"a.rb", "a = 1\n", "not parsed"},
}

func TestDocuments(t *testing.T) {
	for _, e := range documentExamples {
		d := versionWith(e.path, e.text).document()
		var got []string
		for _, s := range d.settings() {
			got = append(got, fmt.Sprint(s.node.line, " ", s))
		}
		if !d.parsed {
			got = append(got, "not parsed")
		}
		if joined := strings.Join(got, "; "); joined != e.want {
			t.Errorf("%q:\n got %q\nwant %q", e.text, joined, e.want)
		}
	}
}

func TestDocumentsOfNothingButNestingAreRefused(t *testing.T) {
	for path, start := range map[string]string{"a.json": "", "a.toml": "a = ", "a.yml": "a: "} {
		if versionWith(path, start+strings.Repeat("[[[\n", largestFile/4-1)).document().parsed {
			t.Errorf("%s was parsed", path)
		}
	}
}

func FuzzDocument(f *testing.F) {
	for _, e := range documentExamples {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.yml", "a.json", "a.toml", "a.ini"} {
			for _, s := range versionWith(path, text).document().settings() {
				if s.node.line < 1 {
					t.Errorf("%s: %s has no line", path, s)
				}
			}
		}
	})
}
