package signals

import (
	"slices"
	"strings"
	"testing"
)

func TestAuthorizationFindingsQuoteTheChange(t *testing.T) {
	const python, rust = "auth/a.py", "auth/a.rs"
	const canRead = "def can_read(user):\n    size = 1\n    return (\n        user.is_admin\n        or user.is_staff\n    )\n"
	const ttl, audit = "def ttl():\n    return 60\n", "def audit(user):\n    store_the_entry(user.role, now())\n"
	const link = "fn link(url: Url) {\n    url.pairs()\n        .add(\"kind\", \"code\")\n        .add(\"scope\", all);\n    send(url);\n}\n"
	const long = "def issue(user):\n    return sign(subject=user.identifier, audience=settings.audience, issuer=home, age=60)\n"
	changed := func(path, before string, pairs ...string) example {
		return example{before: files{path: before}, after: files{path: strings.NewReplacer(pairs...).Replace(before)}}
	}
	cases := []struct {
		example
		notes []string
	}{
		{changed(python, canRead+ttl, "is_staff", "is_guest", "60", "600"),
			[]string{"changes can_read: or user.is_staff becomes or user.is_guest", "changes ttl"}},
		{changed(python, canRead, "        or user.is_staff\n", ""), []string{"removes from can_read: or user.is_staff"}},
		{changed(python, ttl, "60\n", "60\n"+audit+canRead),
			[]string{"adds audit, with: store_the_entry(user.role, now())", "adds can_read"}},
		{changed(python, ttl+audit+canRead, audit, "", ttl, ""),
			[]string{"removes audit, with: store_the_entry(user.role, now())", "removes ttl"}},
		{changed(python, "def f():\n    # check()\n    run()\n", "# check()", "# now\n    check()"),
			[]string{"changes f: # check() becomes check()"}},
		{changed(python, "def f():\n    one()\n    two()\n", "one", "two", "two", "one"), []string{"changes f"}},
		{changed(python, "one()\ntwo()\n", "one", "two", "two", "one"),
			[]string{"changes the order or the indentation of lines"}},
		{changed("auth/a.js", "function f(host) {\n  const isLocal = host === HOME || host === LOOPBACK_ADDRESS;\n}\n",
			"= host === HOME || ", "=\n    host === HOME ||\n    host.endsWith(ANY) ||\n    "), []string{
			"removes from f: const isLocal = host === HOME || host === LOOPBACK_ADDRESS;", "adds to f: host.endsWith(ANY) ||"}},
		{changed(python, long, "60", "600"), []string{
			"changes issue: …e=settings.audience, issuer=home, age=60) becomes " +
				"…e=settings.audience, issuer=home, age=600)"}},
		{changed(python, "HOSTS = [\n    'https://one.test',\n    'https://two.test'\n]\n", ",\n    'https://two.test'", ""),
			[]string{"removes: 'https://two.test'"}},
		{example{
			before: files{python: ttl + "def run():\n    first()\n", "util.py": "import os\n"},
			after:  files{python: ttl, "util.py": "def run():\n    other()\n"},
		}, []string{"removes run, with: first()"}},
		{changed(rust, link, "\n        .add(\"scope\", all);", ";"), []string{`removes from link: .add("scope", all);`}},
		{example{before: files{python: ttl + audit, "util.py": "import os\n"}, after: files{python: ttl, "util.py": audit}},
			[]string{"moves audit"}},
		{example{before: files{"util.py": audit}, after: files{python: audit, "util.py": ""}},
			[]string{"moves the file here from util.py"}},
	}
	var examples []example
	for _, c := range cases {
		examples = append(examples, c.example)
	}
	for i, found := range findAll(t, examples) {
		if len(found) != 1 || !slices.Equal(found[0].Evidence, cases[i].notes) {
			t.Errorf("got %+v, want %q", found, cases[i].notes)
		}
	}
}
