package gate_test

import (
	"strings"
	"testing"

	"gitvow/gate/verdict"
)

func TestAnObjectionMatchesAsItWasMeant(t *testing.T) {
	const deploy = "deny make deploy\n deny make deploy ENV=prod\n no-opinion make deployment\n"
	for match, table := range map[string]string{
		`path: "*.pem"`:                 "deny edit a.pem\n deny edit certs/a.pem\n no-opinion edit a.pem.md",
		`path: .env`:                    "deny edit .env\n deny edit api/.env\n no-opinion edit api/my.env",
		`path: billing`:                 "deny edit billing/a.go\n deny edit src/billing/x/a.go\n no-opinion edit billing.go",
		`path: src/billing`:             "deny edit src/billing/a.go\n no-opinion edit old/src/billing/a.go",
		`path: ./Makefile`:              "deny edit Makefile\n no-opinion edit docs/Makefile",
		`path: ["*.pem", "!test.pem"]`:  "no-opinion edit test.pem\n deny edit certs/test.pem",
		`command: make deploy`:          deploy,
		`command: "make deploy:*"`:      deploy + "deny make deploy:prod",
		`command: "Bash(make deploy)"`:  deploy,
		`command: "Bash(make deploy*)"`: "deny make deploy ENV=prod",
		`command: "make\u00a0deploy"`:   deploy,
		`command: "make  deploy"`:       deploy,
		`command: "echo 'a  b'"`:        "deny echo 'a  b'",
	} {
		t.Run(match, func(t *testing.T) {
			w := newWorld(t)
			w.policy(verdict.User, "rules: [{action: deny, match: {"+match+"}}]")
			w.expect(table)
		})
	}
}

func TestAnAllowStaysExact(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, `rules: [{action: allow, match: {command: make test}}, {action: allow, match: {path: "*.md"}}]`)
	w.expect("allow make test\n no-opinion make test deploy\n allow edit a.md\n no-opinion edit docs/a.md")
}

func TestAnotherNotationIsRefusedWithTheRightSpelling(t *testing.T) {
	w := newWorld(t)
	for match, fix := range map[string]string{
		`command: "^make deploy.*"`:  `write "make deploy*"`,
		`command: 'make\s+deploy'`:   `write "make deploy"`,
		`command: "^make (a|b)"`:     "bash_deny",
		`path: '^billing/.*\.go$'`:   `write "billing/**/*.go"`,
		`path: "Read(./.env)"`:       `write "./.env", with kind: read`,
		`tool: "Bash(make deploy*)"`: `write command: "make deploy*"`,
	} {
		w.policy(verdict.User, "rules: [{action: deny, match: {"+match+"}}]")
		if _, err := w.full.Policy(nil); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s: got %v, want the fix %s", match, err, fix)
		}
	}
}
