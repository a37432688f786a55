package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// step is one thing that is timed at two sizes.
type step struct {
	name    string
	program program
	before  func(run int) // untimed; may be nil
	input   string
	want    string // in what it prints, which shows that it did the work
}

// growth times steps on a usual input and on ten times that. A step whose CPU time grows more than tenfold is a fault.
func growth(stepsOf func(l *lab, scale int) []step) func(*lab, settings) ([]row, error) {
	return func(usual *lab, _ settings) ([]row, error) {
		tenfold := newLab(usual.bin, filepath.Base(usual.home)+"-tenfold")
		small, large := stepsOf(usual, 1), stepsOf(tenfold, 10)
		rows, err := usual.race(20, func(int) string { return "" }, usual.own("floor"))
		if err != nil {
			return nil, err
		}
		for i := range small {
			first, firstCPU, firstErr := usual.repeat(small[i])
			second, secondCPU, secondErr := tenfold.repeat(large[i])
			if err := errors.Join(firstErr, secondErr); err != nil {
				return nil, fmt.Errorf("%s: %w", small[i].name, err)
			}
			first.note = fmt.Sprintf("CPU %.1f ms", firstCPU.Seconds()*1000)
			second.name = "  tenfold"
			ratio := secondCPU.Seconds() / firstCPU.Seconds()
			second.note = fmt.Sprintf("CPU %.1f ms, %.1f times", secondCPU.Seconds()*1000, ratio)
			rows = append(rows, first, second)
		}
		return rows, nil
	}
}

// repeat returns a step's wall times and its median CPU time.
func (l *lab) repeat(s step) (row, time.Duration, error) {
	const runs = 3
	timed := row{name: s.name}
	var cpu []time.Duration
	for run := range runs {
		if s.before != nil {
			s.before(run)
		}
		result, err := l.run(s.input, s.program)
		if err == nil && !strings.Contains(result.printed, s.want) {
			err = fmt.Errorf("no %q in:\n%.2000s", s.want, result.printed)
		}
		if err = errors.Join(l.err, err); err != nil {
			return row{}, 0, err
		}
		timed.times, cpu = append(timed.times, result.wall), append(cpu, result.cpu)
	}
	slices.Sort(cpu)
	return timed, cpu[runs/2], nil
}

// typed is the step of a gitvow command that exits with a status.
func (l *lab) typed(line string, status int, want string) step {
	p := l.own("gitvow", strings.Fields(line)...)
	p.status = status
	return step{name: line, program: p, want: want}
}

// send gives the hook a payload, as part of a set-up.
func (l *lab) send(payload string) {
	if l.err == nil {
		_, l.err = l.run(payload, l.own("gitvow-hook"))
	}
}

// numbered repeats a text, with each copy's number in place of "§".
func numbered(text string, copies int) string {
	var all strings.Builder
	for i := range copies {
		all.WriteString(strings.ReplaceAll(text, "§", fmt.Sprint(i)))
	}
	return all.String()
}
