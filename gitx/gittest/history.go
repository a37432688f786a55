package gittest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
)

// FlaggedPath is a file of every History about which commits carry decisions.
const FlaggedPath = "svc00/pkg00/auth_0.go"

// History gives an empty repository a long linear history on main, always the
// same for the same sizes. The first commit adds the files and each other changes
// a few. One in ten is an agent's, with an unsealed decision about an auth file.
func (r *Repo) History(commits, files int) {
	r.t.Helper()
	r.Import(HistoryStream(commits, files))
	r.Git("reset", "-q", "--hard")
}

// Import gives a stream to git fast-import.
func (r *Repo) Import(stream []byte) {
	r.t.Helper()
	importer := exec.Command("git", "fast-import", "--quiet")
	importer.Dir, importer.Stdin = r.Root, bytes.NewReader(stream)
	if out, err := importer.CombinedOutput(); err != nil {
		r.t.Fatalf("git fast-import: %v\n%s", err, out)
	}
}

// HistoryStream is History as input to git fast-import.
func HistoryStream(commits, files int) []byte {
	const flaggedEvery, firstDate, secondsApart = 47, 1_600_000_000, 600
	random := rand.New(rand.NewPCG(1, 1))
	people := []string{"ana", "bo", "chen", "dara"}
	var stream bytes.Buffer
	data := func(text string) { fmt.Fprintf(&stream, "data %d\n%s\n", len(text), text) }
	path := func(file int) string {
		name := "file"
		if file%flaggedEvery == 0 {
			name = "auth"
		}
		return fmt.Sprintf("svc%02d/pkg%02d/%s_%d.go", file%20, file/20%25, name, file)
	}
	for n := range commits {
		who := people[random.IntN(len(people))]
		message := fmt.Sprintf("Change %d\n\nA sentence about why change %d was made.\n", n, n)
		var touched []int
		if n == 0 {
			touched = random.Perm(files)
		}
		for range 1 + random.IntN(5) {
			touched = append(touched, random.IntN(files))
		}
		if n > 0 && random.IntN(10) == 0 {
			file := random.IntN(files) / flaggedEvery * flaggedEvery
			touched = append(touched, file)
			message += fmt.Sprintf("\nGitvow-Session: s%d\n%s\n", n/50, decision(random.IntN(100), "edit "+path(file), who))
		}
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter %s <%[1]s@example.test> %d +0000\n", who, firstDate+n*secondsApart)
		data(message)
		slices.Sort(touched)
		for _, file := range slices.Compact(touched) {
			fmt.Fprintf(&stream, "M 100644 inline %s\n", path(file))
			data(fmt.Sprintf("package p\n\n// File %d.\nconst revision = %d\n", file, n))
		}
	}
	return stream.Bytes()
}

func decision(percentile int, finding, who string) string {
	switch answered := finding + " by " + who; {
	case percentile < 55:
		return "Gitvow-Accepted: " + answered
	case percentile < 70:
		return "Gitvow-Accepted: " + answered + " scope=staging: tried it there"
	case percentile < 80:
		return "Gitvow-Declined: " + answered + ": needs another look"
	case percentile < 85:
		return "Gitvow-Referred: " + answered + " to=security"
	}
	return "Gitvow-Open: " + finding
}
