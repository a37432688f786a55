package redact

import (
	"slices"
	"strings"
)

const keyLabel = "PRIVATE KEY"

// PrivateKey is a private key in a file.
type PrivateKey struct {
	Line int    // on which it begins, from 1
	Body string // its base 64, however the file wraps, quotes or escapes it
}

// PrivateKeys returns the keys that a file holds in PEM or PGP armour.
func PrivateKeys(text string) []PrivateKey {
	const shortestBody, longestLabel = 60, 48
	var keys []PrivateKey
	for line, rest := 1, text; ; {
		before, after, found := strings.Cut(rest, "-----BEGIN ")
		if !found {
			return keys
		}
		line += strings.Count(before, "\n")
		rest = after
		label, _, _ := strings.Cut(after[:min(len(after), longestLabel)], "-----")
		if !strings.Contains(label, keyLabel) {
			continue
		}
		armoured, _, _ := strings.Cut(strings.TrimLeft(after[len(label):], "-"), "-----")
		var body strings.Builder
		for _, row := range keyRows(armoured) {
			if isKeyRow(row) {
				body.WriteString(row)
			}
		}
		if body.Len() >= shortestBody {
			keys = append(keys, PrivateKey{line, body.String()})
		}
	}
}

// keyRows returns the runs of base 64 in a text, in which a line may also end in `\n`.
func keyRows(text string) []string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\n`, " "), `\r`, " ")
	return strings.FieldsFunc(text, func(r rune) bool { return r > '~' || r == '-' || r == '_' || !isBase64(byte(r)) })
}

// isKeyRow reports whether a run of base 64 is as long and as mixed as a whole row of a key.
func isKeyRow(row string) bool {
	const shortest = 40
	capitals := 0
	for _, c := range []byte(row) {
		if isUpper(c) {
			capitals++
		}
	}
	return len(row) >= shortest && capitals*4 > len(row) && row != strings.ToUpper(row)
}

// Excerpts replaces the secrets in runs of consecutive lines from one file, and leaves all code in sight.
// A run may begin or end in the middle of a private key, so a line of nothing but base 64 goes too.
func Excerpts(file string, runs [][]string) {
	var known []string // to be taken out wherever else they stand
	for _, lines := range runs {
		reader, inKey := NewFile(file), false
		for i, line := range lines {
			next := lines[min(i+1, len(lines)-1)]
			ends := strings.Contains(next, "-----END") && strings.Contains(next, keyLabel)
			lines[i], inKey = withoutKey(line, inKey || ends)
			for _, c := range slices.Backward(reader.Line(lines[i])) {
				if c.Placeholder() && !reader.isEnv {
					continue
				}
				if generated(c.Value) {
					known = append(known, c.Value)
				}
				lines[i] = lines[i][:c.at] + Mark + lines[i][c.at+len(c.Value):]
			}
		}
	}
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range known {
		pairs = append(pairs, value, Mark)
	}
	repeats := strings.NewReplacer(pairs...)
	for _, lines := range runs {
		for i, line := range lines {
			lines[i] = repeats.Replace(line)
		}
	}
}

// withoutKey takes the rows of a private key out of a line, and reports whether the next line may hold more.
func withoutKey(line string, inKey bool) (string, bool) {
	if strings.Contains(line, keyLabel) {
		for _, row := range keyRows(line) {
			if isKeyRow(row) {
				line = strings.Replace(line, row, Mark, 1)
			}
		}
		// The last row is short.
		if end := strings.Index(line, "-----END"); end >= 0 {
			head, tail := line[:end], line[end:]
			if last := strings.LastIndex(head, Mark); last >= 0 && isRow(head[last+len(Mark):]) {
				line = head[:last] + Mark + tail
			} else if inKey && len(keyRows(head)) > 0 && isRow(head) {
				line = Mark + tail
			}
			return line, false
		}
		return line, strings.Contains(line, "-----BEGIN")
	}
	const shortestRow = 4 // less may be the + that joins strings
	rows := slices.DeleteFunc(keyRows(line), func(row string) bool { return len(row) < shortestRow })
	if len(rows) != 1 {
		return line, inKey && len(rows) == 0
	}
	isPart := inKey || isKeyRow(rows[0])
	if isPart && isRow(line) {
		return strings.Replace(line, rows[0], Mark, 1), true
	}
	return line, false
}

// isRow reports whether a text is at most one run of base 64, with what may quote, join or comment it.
func isRow(text string) bool {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\n`, " "), `\r`, " ")
	text = strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), `b"`), " \t\"'`,;+.\\#/*")
	return run(text, isBase64) == len(text)
}
