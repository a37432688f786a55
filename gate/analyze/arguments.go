package analyze

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// arguments are a command's words after its program. Its methods err towards
// finding an option, because the options that they are asked about do harm.
type arguments []argv.Word

// has reports whether any of the options is there: a short one also in a bundle, a long one also abbreviated.
func (a arguments) has(options ...string) bool {
	for _, arg := range a {
		given, _, _ := strings.Cut(arg.Text, "=")
		if len(given) < 2 || given[0] != '-' || given == "--" {
			continue
		}
		for _, option := range options {
			if given[1] == '-' && strings.HasPrefix(option, given) || given[1] != '-' && len(option) == 2 && strings.Contains(given[1:], option[1:]) {
				return true
			}
		}
	}
	return false
}

func (a arguments) hasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(a, func(arg argv.Word) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg.Text, prefix) })
	})
}

// unknown reports whether an argument cannot be resolved, and so could turn out to be, or to split into, any option.
func (a arguments) unknown() bool {
	return slices.ContainsFunc(a, func(arg argv.Word) bool { return arg.Unknown })
}

// operands returns the arguments that are not options, given the options that take the next one as their value.
func (a arguments) operands(valued ...string) []string {
	var operands []string
	for i := 0; i < len(a); i++ {
		switch text := a[i].Text; {
		case slices.Contains(valued, text):
			i++
		case text == "-" || !strings.HasPrefix(text, "-"):
			operands = append(operands, text)
		}
	}
	return operands
}

// startsWith reports whether the first arguments are the words of one of the phrases.
func (a arguments) startsWith(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		words := strings.Fields(phrase)
		return len(a) >= len(words) && slices.EqualFunc(a[:len(words)], words, func(arg argv.Word, word string) bool { return arg.Text == word })
	})
}
