//go:build real

package realtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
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

// BenchmarkClaudeCall times an ordinary shell call in the real client, under each of several set-ups. They take
// turns in a shuffled order, so that drift in the machine favours none. Give it a count: -benchtime 400x.
func BenchmarkClaudeCall(b *testing.B) {
	type contestant struct {
		name  string
		setUp func(*project)
		// clients are several, because one process of the client is steadily slower than the next.
		clients [4]claude
		times   []time.Duration
	}
	contestants := []*contestant{
		{name: "none", setUp: func(*project) {}},
		{name: "empty", setUp: func(p *project) { p.registerHook(emptyProgram(b)) }},
		{name: "gitvow", setUp: func(p *project) { p.gitvow("install", "--agent", "claude") }},
	}
	if *peer != "" {
		register := func(p *project) { p.registerHook(strings.Fields(*peer)...) }
		contestants = append(contestants, &contestant{name: "peer", setUp: register})
	}
	lines := []string{"true", "echo one two", "test -d auth && cd auth && cd ..", "echo built >/dev/null 2>&1"}
	for _, c := range contestants {
		for i := range c.clients {
			p := newProject(b)
			c.setUp(p)
			c.clients[i] = p.claudeHeadless()
			for _, line := range lines { // the first calls start the shell and fill the caches
				wantRan(b, c.clients[i].bash(line))
			}
		}
	}
	shuffle := rand.New(rand.NewPCG(1, 1))
	for i := 0; b.Loop(); i++ {
		for _, turn := range shuffle.Perm(len(contestants)) {
			c := contestants[turn]
			time.Sleep(20 * time.Millisecond) // for what the last client does after its call
			start := time.Now()
			wantRan(b, c.clients[i%len(c.clients)].bash(lines[i/len(c.clients)%len(lines)]))
			c.times = append(c.times, time.Since(start))
		}
	}
	// A call takes longer as the conversation grows, so each is set against the same call with no hook.
	for _, c := range contestants[1:] {
		added := make([]time.Duration, len(c.times))
		for i := range added {
			added[i] = c.times[i] - contestants[0].times[i]
		}
		slices.Sort(added)
		b.ReportMetric(added[len(added)/2].Seconds()*1000, c.name+"-ms-added")
	}
	b.ReportMetric(0, "ns/op")
}

// registerHook has Claude Code start a program before each tool, with no shell between.
func (p *project) registerHook(argv ...string) {
	var args []string
	for _, arg := range argv[1:] {
		args = append(args, testenv.Quote(arg))
	}
	const settings = `{"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"type":"command","command":%s,"args":[%s]}]}]}}`
	p.Write(".claude/settings.local.json", fmt.Sprintf(settings, testenv.Quote(argv[0]), strings.Join(args, ",")))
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
