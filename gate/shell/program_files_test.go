package shell

import (
	"testing"

	"gitvow/gate/argv"
)

func FuzzProgramFile(f *testing.F) {
	f.Add("def a():\n  db.execute(text('DROP' ' TABLE a'))\nif args.reset:\n  A.query.delete()\n")
	f.Add("app.get('/', () => {\n  db.delete(users)\n})\n/* a */ await prisma.$executeRaw`TRUNCATE a`; A.sync({force: true})")
	f.Fuzz(func(t *testing.T, code string) {
		for _, language := range []string{"python", "node", "ruby"} {
			tokens := tokenize(code+"\n", language)
			if len(reachable(tokens, nil)) > len(tokens) {
				t.Errorf("%s gains tokens", language)
			}
			line := "printf %s " + quoted([]argv.Word{{Text: code}}).Text + " | " + language
			Parse(line, dev)
		}
	})
}
