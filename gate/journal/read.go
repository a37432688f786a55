package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// Filter picks entries. A zero field picks all.
type Filter struct {
	Since    time.Time
	Repo     string // the top of a worktree
	Session  string // the start of an id
	Agent    call.Agent
	Kind     call.Kind
	Tool     string // its full or bare name, in any case
	Rule     string
	Verdicts []verdict.Action
	Text     string // part of the subject
}

// Picks reports whether an entry passes every field of the filter.
func (f Filter) Picks(e Entry) bool {
	switch {
	case f.Repo != "" && e.Repo != f.Repo,
		f.Agent != "" && e.Agent != f.Agent,
		f.Kind != "" && e.Kind != f.Kind,
		f.Tool != "" && !strings.EqualFold(e.Tool, f.Tool) && !strings.EqualFold(e.BareTool, f.Tool),
		f.Rule != "" && !slices.ContainsFunc(e.Rules, func(r Rule) bool { return r.Name == f.Rule }),
		len(f.Verdicts) > 0 && !slices.Contains(f.Verdicts, e.Verdict),
		f.Text != "" && !strings.Contains(e.Subject(), f.Text):
		return false
	}
	return !e.Time.Before(f.Since) && strings.HasPrefix(e.Session, f.Session)
}

// Subject is what a call was about: its command, paths, address or arguments.
func (e Entry) Subject() string {
	switch {
	case e.Command != "":
		return e.Command
	case len(e.Paths) > 0:
		return strings.Join(e.Paths, " ")
	case e.URL != "":
		return e.URL
	}
	return string(e.Input)
}

// Read returns the entries that a filter picks, oldest first, and how many lines were damaged.
func (l Log) Read(f Filter) (entries []Entry, damaged int, err error) {
	segments, err := l.segments()
	if err != nil {
		return nil, 0, err
	}
	for _, path := range segments {
		data, err := readSince(path, f.Since)
		if err != nil {
			return nil, 0, err
		}
		entries = slices.Grow(entries, strings.Count(data, "\n"))
		for data != "" {
			var line string
			line, data = nextLine(data)
			switch e, format := parse(line); {
			case format > version:
				return nil, 0, fmt.Errorf("%s has format %d, from a newer gitvow; upgrade gitvow", path, format)
			case format < version:
				damaged++
			case f.Picks(e):
				entries = append(entries, e)
			}
		}
	}
	return entries, damaged, nil
}

// Latest returns when each agent's last call was logged, as far as the log can be read.
// It looks only at the start of each line.
func (l Log) Latest() map[call.Agent]time.Time {
	const timeOpening, agentOpening = `,"time":"`, `","agent":"`
	segments, _ := l.segments()
	stamps := map[string]string{}
	for _, path := range segments {
		data, _ := readSince(path, time.Time{})
		for line := range strings.Lines(data) {
			_, rest, _ := strings.Cut(line, timeOpening)
			stamp, rest, _ := strings.Cut(rest, agentOpening)
			if agent, _, found := strings.Cut(rest, `"`); found {
				stamps[agent] = stamp
			}
		}
	}
	latest := map[call.Agent]time.Time{}
	for agent, stamp := range stamps {
		if at, err := time.Parse(time.RFC3339, stamp); err == nil {
			latest[call.Agent(agent)] = at
		}
	}
	return latest
}

// readSince returns a segment's text, or none if it is older than since or has just been rotated away.
func readSince(path string, since time.Time) (string, error) {
	const clockSlack = time.Minute
	if info, err := os.Stat(path); err == nil && info.ModTime().Add(clockSlack).Before(since) {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// nextLine cuts at a newline or, where a torn line has none, at the start of the next entry.
func nextLine(data string) (line, rest string) {
	line, rest, _ = strings.Cut(data, "\n")
	if next := strings.Index(line[min(1, len(line)):], opening) + 1; next > 0 {
		return line[:next], data[next:]
	}
	return line, rest
}
