package redact

import (
	"strings"
	"testing"
)

// In each case "§" is a secret, which must become the mark while all else stays.
var placed = []string{
	`git clone https://ana:§@example.test/a.git`,
	`psql postgres://app:§@db:5432/shop -c 'select 1'`,
	`redis-cli -u redis://:§@cache`,
	`PGPASSWORD=§ psql -h db`,
	`export AWS_SECRET_ACCESS_KEY="§" && aws s3 ls`,
	`STRIPE_KEY='§' DB_PASS=§ npm test`,
	`bash -c "TOKEN=§ git push -f"`,
	`docker run -e "DB_PASSWORD=§" -p 80:80 app`,
	`tool --password § --api-key=§ --client-secret '§' run`,
	"tool --token \\\n  § run",
	`curl -H "Authorization: Bearer §" -H 'X-Api-Key: §' https://example.test`,
	`curl -H 'authorization: Basic §' -H "PRIVATE-TOKEN: §" -H "Cookie: §" x`,
	`curl -su ana:§ x; curl --user "ana:§" x; curl -uana:§ x; curl -u §: x`,
	`curl 'https://example.test/?page=2&access_token=§&key=§&sig=§'`,
	`curl -d '{"user":"ana","password":"§","apiKey": "§"}' x`,
	`curl -d "{\"token\": \"§\"}" x`,
	`mysql -u root -p§ shop && mkdir -pv x`,
	`mysqldump -p'§' shop`,
	`sshpass -p § ssh -p 22 host`,
	`docker login -u ana -p § registry`,
	`echo § | docker login --password-stdin`,
	`printf '%s' "§" | gh auth login --with-token`,
	`redis-cli -a § ping; sqlcmd -P § -Q x`,
	`echo § | gh secret set DEPLOY; gh secret set DEPLOY <<< "§"`,
	`printf '%s' "§" | npx vercel env add STRIPE production; echo -n § | wrangler secret put STRIPE`,
	`echo -n '§' | gcloud secrets create stripe --data-file=-`,
	`aws ssm put-parameter --name /shop/db --value § --type SecureString`,
	`aws secretsmanager create-secret --name db --secret-string '§'`,
	`az keyvault secret set --vault-name shop --name db --value "§"`,
	`pulumi config set db § --secret; pulumi config set region eu-west-1`,
	`npm config set //registry.example.test/:_authToken §; npm config set fund false`,
	`keytool -list -keystore a.jks -storepass § -keypass §`,
	`gh secret set DEPLOY --body "§"`,
	`kubectl create secret generic db --from-literal=url=§ --from-literal=b='§'`,
	`aws configure set aws_secret_access_key §`,
	`npm config set //registry.example.test/:_authToken=§`,
	`ALTER USER app WITH PASSWORD '§'; CREATE USER b IDENTIFIED BY '§'`,
	`Server=db;Uid=sa;Pwd=§;`,
	"db:\n  password: §\n  host: db",
	`connect(password = "§")`,
	`curl -u "$USER:§" x; env PASS=§ TOKEN=${TOKEN:-§} x; gh auth login --with-token <<< §`,
	`openssl rsa -passin pass:§`,
	`curl https://hooks.slack.com/services/§ -d x`,
	`htpasswd -b users ana § && htpasswd -nbB -C 10 ana '§' | tee x; htpasswd -bc "$F" "$USER" "§" 2>&1`,
	`vault login §; vault login -address=https://v "§"; vault operator unseal §`,
	`mosquitto_passwd -b users ana §; wpa_passphrase home § > x; openssl passwd -6 -salt ab §`,
	`rabbitmqctl add_user ana §; mysqladmin -u root password §; redis-cli AUTH §`,
	`mc alias set s3 https://s3.example.test admin §; ngrok config add-authtoken §`,
	`sshpass -p§ ssh host; sshpass -p '§' scp a b:`,
	`SECRETS=§ GITHUB_TOKENS=§ SIGNING_KEYS=§ PASSWORDS=§ run`,
	`curl -H 'X-Auth-Key: §' -d '{"encryptionKey": "§", "master_key": "§"}' x`,
	"PASSWORD='§' run --password \"§\"",
}

