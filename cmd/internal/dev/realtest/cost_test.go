//go:build real

package realtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

var peer = flag.String("peer", "", "the command of another PreToolUse hook, for BenchmarkClaudeCall")

const localSettings = ".claude/settings.local.json"

// contestant is one content of the settings file.
type contestant struct {
	name, settings string
	isGitvow       bool
}

// BenchmarkClaudeCall gives the time that each of several set-ups adds to an ordinary shell call in the real client.
//
// One process of the client is steadily slower than the next, by more than the hooks differ. So there are as many
// clients as set-ups, and in each iteration every client has every set-up for one round. Give it a count: -benchtime 4x.
func BenchmarkClaudeCall(b *testing.B) {
	installed := newProject(b)
	installed.gitvow("install", "--agent", "claude")
	settings, err := os.ReadFile(installed.Abs(localSettings))
	check(b, err)
	contestants := []contestant{
		{name: "none", settings: "{}"},
		{name: "empty", settings: hookSettings(emptyProgram(b))},
		{name: "gitvow", settings: string(settings), isGitvow: true},
	}
	if *peer != "" {
		contestants = append(contestants, contestant{name: "peer", settings: hookSettings(strings.Fields(*peer)...)})
	}
	compare(b, contestants)
}

// compare reports what each contestant adds to the first.
func compare(b *testing.B, contestants []contestant) {
	projects, clients := make([]*project, len(contestants)), make([]claude, len(contestants))
	for i := range clients {
		projects[i] = newProject(b)
		projects[i].gitvow("install", "--agent", "claude")
		clients[i] = projects[i].claudeHeadless()
		wantRan(b, clients[i].bash("true")) // which starts its shell
		projects[i].takeCallLog()
	}
	shuffle := rand.New(rand.NewPCG(1, 1))
	total, rounds := make([]time.Duration, len(contestants)), 0
	for b.Loop() {
		for range contestants {
			contestantOf := func(client int) int { return (client + rounds) % len(contestants) }
			for i, p := range projects {
				p.Write(localSettings, contestants[contestantOf(i)].settings)
			}
			time.Sleep(reloadTime)
			for i, median := range timeRound(b, clients, shuffle) {
				total[contestantOf(i)] += median
				if c := contestants[contestantOf(i)]; projects[i].takeCallLog() != c.isGitvow {
					b.Fatalf("a client had not loaded the settings for %s", c.name)
				}
			}
			rounds++
		}
	}
	for i, c := range contestants[1:] {
		b.ReportMetric((total[i+1]-total[0]).Seconds()*1000/float64(rounds), c.name+"-ms-added")
	}
	b.ReportMetric(0, "ns/op")
}

// reloadTime is how long the client is given to load changed settings.
const reloadTime = 3 * time.Second

// timeRound returns each client's median time for a call. They take turns in a shuffled order, so that drift in the
// machine favours none.
func timeRound(b *testing.B, clients []claude, shuffle *rand.Rand) []time.Duration {
	const calls = 24
	lines := []string{"true", "echo one two", "test -d auth && cd auth && cd ..", "echo built >/dev/null 2>&1"}
	times := make([][]time.Duration, len(clients))
	for call := range calls {
		for _, i := range shuffle.Perm(len(clients)) {
			time.Sleep(20 * time.Millisecond) // for what the last client does after its call
			start := time.Now()
			wantRan(b, clients[i].bash(lines[call%len(lines)]))
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(clients))
	for i := range medians {
		slices.Sort(times[i])
		medians[i] = times[i][calls/2]
	}
	return medians
}

// takeCallLog deletes gitvow's call log, and reports whether there was one.
func (p *project) takeCallLog() bool {
	return os.Remove(filepath.Join(p.Home, ".gitvow", "calls", "current.jsonl")) == nil
}

// hookSettings has Claude Code start a program before each tool, with no shell between.
func hookSettings(argv ...string) string {
	var args []string
	for _, arg := range argv[1:] {
		args = append(args, testenv.Quote(arg))
	}
	const settings = `{"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"type":"command","command":%s,"args":[%s]}]}]}}`
	return fmt.Sprintf(settings, testenv.Quote(argv[0]), strings.Join(args, ","))
}

func emptyProgram(b *testing.B) string {
	source := filepath.Join(b.TempDir(), "empty.go")
	gittest.WriteFile(b, source, "package main\n\nfunc main() {}\n")
	program := strings.TrimSuffix(source, ".go")
	if out, err := exec.Command("go", "build", "-o", program, source).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return program
}
