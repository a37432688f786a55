package gate_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// manyRules is a policy of 200 rules, in every notation, that ordinary work does not match.
func manyRules() string {
	var patterns, programs, paths, rules []string
	for i := range 40 {
		patterns = append(patterns, fmt.Sprintf(`{pattern: '\bgit\s+(wipe|purge)-%d\b', reason: wipes}`, i))
		programs = append(programs, fmt.Sprintf(`{program: tool%d, verbs: [upgrade, 'db\s+reset']}`, i))
		paths = append(paths, fmt.Sprintf(`{pattern: '(^|/)service%d/.*\.sql$'}`, i))
		rules = append(rules, fmt.Sprintf(`{match: {path: "**/vault%d/**"}, action: ask}`, i),
			fmt.Sprintf(`{match: {command: "*deploy%d *"}, when: 'hour < %d', action: deny}`, i, i))
	}
	return fmt.Sprintf("bash_deny: [%s]\nbash_confirm: [%s]\npath_confirm: [%s]\nrules: [%s]",
		strings.Join(patterns, ",\n"), strings.Join(programs, ",\n"), strings.Join(paths, ",\n"), strings.Join(rules, ",\n"))
}

// BenchmarkJudge is all that the small hook asks of the gate: finding the policy, checking its snapshot and judging.
func BenchmarkJudge(b *testing.B) {
	for _, size := range [][2]string{{"no rules", ""}, {"200 rules", manyRules()}} {
		for _, c := range [][2]string{{"shell", "git status --short && go test ./... 2>&1 | tail -20 > out.txt"}, {"finding", "edit auth/authz.go"}} {
			b.Run(size[0]+"/"+c[0], func(b *testing.B) {
				w := newWorld(b)
				if size[1] != "" {
					w.policy(verdict.Repository, size[1])
				}
				w.judge(c[1])
				s := w.scene(c[1])
				b.ReportAllocs()
				for b.Loop() {
					_, err := w.small.Judge(b.Context(), s)
					must(b, err)
				}
			})
		}
	}
}

// BenchmarkTail gives the 99th percentile of parsing and judging the labelled commands under 200 rules.
func BenchmarkTail(b *testing.B) {
	data, err := os.ReadFile("../testdata/cases/commands.jsonl")
	must(b, err)
	lines := gjson.GetBytes(data, "..#.command").Array()
	w := newWorld(b)
	w.policy(verdict.Repository, manyRules())
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		s := scene.Replayed(call.Call{Kind: call.Shell, Tool: "Bash", Dir: w.Root, Command: lines[len(times)%len(lines)].Str}, w.Home)
		_, err := w.full.Judge(b.Context(), s)
		must(b, err)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "p99-µs")
}

func BenchmarkJudgeHypothetical(b *testing.B) {
	w := newWorld(b)
	w.policy(verdict.Repository, manyRules())
	s := w.scene("git status --short && go test ./... 2>&1 | tail -20")
	s.Hypothetical = true
	b.ReportAllocs()
	for b.Loop() {
		_, err := w.full.Judge(b.Context(), s)
		must(b, err)
	}
}

func BenchmarkFindByPath(b *testing.B) {
	w := newWorld(b)
	w.policy(verdict.Repository, manyRules())
	p, err := w.full.Policy(w.Repo.Repo)
	must(b, err)
	changes := make([]gitx.Change, 5000)
	for i := range changes {
		changes[i].Path = fmt.Sprintf("internal/package%d/file%d.go", i%70, i)
	}
	for b.Loop() {
		_, err := gate.Find(b.Context(), p, gate.Changes{Files: changes})
		must(b, err)
	}
}