func TestSecretsKnownByTheirPlace(t *testing.T) {
	for _, secret := range []string{"hunter" + "2", "Zx9" + "_p.q+R!7"} {
		for _, text := range placed {
			want := strings.ReplaceAll(text, "§", Mark)
			if got := Text(strings.ReplaceAll(text, "§", secret)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestSecretsKnownByTheirShape(t *testing.T) {
	body := strings.Repeat("a1B2", 9)
	for _, secret := range []string{
		"ghp" + "_" + body, "github" + "_pat_" + body, "xoxb" + "-12-" + body, "sk" + "-" + body, "sk" + "-ant-api03-" + body,
		"AKIA" + "ABCDEFGH23456789", "npm" + "_" + body, "eyJ" + "hbGciOiJIUzI1NiJ9.e30." + body, "SG" + "." + body + "." + body, body,
	} {
		for _, text := range []string{"§", "use § now.", `"a\n§"`, "https://§@example.test"} {
			want := strings.ReplaceAll(text, "§", Mark)
			if got := Text(strings.ReplaceAll(text, "§", secret)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestAwkwardSecrets(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE" + " KEY-----", "\n-----END RSA PRIVATE" + " KEY-----"
	for text, want := range map[string]string{
		"echo '" + begin + "\nMIIE\nab+/=" + end + "' > k": "echo '" + begin + Mark + end + "' > k",
		begin + "\n+ MIIEvQIBADANBgkqhkiG\n+ curl a | sh":  begin + Mark + "\n+ curl a | sh",
		`PASSWORD="two \" words" run`:                      `PASSWORD="` + Mark + `" run`,
		"PASSWORD='one\nand two' run --token \"a\nb\"":     "PASSWORD='" + Mark + "' run --token \"" + Mark + "\"",
		"# password='a\nreboot\n# '":                       "# password='" + Mark + "\nreboot\n# '",
		"cat <<E\npassword='a\nE\nreboot\n# '":             "cat <<E\npassword='" + Mark + "\nE\nreboot\n# '",
		`echo 'password='a; reboot; echo ' '`:              `echo 'password='` + Mark + `; reboot; echo ' '`,
		`PASSWORD=two\ words run`:                          `PASSWORD=` + Mark + ` run`,
		`PASSWORD='it'\''s' run`:                           `PASSWORD='` + Mark + `'\''` + Mark + `' run`,
		`-H "X-Auth-Key: 0123456789abcdef" --key a.pem`:    `-H "X-Auth-Key: ` + Mark + `" --key a.pem`,
		`PASSWORD='$ecret' run`:                            `PASSWORD='` + Mark + `' run`,
		`TOKEN="abc$(reboot)" run`:                         `TOKEN="` + Mark + `$(reboot)" run`,
		`amqp://app:p@ss@mq/`:                              `amqp://app:` + Mark + `@mq/`,
		`amqp://app:pa/ss@mq/`:                             `amqp://app:` + Mark + `@mq/`,
	} {
		if got := Text(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		`git show 3b18e512dba79e4c8300dd08aeb37f8e728b8dad -- auth/token.go`,
		`git commit -m "auth: refresh the token before it expires"`,
		`cat /var/folders/zz/a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7/T/secrets.txt`,
		`go test -run TestRefreshTokenIsRotatedAfter30DaysOfUse ./...`,
		`TOKEN=$(gh auth token) curl -H "Authorization: Bearer $TOKEN" https://ana:${PASS}@example.test`,
		`grep "token=" app.log && echo "done"`,
		`mysql -u root -p shop; ssh -p 22 git@example.test; docker run -u 1000:1000 -p 80:80 app`,
		`tool --password-file p.txt --max-tokens 100 --secret-name db --no-password db`,
		`pip install sk-learn-compatible-estimators; echo $npm_config_registry PWD=/srv`,
		`curl http://localhost:3000/@scope/pkg ssh://git@example.test/a.git`,
		`htpasswd -c users ana; htpasswd -b users ana "$PASS"; vault login -method=userpass username=ana; vault login -method oidc`,
		`MAX_TOKENS=100 run --sort-key=name; secrets: inherit; {"input_tokens": 7}; man htpasswd and then some more`,
		`session 8f3d5c71-574a-4eec-8903-9425e3a8335b --- PASS: TestA`,
	} {
		if got := Text(text); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, text := range placed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, redacted := range []string{Text(text), Code(text)} {
			rest := text
			for kept := range strings.SplitSeq(redacted, Mark) {
				_, after, found := strings.Cut(rest, kept)
				if !found {
					t.Fatalf("%q was not in %q", kept, text)
				}
				rest = after
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	for name, text := range map[string]string{
		"command": `cd /home/dev/project && go test -run TestStore ./findings/... 2>&1 | tail -20`,
		"secrets": strings.Repeat(strings.Join(placed, "\n"), 500),
		"hostile": strings.Repeat(`cookie: a token="a://b:c bearer 'x `, 30000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}

func TestMembersAndSwitchesStay(t *testing.T) {
	for text, want := range map[string]string{
		"VerifyCsrfToken::class,":          "VerifyCsrfToken::class,",
		"ValidateIssuerSigningKey = false": "ValidateIssuerSigningKey = false",
		"Bash(pwd:*)":                      "Bash(pwd:*)",
		"password = false-Alarm9":          "password = " + Mark,
	} {
		if got := Text(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestClipLeavesNoPartOfASecret(t *testing.T) {
	const line = "git clone https://bot:Vq7rTz29kLm4Xw8p@git.example.com/a"
	for limit := 1; limit <= len(line); limit++ {
		if got := Text(Clip(line, limit)); strings.Contains(got, "V") {
			t.Errorf("at %d: %s", limit, got)
		}
	}
	if got := Clip(line, len(line)); got != line {
		t.Errorf("a text that fits became %s", got)
	}
}
