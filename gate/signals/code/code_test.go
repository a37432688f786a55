package code

import (
	"fmt"
	"strings"
	"testing"
)

// outline returns the statements, each after as many dots as it is deep.
func outline(source *Source) string {
	var lines []string
	for _, s := range source.Statements {
		lines = append(lines, strings.Repeat(".", s.Depth())+s.Plain())
	}
	return strings.Join(lines, " | ")
}

func TestStatements(t *testing.T) {
	for _, c := range []struct {
		language   *Language
		text, want string
	}{
		{Go, "if a &&\n\tb { // why\n\tf(\"//\")\n} else {\n\tg()\n}\n", `if a && b { | .f ( "//" ) | else { | .g ( )`},
		{Python, "def f(\n    a,\n):\n    '''# no'''\n    return a # yes\n", `def f ( a ) : | .'''# no''' | .return a`},
		{JavaScript, "x = /['\"]/.test(`a${b({})}`)\n  .y()\n", "x = /['\"]/ . test ( `a${b({})}` ) . y ( )"},
		{JavaScript, "<p>\n  Don't\n</p>\nnext()\n", "< p > | .Don ' t | < / p > | next ( )"},
		{Ruby, "run <<~SQL\n  it's\nSQL\nok?\n", "run <<~SQL   it's\nSQL | ok?"},
		{PHP, "#[Route]\n# note\nf();\n", "# [ Route ] | f ( )"},
		{Rust, "fn f<'a>(x: &'a str) { g('\"', r#\"\\\"#) }\n", `fn f < ' a > ( x : & ' a str ) { g ( '"' , r#"\"# ) }`},
		{Rust, "if a\n    != b\n    && c\n        > d\n{\n    e();\n}\n", "if a != b && c > d { | .e ( )"},
		{CSharp, "if (a)\n{\n    Sql(@\"x \"\"y\"\"\n// z\");\n}\n", "if ( a ) { | .Sql ( @\"x \"\"y\"\"\n// z\" )"},
	} {
		got := outline(Parse(c.language, c.text))
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.language.Name, got, c.want)
		}
	}
}

func TestUnits(t *testing.T) {
	for _, c := range []struct {
		language   *Language
		text, want string
	}{
		{Go, "func (s *S) A() {\n\tr.Get(\"/b\", h)\n\tgo func() {\n\t\tx()\n\t}()\n}\n", "[/S.A /S.A/GET /b]"},
		{Python, "class A(B):\n    @c\n    def d(self):\n        pass\n", "[/A /A/d]"},
		{JavaScript, "export function a({\n  b,\n}: P) {\n  const c = 1\n}\nconst d = e(async () => {\n})\n", "[/a /d]"},
		{Java, "class A {\n  @B(x = 1) List<C> d(int e) throws F {\n    if (g) {\n      h();\n    }\n  }\n}\n", "[/A /A/d]"},
		{Rust, "impl T for A {\n    pub(crate) async fn b() {\n        c()\n    }\n}\n", "[/A /A/b]"},
	} {
		var ids []string
		for _, unit := range Parse(c.language, c.text).Units()[1:] {
			ids = append(ids, unit.ID)
		}
		if got := fmt.Sprint(ids); got != c.want {
			t.Errorf("%s: %s, want %s", c.language.Name, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("class A {\n  f(<<<X, `a${b}`, /c/) {\n X\n @d('e') }\n/* f")
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range append(others[:len(others):len(others)], Applications...) {
			source := Parse(language, text)
			source.Units()
			for _, s := range source.Statements {
				if !strings.Contains(text, s.Code()) || s.Line() > strings.Count(text, "\n")+1 {
					t.Errorf("%s: %q on line %d", language.Name, s.Code(), s.Line())
				}
			}
		}
	})
}
