package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// program is one contestant.
type program struct {
	name   string
	argv   []string
	status int      // the exit status of a good run
	env    []string // beside the scratch home's
}

// row is one program's times in one workload. The first row of a workload is its baseline.
type row struct {
	name  string
	times []time.Duration
	note  string
}

func (r row) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(r.times))[(len(r.times)-1)*p/100]
}

// warmUp is the number of untimed runs that fill the page cache and the policy snapshot.
const warmUp = 3

// race gives payload(i) to every program for each i, in a shuffled order, so that drift in the machine favours none.
func (l *lab) race(runs int, payload func(i int) string, programs ...program) ([]row, error) {
	rows := make([]row, len(programs))
	shuffle := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < warmUp+runs && l.err == nil; i++ {
		input := payload(i)
		for _, p := range shuffle.Perm(len(programs)) {
			took, err := l.time(input, programs[p])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", programs[p].name, err)
			}
			rows[p].name = programs[p].name
			if i >= warmUp {
				rows[p].times = append(rows[p].times, took)
			}
		}
	}
	return rows, l.err
}

func (l *lab) time(input string, p program) (time.Duration, error) {
	result, err := l.run(input, p)
	return result.wall, err
}

// outcome is one run of a program. Its CPU time includes that of its children.
type outcome struct {
	wall, cpu time.Duration
	printed   string
}

// run runs a process as a client does, with pipes on all three streams.
func (l *lab) run(input string, p program) (outcome, error) {
	var stdout, stderr bytes.Buffer
	cmd := l.command(p.argv...)
	cmd.Env = append(cmd.Env, p.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	state, printed := cmd.ProcessState, stdout.String()+stderr.String()
	failed := err != nil && !slices.Contains([]int{2, p.status}, state.ExitCode()) // status 2 is how some peers deny
	// A hook that gave up is fast for the wrong reason.
	if failed || strings.Contains(printed, "refused unchecked") {
		return outcome{}, fmt.Errorf("exit status %d\n%s", state.ExitCode(), printed)
	}
	return outcome{took, state.UserTime() + state.SystemTime(), printed}, nil
}

// peakMemory asks GNU time, because a child of this process would be charged with this process's own peak.
func (l *lab) peakMemory(input string, p program) string {
	gnuTime, err := exec.LookPath("time")
	if err != nil {
		return ""
	}
	var stderr strings.Builder
	cmd := l.command(append([]string{gnuTime, "-f", "%M KiB"}, p.argv...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	if cmd.Run() != nil {
		return ""
	}
	return strings.TrimSpace(stderr.String())
}

const layout = "%-14s %-34s %10s %10s %9s %9s  %s\n"

func printHeading() {
	fmt.Printf(layout, "workload", "program", "median ms", "p95 ms", "median x", "p95 x", "")
}

func printRows(workload string, rows []row) {
	ms := func(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
	for _, r := range rows {
		ratio := func(p int) string {
			return fmt.Sprintf("%.2f", r.percentile(p).Seconds()/rows[0].percentile(p).Seconds())
		}
		fmt.Printf(layout, workload, r.name, ms(r.percentile(50)), ms(r.percentile(95)), ratio(50), ratio(95), r.note)
		workload = ""
	}
}
