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
	const shortestRepeated = 8 // a shorter value may also be an ordinary word
	var known []string
	for _, lines := range runs {
		reader, inKey := NewFile(file), false
		for i, line := range lines {
			ends := i+1 < len(lines) && strings.Contains(lines[i+1], "-----END") && strings.Contains(lines[i+1], keyLabel)
			lines[i], inKey = withoutKey(line, inKey || ends)
			for _, c := range reader.Line(lines[i]) {
				if len(c.Value) >= shortestRepeated && c.Basis <= ByName && !c.Placeholder() {
					known = append(known, c.Value)
				}
				at := strings.LastIndex(lines[i], c.Value)
				if at >= 0 {
					lines[i] = lines[i][:at] + Mark + lines[i][at+len(c.Value):]
				}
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
	if armour := strings.Index(line, keyLabel); armour >= 0 {
		for _, row := range keyRows(line) {
			if isKeyRow(row) {
				line = strings.Replace(line, row, Mark, 1)
			}
		}
		// The last row is short.
		if end := strings.Index(line, "-----END"); end >= 0 {
			if last := strings.LastIndex(line[:end], Mark); last >= 0 {
				line = line[:strings.Index(line, Mark)] + Mark + line[end:]
			}
			return line, false
		}
		return line, strings.Contains(line, "-----BEGIN")
	}
	rows := slices.DeleteFunc(keyRows(line), func(row string) bool { return len(row) < 4 }) // such as the + that joins strings
	if len(rows) != 1 {
		return line, inKey && (len(rows) == 0 || strings.Contains(line, ":"))
	}
	isData := strings.Trim(strings.Replace(line, rows[0], "", 1), " \t\r\n\"'`,;+.\\nrb#/*") == ""
	if isData && (inKey || isKeyRow(rows[0])) {
		return strings.Replace(line, rows[0], Mark, 1), true
	}
	return line, false
}
