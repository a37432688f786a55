package redact

import (
	"strings"
	"testing"
)

func TestRightsOverSecretsStay(t *testing.T) {
	for text, want := range map[string]string{
		`requireScope("org:secret:read")`:      `requireScope("org:secret:read")`,
		`can("secrets:rotate", 'token:list')`:  `can("secrets:rotate", 'token:list')`,
		`->middleware('auth:sanctum')`:         `->middleware('auth:sanctum')`,
		`grants id-token: write to deploy`:     `grants id-token: write to deploy`,
		`org:secret:hunter2 a:token:read:Zx9q`: `org:secret:` + Mark + ` a:token:` + Mark,
		`db:password:test token: production`:   `db:password:` + Mark + ` token: ` + Mark,
		`secret:swordfish otp:123-456`:         `secret:` + Mark + ` otp:` + Mark,
	} {
		if got := Text(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestCodeLosesOnlyLiterals(t *testing.T) {
	for _, text := range []string{
		`scheme, _, token = header.partition(" ")`,
		`const clientSecret = process.env.OIDC_SECRET;`,
		`if (provider.scimToken === token) {`,
		`function check(password: string, token: Token | null)`,
		`secret = data["client_secret"]; TOKEN_TTL = 60`,
		`login(password=form.password, "token": sha256(body))`,
		`password = "§"`,
		`password: str = "§"`,
		`token = b'§'`,
		`const secret = process.env.SECRET || "§";`,
		`connect("host=db password=§")`,
		"fetch(`/a?token=§`)",
		`run() // password: §`,
	} {
		for _, secret := range []string{"swordfish", "Zx9" + "_p.q+R!7"} {
			want := strings.ReplaceAll(text, "§", Mark)
			if got := Code(strings.ReplaceAll(text, "§", secret)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
	if got := Code("password: hunter2"); got != "password: "+Mark {
		t.Errorf("a line of a long string became %s", got)
	}
}
