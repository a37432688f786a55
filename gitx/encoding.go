package gitx

import (
	"slices"
	"strings"
)

// InUTF8 returns a message that is in the repository's commit encoding as UTF-8, and whether that is another
// encoding. The lines among already are UTF-8, and stay as they are. So does text that git cannot convert.
func (r *Repo) InUTF8(message string, already []string) (converted string, other bool, err error) {
	encoding, err := r.Config("i18n.commitEncoding")
	if err != nil || slices.Contains([]string{"", "utf-8", "utf8"}, strings.ToLower(encoding)) {
		return message, false, err
	}
	lines := strings.Split(message, "\n")
	masked := slices.Clone(lines)
	for i, line := range lines {
		if slices.Contains(already, line) {
			masked[i] = "-"
		}
	}
	text, err := r.convert(strings.Join(masked, "\n"), encoding)
	if err != nil {
		return message, true, err
	}
	for i, line := range strings.SplitN(text, "\n", len(lines)) {
		if masked[i] == lines[i] {
			lines[i] = line
		}
	}
	return strings.Join(lines, "\n"), true, nil
}

// convert has git read text as a commit's message, so that it knows exactly the encodings that git does.
func (r *Repo) convert(text, encoding string) (string, error) {
	aside, discard, err := r.AsideForNow()
	if err != nil {
		return "", err
	}
	defer discard()
	tree, err := aside.line("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	const nobody = "- <-> 0 +0000"
	commit := "tree " + tree + "\nauthor " + nobody + "\ncommitter " + nobody + "\nencoding " + encoding + "\n\n" + text
	id, err := aside.runWith(nil, commit, "hash-object", "-w", "-t", "commit", "--stdin")
	if err != nil {
		return "", err
	}
	out, err := aside.run("log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--format=%B",
		strings.TrimSpace(string(id)), "--")
	return strings.TrimSuffix(string(out), "\x00"), err
}

// StoredMessage returns the bytes of a commit's message, in whatever encoding they are.
func (r *Repo) StoredMessage(commit ObjectID) (string, error) {
	out, err := r.run("cat-file", "commit", string(commit))
	_, message, _ := strings.Cut(string(out), "\n\n")
	return message, err
}
