package main

import (
	"fmt"
	"strings"

	"gitvow/gitx/gittest"
)

// otherCommands times what people type, in a project of a usual size times scale:
// 3,000 commits, 1,000 files, 20 open findings and 10,000 logged calls.
func otherCommands(scale int) func(*lab, settings) ([]row, error) {
	return func(l *lab, s settings) ([]row, error) {
		l.write("../history", string(gittest.HistoryStream(3000*scale, 1000*scale)))
		l.sh("git fast-import --quiet --force <../history && git reset -q --hard && gitvow install --agent claude")
		flagged := func(i int) string {
			path := fmt.Sprintf(".github/workflows/job%d.yml", i)
			l.write(path, "on: push\n")
			return l.agent().Edit(l.repo+"/"+path, "", "on: push\n")
		}
		s.runs = 1000
		for runs, payload := range map[int]func(int) string{20 * scale: flagged, s.runs: l.commandPayloads(s)} {
			if _, err := l.race(runs-warmUp, payload, l.own("gitvow-hook")); err != nil {
				return nil, err
			}
		}
		l.sh(fmt.Sprintf("cd ../.gitvow/calls && for i in $(seq %d); do cat current.jsonl; done >00000000000000000001.jsonl", 10*scale-1))
		programs := []program{l.own("floor")}
		for _, line := range []string{
			"check -- git push", "analyze shell ls", "status", "install --agent claude", "policy status", "calls", "calls --unmatched", "policy replay",
			"decisions", "decide all accept", "log", "show", "scan", "report --html", "verify --base HEAD~100", "demo",
		} {
			p := l.own("gitvow", strings.Fields(line)...)
			if strings.HasPrefix(line, "verify") {
				p.status = 1 // the history's accepts have no seals
			}
			programs = append(programs, p)
		}
		return l.race(5, func(int) string { return "" }, programs...)
	}
}
