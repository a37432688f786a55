package audit

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gitvow/gitx"
)

// Period reads the bounds of a period, either of which may be empty. Each is a
// day, which counts whole, an age such as 12h, 30d or 4w, or any date that git reads.
func Period(repo *gitx.Repo, since, until string) (from, to time.Time, err error) {
	if from, err = readDate(repo, since); err != nil {
		return from, to, err
	}
	if day, err := time.ParseInLocation(time.DateOnly, until, time.Local); err == nil {
		return from, day.AddDate(0, 0, 1).Add(-time.Second), nil
	}
	to, err = readDate(repo, until)
	return from, to, err
}

func readDate(repo *gitx.Repo, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	now := time.Now()
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if count, found := strings.CutSuffix(text, suffix); found {
			if n, err := strconv.ParseUint(count, 10, 13); err == nil {
				return now.Add(-time.Duration(n) * unit), nil
			}
		}
	}
	if text == "today" { // to git, that is this very second
		text = now.Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return day, nil
	}
	at, err := repo.Date(text)
	if err == nil && text != "now" && at.Unix() >= now.Unix() && !at.After(time.Now()) {
		return at, fmt.Errorf("%q is not a date; use one such as 2026-01-31, 30d or \"2 weeks ago\"", text)
	}
	return at, err
}
