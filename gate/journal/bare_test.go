package journal

import (
	"strings"
	"testing"

	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gitx/gittest"
)

func TestUnknownProgramsLoseDoubtfulArguments(t *testing.T) {
	for _, secret := range []string{"hunter2", "swordfish", "Tr0ub4dor.3", "4821", "wJalr/K7MDENG/bPx", "c2VjcmV0Cg=="} {
		for _, line := range []string{
			`unlock §`,
			`./bin/shop login --force '§' && git status`,
			`shop -p§ --pin=§ --pin § KEY=§`,
			`P=§; shop user add "$P"`,
			`sudo -u app shop § | tail -5`,
			`ssh db 'shop reset §'`,
			`docker exec app shop §`,
			`python3 tools/seed.py §; node a.js §; python -c 'import sys' §`,
			`bash setup-database.sh §`,
			`go run ./cmd/shop §; cargo run -- §; npm run anything -- §; just anything §; npx shop §`,
			`java -jar ./shop.jar §`,
		} {
			want := strings.ReplaceAll(line, "§", redact.Mark)
			if got := CommandOf(bash(strings.ReplaceAll(line, "§", secret))); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestAnArgumentInPiecesTakesTheOthersWithIt(t *testing.T) {
	for line, want := range map[string]string{
		`shop 'two words' x`:               `shop '[redacted]' [redacted]`,
		`ls; shop ana pa\$\$word; pwd`:     `ls; shop [redacted]; pwd`,
		`shop 'it'\''s' pa\$s && ls`:       `shop [redacted] && ls`,
		`sh -c "shop \"pa\\\$s\"" && true`: `shop [redacted]`,
	} {
		if got := CommandOf(bash(line)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPlainArgumentsStay(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("orders/Q3.dat", "")
	for _, line := range []string{
		`shop db:migrate --to-revision 12 -vv -timeout=30s deploy staging v1.2.3`,
		`shop import orders/Q4.dat orders ./any/where out.json /tmp/Report https://example.test/a "$FILE"`,
		`git commit -m 'Fix hunter2' && grep -rn swordfish . && make frobnicate && kubectl logs web-7f9`,
		`php artisan migrate:fresh; python -c 'print(1)'; psql shop -c 'select 1'; shop help git`,
	} {
		s := scene.Of(call.Call{Dir: repo.Root, Kind: call.Shell, Tool: "Bash", Command: line}, repo.Home)
		if got := CommandOf(s); got != line {
			t.Errorf("got  %s\nwant %s", got, line)
		}
	}
}

func TestAnotherToolsCommandLosesThemToo(t *testing.T) {
	c := call.Call{Tool: "mcp__host__run", Input: `{"host":"db","command":"shop login swordfish; git status"}`}
	const want = `{"host":"db","command":"shop login [redacted]; git status"}`
	if got, omitted := InputOf(scene.Of(c, "")); got != want || !omitted {
		t.Errorf("got %s (omitted: %v), want %s", got, omitted, want)
	}
}

func TestValuesThatNoNameExplainsLoseThemToo(t *testing.T) {
	const input = `{"repo":"shop","args":["deploy","hunter2","--force"],"value":"tr0ub4dor","param":"https://a.test"}`
	const want = `{"repo":"shop","args":["deploy","[redacted]","--force"],"value":"[redacted]","param":"https://a.test"}`
	c := call.Call{Kind: call.MCP, Input: input, Dir: t.TempDir()}
	if got, omitted := InputOf(scene.Of(c, "")); got != want || !omitted {
		t.Errorf("got %s, omitted %v; want %s", got, omitted, want)
	}
}
