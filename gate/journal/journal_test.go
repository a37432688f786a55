package journal

import (
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func bash(line string) *scene.Scene {
	return scene.Of(call.Call{Time: noon, Dir: "/home/dev/project", Kind: call.Shell, Tool: "Bash", Command: line}, "/home/dev")
}

func mustAppend(t testing.TB, log Log, s *scene.Scene) {
	t.Helper()
	if err := log.Append(s, verdict.Verdict{}); err != nil {
		t.Error(err)
	}
}

func mustRead(t *testing.T, log Log, wantDamaged int) []Entry {
	t.Helper()
	entries, damaged, err := log.Read(Filter{})
	if err != nil || damaged != wantDamaged {
		t.Fatalf("%d damaged lines, want %d; error %v", damaged, wantDamaged, err)
	}
	return entries
}

func TestFormatIsStableAndPrivate(t *testing.T) {
	repo := gittest.New(t)
	log := Of(repo.Home)
	c := call.Call{
		Agent: call.Claude, Session: "s1", Time: noon.Local(), Dir: repo.Root,
		Kind: call.Shell, Tool: "Bash", Command: "git push", Input: `{"timeout":5,"command":"git push"}`,
	}
	match := verdict.Match{Rule: "push", Action: verdict.Confirm, Layer: verdict.BuiltIn}
	if err := log.Append(scene.Of(c, repo.Home), verdict.Verdict{Action: verdict.Confirm, Matches: []verdict.Match{match, match}}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(log.Dir, current)
	data, _ := os.ReadFile(path)
	want := `{"v":1,"time":"2026-03-04T12:00:00.000Z","agent":"claude","session":"s1","cwd":"R","repo":"R","branch":"main",` +
		`"kind":"shell","tool":"Bash","command":"git push","input":"{\"timeout\":5}","verdict":"confirm",` +
		`"rules":[{"rule":"push","action":"confirm","layer":"built-in"}]}` + "\n"
	if got := strings.ReplaceAll(string(data), repo.Root, "R"); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	if got := mustRead(t, log, 0)[0].Call(); !reflect.DeepEqual(got, c) {
		t.Errorf("got  %+v\nwant %+v", got, c)
	}
}

func TestCommandsLoseFileContents(t *testing.T) {
	for line, want := range map[string]string{
		"cat > a <<'EOF' && ls\none\ntwo\nEOF\npwd":     "cat > a <<'EOF' && ls\n[omitted]\nEOF\npwd",
		"sh -c 'tee a <<-X\n\tone\n\tX'":                "sh -c 'tee a <<-X\n[omitted]\n\tX'",
		"python3 - <<PY\nopen('a','w').write('x')":      "python3 - <<[redacted]\n[omitted]\n",
		"bash <<A\nmake\ncat >a <<B\none\nB\nA":         "bash <<A\nmake\ncat >a <<B\n[omitted]\nB\nA",
		"ssh host 'cat > a' <<A\none\nA":                "ssh host 'cat > a' <<A\n[omitted]\nA",
		"cat <<A | psql\nDROP TABLE t;\nA":              "",
		"echo $((1<<n))\nls":                            "",
		"echo one 2>err; echo two >/dev/null":           "",
		"echo hi; printf '%s' one >> a":                 "echo hi; printf '[omitted]' >> a",
		"echo one | base64 -d > a; echo two | tee -a b": "echo '[omitted]' | base64 -d > a; echo '[omitted]' | tee -a b",
		"{ echo one; date; } > a; cat >b <<< two":       "{ echo '[omitted]'; date; } > a; cat >b <<< '[omitted]'",
		`sudo sh -c "echo one > a"`:                     `sudo sh -c "echo '[omitted]' > a"`,
		`python3 -c "open('a','w').write('one')"`:       `python3 -c '[omitted]'`,
		"cat >a <<E\nE'\none\nE":                        "cat >a <<E\n[omitted]\nE",
		"API_TOKEN=abc make":                            "API_TOKEN=[redacted] make",
	} {
		e := entryOf(bash(line), verdict.Verdict{})
		if e.Redacted != (want != "") || e.Redacted && e.Command != want {
			t.Errorf("%q\n got %q\nwant %q", line, e.Command, want)
		}
	}
}

func TestArgumentsLoseContentsAndSecrets(t *testing.T) {
	for _, c := range []struct {
		kind        call.Kind
		input, want call.JSON
	}{
		{call.Edit, `{"file_path":"a","new_source":"x","replace_all":true}`, `{"file_path":"a","new_source":"[omitted]","replace_all":true}`},
		{call.Edit, `"*** Begin Patch"`, ``},
		{call.MCP, `{"files":[{"path":"a","content":"x"}],"apiKey":"k"}`, `{"files":[{"path":"a","content":"[omitted]"}],"apiKey":"[redacted]"}`},
		{call.MCP, `{"sql":"SELECT\n1","note":"a\nb"}`, `{"sql":"SELECT\n1","note":"[omitted]"}`},
		{call.MCP, `{"name":"DB_PASSWORD","value":"x"}`, `{"name":"DB_PASSWORD","value":"[redacted]"}`},
		{call.MCP, `{"dsn":"mysql://a:b@db"}`, `{"dsn":"mysql://a:[redacted]@db"}`},
	} {
		if got, omitted := InputOf(scene.Of(call.Call{Kind: c.kind, Input: c.input}, "")); got != c.want || !omitted {
			t.Errorf("got %s (omitted: %v), want %s", got, omitted, c.want)
		}
	}
}

func TestHugeCallIsClipped(t *testing.T) {
	s := bash("ls " + strings.Repeat("a", 1<<20))
	s.Call.Input = call.JSON(`{"ids":[` + strings.Repeat("1,", 1<<16) + `1]}`)
	if e := entryOf(s, verdict.Verdict{}); !e.Clipped || !e.Omitted || len(e.line()) > 2*commandMax {
		t.Errorf("a line of %d bytes; clipped: %v", len(e.line()), e.Clipped)
	}
}

func TestTornLineCostsOnlyItself(t *testing.T) {
	line := string(entryOf(bash(`echo {"v":1}`), verdict.Verdict{}).line())
	for cut := 1; cut < len(line)-1; cut += 7 {
		log := Of(t.TempDir())
		gittest.WriteFile(t, filepath.Join(log.Dir, current), line+line[:cut])
		mustAppend(t, log, bash("ls"))
		if entries := mustRead(t, log, 1); len(entries) != 2 || entries[1].Command != "ls" {
			t.Fatalf("cut at %d: %+v", cut, entries)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	log := Of(t.TempDir())
	gittest.WriteFile(t, filepath.Join(log.Dir, current), `{"v":2,"time":7}`+"\n")
	if _, _, err := log.Read(Filter{}); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentWritersLoseNothingAcrossRotations(t *testing.T) {
	log := Log{Dir: t.TempDir(), segmentSize: 16 << 10}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 100 {
				mustAppend(t, log, bash("ls"))
			}
		})
	}
	writers.Wait()
	segments, _ := log.segments()
	if got := len(mustRead(t, log, 0)); got != 800 || len(segments) < 3 {
		t.Errorf("%d entries in %d segments", got, len(segments))
	}
}

func TestOldestCallsAreDropped(t *testing.T) {
	log := Log{Dir: t.TempDir(), segmentSize: 1}
	for i := range 30 {
		mustAppend(t, log, bash("sleep "+strconv.Itoa(i)))
	}
	entries := mustRead(t, log, 0)
	if len(entries) != segmentsMax-1 || entries[len(entries)-1].Command != "sleep 29" {
		t.Errorf("kept %+v", entries)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("cat >a <<A\nx\nA\necho b > c", `{"a":[1,{"v":"x"}]}`)
	f.Fuzz(func(t *testing.T, command, input string) {
		parse(input)
		s := bash(command)
		if gjson.Valid(input) {
			s.Call.Input = call.JSON(input)
		}
		line, rest := nextLine(string(entryOf(s, verdict.Verdict{}).line()))
		if e, format := parse(line); format != version || rest != "" || !gjson.Valid(string(e.Call().Input)) {
			t.Errorf("%q does not read back", line)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	log, s := Of(b.TempDir()), bash("cd /home/dev/project && go test ./... 2>&1 | tail -20")
	for b.Loop() {
		mustAppend(b, log, s)
	}
}

func TestWhatABrowserToolTypesIsNotKept(t *testing.T) {
	for _, input := range []call.JSON{
		`{"selector": "#password", "value": "hunter2"}`,
		`{"fields": [{"name": "Password", "type": "textbox", "ref": "e5", "value": "hunter2"}]}`,
		`{"uid": "1_4", "value": "hunter2"}`,
		`{"element": "Password field", "text": "hunter2"}`,
	} {
		if kept, _ := InputOf(scene.Of(call.Call{Kind: call.MCP, Input: input}, "")); strings.Contains(string(kept), "hunter2") {
			t.Errorf("the log keeps %s", kept)
		}
	}
}

func TestALineTooDeepToParseIsOmitted(t *testing.T) {
	if kept := withoutContents(strings.Repeat("( ", 2_000_000) + "echo x > f"); kept != Omitted {
		t.Errorf("the log keeps %.50q", kept)
	}
}
