// Bench times whole processes, interleaved in one run, beside an empty Go
// program (the floor) and any peers. Commands are judged as text and never run.
//
//	go run ./cmd/internal/dev/bench [-commands FILE] [-peer NAME=COMMAND]... [-only REGEXP]
//
// With "-only growth" it shows how CPU time grows from a usual input to ten times that.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// settings are the command line.
type settings struct {
	commands string
	peers    []program
	only     *regexp.Regexp
	runs     int
}

// workload is one row group of the report.
type workload struct {
	name string
	run  func(*lab, settings) ([]row, error)
}

var workloads = []workload{
	{"commands", realCommands},
	{"edit", editWithFindings},
	{"rules-json", manyRules("json")},
	{"rules-yaml", manyRules("yaml")},
	{"cel", celCondition},
	{"large", largeCalls},
	{"keep", keeping},
	{"turn", turnStart},
	{"commit", plainCommit},
	{"card", largeCard},
	{"usual", otherCommands(1)},
	{"tenfold", otherCommands(10)},
	{"growth-calls", growth(callSteps)},
	{"growth-work", growth(workSteps)},
	{"growth-history", growth(historySteps)},
	{"growth-files", growth(fileSteps)},
}

func main() {
	if filepath.Base(os.Args[0]) == "gh" {
		os.Exit(answerAsGitHub())
	}
	s := settings{only: regexp.MustCompile("")}
	flag.StringVar(&s.commands, "commands", "testdata/cases/commands.jsonl", "JSON lines, each with a \"command\"")
	flag.IntVar(&s.runs, "runs", 1000, "runs of each program in a hook workload")
	flag.Func("peer", "NAME=COMMAND of another PreToolUse hook; may be repeated", func(value string) error {
		name, command, _ := strings.Cut(value, "=")
		if strings.TrimSpace(command) == "" {
			return errors.New("want NAME=COMMAND")
		}
		s.peers = append(s.peers, program{name: name, argv: strings.Fields(command)})
		return nil
	})
	flag.Func("only", "run the workloads whose names match this regular expression", func(value string) (err error) {
		s.only, err = regexp.Compile(value)
		return err
	})
	flag.Parse()
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s settings) error {
	dir, err := os.MkdirTemp("", "gitvow-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := build(dir); err != nil {
		return err
	}
	printHeading()
	for _, w := range workloads {
		if !s.only.MatchString(w.name) {
			continue
		}
		l := newLab(dir, w.name)
		rows, err := w.run(l, s)
		if err = errors.Join(l.err, err); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		printRows(w.name, rows)
	}
	return nil
}
