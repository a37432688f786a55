package argv

import (
	"slices"
	"strings"
)

// List is the arguments of a program whose options are not all known. Its methods
// err towards finding an option, so they suit questions about options that do harm.
type List []Word

// MayHave reports whether any word can be read as one of the options, even a word
// that is another option's value: a short one also in a bundle, a long one also abbreviated.
func (l List) MayHave(options Names) bool {
	for i := range l {
		for _, given := range Split(l[i:i+1], "").Given {
			for option := range strings.FieldsSeq(string(options)) {
				if given.Name != "--" && strings.HasPrefix(option, given.Name) {
					return true
				}
			}
		}
	}
	return false
}

// HasPrefix reports whether any word begins with one of the prefixes.
func (l List) HasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(l, func(arg Word) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg.Text, prefix) })
	})
}

// HasUnknown reports whether a word cannot be resolved, and so could turn out to be, or to split into, any option.
func (l List) HasUnknown() bool {
	return slices.ContainsFunc(l, func(arg Word) bool { return arg.Unknown })
}

// Operands returns the text of the words that are not options, given the options that take a value.
func (l List) Operands(valued Names) []string { return Texts(Split(l, valued).Operands) }

// StartsWith reports whether the first words are those of one of the phrases.
func (l List) StartsWith(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		words := strings.Fields(phrase)
		return len(l) >= len(words) && slices.Equal(Texts(l[:len(words)]), words)
	})
}
