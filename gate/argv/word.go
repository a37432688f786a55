// Package argv says what the arguments of a program mean, in one file for each
// family of programs. It reads only the words, never a file or the environment.
package argv

import "strings"

// Word is one argument after quoting and expansion.
type Word struct {
	// Text is the value. A part that could not be resolved stands as written: "$UNSET/*".
	Text string
	// Unknown means that some part could not be resolved.
	Unknown bool
	// Glob means that Text holds unquoted pattern characters, left unexpanded.
	// What a search such as find selects is written "dir/**/pattern".
	Glob bool
	// Fetched means that some part comes from the network.
	Fetched bool
}

// With returns a word that has other text and the same doubts.
func (w Word) With(text string) Word {
	w.Text = text
	return w
}

// Doubting returns w with the doubts of other added.
func (w Word) Doubting(other Word) Word {
	return Word{w.Text, w.Unknown || other.Unknown, w.Glob || other.Glob, w.Fetched || other.Fetched}
}

// Words returns the arguments of a running program, which are all known.
func Words(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

func isOption(word Word) bool { return strings.HasPrefix(word.Text, "-") }

// SingleQuoted returns text as one word for any POSIX shell, and for git.
func SingleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
