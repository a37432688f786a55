//go:build unix

package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/alarms"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/findings/disk/disktest"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/verdict"
)

const (
	format1     = "../../testdata/formats/v1"
	format1Home = format1 + "/home"
	// addedHome has the records and members that came after the first release.
	addedHome = format1 + "/../added/home"
)

var format1Time = time.Date(2026, 9, 2, 10, 0, 0, 0, time.UTC)

func fixture(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join(format1, name))
	if err != nil {
		t.Fatal(err)
	}
	return "FIXTURE=" + path
}

func TestVerifiesFormat1Trailers(t *testing.T) {
	w := newWorkshop(t)
	w.must(`git fast-import --quiet --force <"$FIXTURE" && git reset -q --hard`, fixture(t, "history.fast-import"))
	w.wantIn(w.must("gitvow verify --base HEAD~3 --head HEAD~"), "4 findings in 2 commits, all settled")
	w.wantIn(w.must("gitvow log"),
		"accepted edit auth/authz.go by ana scope=staging: checked the roles against the list that support keeps, and the early return too",
		"declined edit .github/workflows/a.yml by ana: not yet", "referred edit .github/workflows/b.yml by ana to=@org/ci")
}

// The words of a trusted part are stored, so rewording one would silently withdraw everyone's trust.
func TestHonoursFormat1Trust(t *testing.T) {
	w := newWorkshop(t)
	w.must(`cp -R "$FIXTURE/." ..`, fixture(t, "home"))
	w.wantReply(w.hook(w.agent().Bash("go test")), verdict.NoOpinion)
	w.adopt("trust")
	w.wantReply(w.hook(w.agent().Bash("go test")), verdict.Allow)
}

// adopt makes the record that a table in the home has about the fixtures' repository one about the workshop's.
func (w workshop) adopt(name string) {
	table := disk.Table[string]{Dir: w.home + "/.gitvow/" + name}
	if err := os.Rename(table.At("/home/dev/project/.git").Path, table.At(w.root+"/.git").Path); err != nil {
		w.t.Fatal(err)
	}
}

func TestReadsFormat1CallLog(t *testing.T) {
	entries, damaged, err := journal.Of(format1Home).Read(journal.Filter{Repo: "/home/dev/project", Since: format1Time.AddDate(-9, 0, 0)})
	if err != nil || damaged > 0 {
		t.Fatal(damaged, err)
	}
	var got []string
	for _, e := range entries {
		got = append(got, string(e.Agent)+" "+e.Verdict.String()+" "+e.Subject())
	}
	want := []string{
		"claude deny TOKEN=[redacted] git push -f", "claude at-commit /home/dev/project/auth/authz.go", `claude no-opinion {"sql":"select 1"}`,
		"claude no-opinion https://example.test/", "codex confirm kubectl apply -f a.yml", "claude no-opinion git commit -m x",
	}
	if !reflect.DeepEqual(got, want) || !entries[0].Time.Equal(format1Time) || entries[0].Rules[0].Name != "force-push" {
		t.Errorf("got %q from %+v", got, entries)
	}
}

func TestOpensFormat1Sessions(t *testing.T) {
	state := session.Of(format1Home, "s")
	disktest.Holds(t, state.Stopped(), "/home/dev/project")
}

func TestOpensFormat1PhoneAndGrants(t *testing.T) {
	disktest.Holds(t, phone.File(format1Home), phone.Phone{
		Server: "https://ntfy.example.test", AccessToken: "example-token", Proxy: "http://proxy.example.test:3128",
		Topic: "gitvow-example", ReplyTopic: "gitvow-reply-example", Key: "EXAMPLE", ButtonsLogIn: true,
	})
	disktest.Holds(t, presence.Declared(format1Home), format1Time)
	want := []gate.Grant{
		{Prefix: []string{"git", "push"}, Lifts: []gate.Lift{{Rule: "pushes", File: "/home/dev/.gitvow/policy.yaml", Line: 3}}},
		{Tool: "Edit", Folder: "/home/dev/project"},
	}
	if got := session.Of(format1Home, "s").Grants(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// Its squash has quiet changes beside the accepted ones, so a reader whose keys or facts drift fails here.
func TestVerifiesASquashByWhatItsAnswersSaw(t *testing.T) {
	w := newWorkshop(t)
	w.must(`git fast-import --quiet --force <"$FIXTURE" && git reset -q --hard`, fixture(t, "../seen/history.fast-import"))
	w.wantIn(w.must("gitvow verify --base HEAD~"), "2 findings in 1 commit, all settled")
}

// A decline and the accept that reworks it are squashed into one commit. The last has only an approval.
func TestVerifiesAddedTrailersAndApprovals(t *testing.T) {
	w := newWorkshop(t)
	added := fixture(t, "../added")
	w.must(`git fast-import --quiet --force <"$FIXTURE/history.fast-import" && git reset -q --hard`, added)
	w.wantIn(w.must("gitvow verify HEAD~2..HEAD~"), "1 finding in 1 commit, all settled")
	w.wantIn(w.must("gitvow show HEAD~"), "Claude Code")
	w.must("! gitvow verify --base HEAD~")
	w.wantIn(w.must(`gitvow verify --base HEAD~ --json --approvals "$FIXTURE/approvals.json"`, added), `"approved_by":["bo"]`)
}

// An exception's words and its target's are stored, both in trust and by allow.
func TestHonoursStoredExceptions(t *testing.T) {
	w := newWorkshop(t)
	w.must(`cp -R "$FIXTURE/." .. && mkdir api`, fixture(t, "../added/home"))
	for table, line := range map[string]string{"trust": "cd api && dropdb scratchpad", "exceptions": "dropdb shop"} {
		w.wantReply(w.hook(w.agent().Bash(line)), verdict.Confirm)
		w.adopt(table)
		w.wantReply(w.hook(w.agent().Bash(line)), verdict.NoOpinion)
	}
	if status := w.must("gitvow policy status"); strings.Contains(status, "not trusted") {
		t.Error(status)
	}
}

func TestOpensAlarmsAndALoggedShell(t *testing.T) {
	disktest.LosesNothing(t, disk.Table[alarms.Alarm]{Dir: addedHome + "/.gitvow/alarms"})
	entries, damaged, err := journal.Of(addedHome).Read(journal.Filter{Repo: "/home/dev/project", Since: format1Time})
	if err != nil || damaged > 0 || len(entries) != 4 || entries[2].Dialect != call.PowerShell {
		t.Errorf("got %+v, %d damaged, %v", entries, damaged, err)
	}
}
