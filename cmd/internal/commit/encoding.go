package commit

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitvow/cmd/internal/lists"
	"gitvow/gitx"
)

// messageOf returns the message of a commit that has just been stamped, and whether
// it is stored in two encodings: the trailers' UTF-8 and the repository's own.
func (h Hook) messageOf(ctx context.Context, commit *gitx.Commit, d draft) (text string, mixed bool, err error) {
	var ours []string
	for _, answer := range slices.Concat(d.Stamp.Answers, d.Stamp.Quoted) {
		ours = append(ours, lines(answer)...)
	}
	if isASCII(strings.Join(ours, "")) {
		return commit.Message, false, nil
	}
	if d.Head != "" && d.Head != commit.Parent() { // an amend keeps in UTF-8 a message that git cannot convert
		amended, err := h.commitAt(ctx, d.Head)
		if err != nil {
			return "", false, err
		}
		ours = append(ours, lists.Where(strings.Split(amended.Message, "\n"), utf8.ValidString)...)
	}
	stored, err := h.Repo.StoredMessage(commit.ID)
	if err != nil {
		return "", false, err
	}
	return h.Repo.InUTF8(stored, ours)
}

// isASCII reports whether text reads the same in every commit encoding. Some shift with an escape.
func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || r == '\x1b' })
}

// readable returns a line of the message file as a person can be shown it.
func (f Flow) readable(line string) string {
	if !isASCII(line) {
		line, _, _ = f.Repo.InUTF8(line, nil) // after a failure it is as it was
	}
	return line
}
