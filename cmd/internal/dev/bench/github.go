package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// standInForGitHub makes this program the lab's gh, and lists the commits since the branch base for it.
func (l *lab) standInForGitHub() {
	l.sh("git rev-list --reverse base~..HEAD >../pulls")
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(l.bin, "gh"))
	}
	if !errors.Is(err, os.ErrExist) {
		l.err = errors.Join(l.err, err)
	}
}

// answerAsGitHub answers the query on standard input as if each listed commit were an approved pull request.
func answerAsGitHub() (status int) {
	query, queryErr := io.ReadAll(os.Stdin)
	listed, listErr := os.ReadFile("../pulls")
	if err := errors.Join(queryErr, listErr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	const (
		ofCommit = `"c%s": {"associatedPullRequests": {"nodes": [{"number": %d, "repository": {"url": "shop"}}]}}`
		ofPull   = `"p%d": {"number": %[1]d, "baseRefOid": %q, "headRefOid": %q, "mergeCommit": {"oid": %[3]q},
			"author": {"login": "ana"}, "latestOpinionatedReviews": {"nodes": [
				{"author": {"login": "reviewer"}, "commit": {"oid": %[3]q}, "state": "APPROVED"}]}}`
	)
	commits := strings.Fields(string(listed))
	var fields []string
	for _, asked := range regexp.MustCompile(`(?m)^([cp])(\w+): `).FindAllStringSubmatch(string(query), -1) {
		if number, _ := strconv.Atoi(asked[2]); asked[1] == "p" {
			fields = append(fields, fmt.Sprintf(ofPull, number, commits[number-1], commits[number]))
		} else {
			fields = append(fields, fmt.Sprintf(ofCommit, asked[2], slices.Index(commits, asked[2])))
		}
	}
	if len(fields) == 0 {
		fields = []string{`"url": "shop"`}
	}
	fmt.Printf(`{"data": {"repository": {%s}}}`, strings.Join(fields, ","))
	return 0
}
