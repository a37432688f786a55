package signals

import (
	"fmt"
	"strings"
	"testing"
)

// These open nothing. They are written in pieces, so that no scanner takes this file for a leak.
const (
	minted     = "q7Lk9TgX3w0B" + "RaWf5Us8cKjMz"
	liveKey    = "sk_live" + "_" + minted
	keyBody    = "MIIEvQJBADq7Lk9TgX3w0BRaWfUUSCBK" + "cw4gSjZgEPQoIBHQC7VJTUt9Us8cKjMz"
	privateKey = "-----BEGIN PRIVATE" + " KEY-----\n" + keyBody + "\n-----END PRIVATE KEY-----\n"
)

func TestSecrets(t *testing.T) {
	var examples []example
	for _, c := range []struct{ path, line, title string }{
		{"pay.py", `STRIPE_KEY = "` + liveKey + `"`, "adds a Stripe live key as STRIPE_KEY"},
		{"tests/test_pay.py", `pay("` + liveKey + `")`, "adds a Stripe live key"},
		{"README.md", "Use " + liveKey + ".", "adds a Stripe live key"},
		{"a.go", `const apiKey string = "` + minted + `"`, "adds a literal value for apiKey"},
		{"a.js", `const s = process.env.JWT_SECRET || '` + minted + `';`, "adds a literal value for JWT_SECRET"},
		{"a.py", `SECRET_KEY = os.getenv("SECRET_KEY", "k(2x!9@w#4z$7q_1m&5v)8")`, "adds a literal value for SECRET_KEY"},
		{"a.rb", `password: "Harbour@2031"`, "adds a literal value for password"},
		{"a.yml", "client_secret: 9f3c1a7e5b2d4086c1e7a3f95b", "adds a literal value for client_secret"},
		{"b.go", "// client_secret: f93c1a7e5b2d4086c1e7a3f95b", "adds a literal value for client_secret"},
		{"web.config", `<add key="ApiKey" value="` + minted + `"/>`, "adds a literal value for ApiKey"},
		{"a.sh", `curl -H "Authorization: Bearer ` + minted + `"`, "adds a literal value for Bearer"},
		{"b.py", `DB = "postgres://shop:tiger7@db.shop.io/shop"`, "adds a URL with a password for db.shop.io"},
		{".env", "DB_PASSWORD=hunter22", "adds a literal value for DB_PASSWORD"},
		{"id_rsa", privateKey, "adds a private key"},
		{"account.json", fmt.Sprintf(`{"private_key": %q}`, privateKey), "adds a private key"},
		{"a.rs", `const K: &str = "ghp_` + `0123456789abcdef";`, "adds a GitHub token"},

		{"b.rs", "#[cfg(test)]\nmod tests {\n    const K: &str = \"ghp_" + "0123456789abcdef\";\n}", ""},
		{"l.sh", `sed -n 's|.*://[^:]*:\([^@]*\)@.*|\1|p'`, ""},
		{"m.ts", `access_token: "atk_aBcDeFgHiJk` + `LmNoPqRsTuVwXyZ"`, ""},
		{"n.py", "# as in sk-ant-" + "api03-cLV...lAAA", ""},
		{"o.ts", `const POSTHOG_KEY = "phc_` + minted + `"`, ""},
		{"j.ts", "route({ auth: v2ApiKeyAuth })", ""},
		{"k.ts", "const h = `Basic ${Buffer.from(`${apiKey}:`).toString('base64')}`", ""},
		{".secrets.baseline", `"hashed_secret": "9f3c1a7e5b2d4086c1e7a3f95b",`, ""},
		{"c.py", `KEY = "sk_live` + `_xxxxxxxxxxxxxxxxxxxxxxxx"`, ""},
		{"d.py", `ID = "AKIA` + `IOSFODNN7EXAMPLE"`, ""},
		{"e.py", `password = request.form["password1"]`, ""},
		{"f.py", `TOKEN_HEADER = "` + minted + `"; cache_key = "user-profile-v2-summary"`, ""},
		{"g.py", `DB = "postgres://shop:shop@localhost/shop"`, ""},
		{"h.py", `PUBLIC_KEY = "` + minted + `"`, ""},
		{"i.py", `if line.startswith("-----BEGIN PRIVATE` + ` KEY-----"):`, ""},
		{"c_test.go", `u := "https://a:` + minted + `@git.example.com/b"`, ""},
		{"d_test.go", `u := "https://a:abc123%2Fdef456%2Fghi789@git.shop.io/b"`, ""},
		{"docs/a.md", "glpat-" + "xyz123qrs456tuv789ghi012", ""},
		{"a_test.go", `token := "` + minted + `"`, ""},
		{"b_test.go", `key := "sk_live` + `_abcdef1234567890abcdef"`, ""},
		{"notes.toml", "# such as sk-proj" + "-q7Lk9TgX3w0B42", ""},
		{"a.jsonc", ` * "a" for auth: "slug2name:<slug>"`, ""},
		{".env.example", "DB_PASSWORD=hunter22", ""},
		{"web/.env", "PORT=3000\nAPI_KEY=\nDB_PASSWORD=${DB_PASSWORD}\nCLIENT_ID=" + minted, ""},
	} {
		e := example{name: c.path + ": " + c.line, after: files{c.path: "\n" + c.line + "\n"}}
		if c.title != "" {
			e.want = []string{c.path + ":2 added-secret: " + c.title}
		}
		examples = append(examples, e)
	}
	const setting = `KEY = "` + liveKey + "\"\n"
	check(t, append(examples,
		example{"moved to another file", files{"a.py": setting + "x = 1\n"}, files{"a.py": "x = 1\n", "b.py": setting}, nil},
		edit("renamed", "a.py", setting, "KEY", "PAY_KEY"),
		edit("a key replaced", "id", privateKey, "q7Lk", "Z8pR", "id:1 added-secret: adds a private key"),
		edit("a key indented", "id", privateKey, "MII", "  MII"),
	))
}

func TestASecretsFindingDoesNotHoldIt(t *testing.T) {
	found := findAll(t, []example{{after: files{"a.py": `KEY = "` + liveKey + `"`, "id": privateKey}}})[0]
	if all := fmt.Sprintf("%#v", found); len(found) != 2 || strings.Contains(all, "q7Lk9TgX") {
		t.Errorf("found %s", all)
	}
}

func TestPasswordInAScriptForALocalCopy(t *testing.T) {
	script := func(address, password string, titles ...string) example {
		return exampleOf("added-secret", "tools/try.js", "", "open('"+address+"')\nconst password = '"+password+"'\n", titles)
	}
	const told = "2 adds a literal value for password"
	check(t, []example{
		script("http://localhost:3000", "Harbour123!"),
		script("http://localhost:3000", "Harbour@2031", told),
		script("https://shop.org", "Harbour123!", told),
	})
}

func TestAPasswordInAnExampleOfUse(t *testing.T) {
	const path, call = "src/user.ts", "await user.updatePassword('NewSecurePass123!', old);\n"
	check(t, []example{
		{"in a comment", files{}, files{path: "/**\n * " + call + " */\n"}, nil},
		{"in code", files{}, files{path: call}, []string{path + ":1 added-secret: adds a literal value for updatePassword"}},
	})
}
