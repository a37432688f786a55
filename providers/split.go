package providers

import (
	"errors"
	"fmt"
	"strings"
)

// Split cuts a policy's command into words as Python's shlex.split does: quotes
// and backslashes group and escape, and nothing else is special. A shell parser
// would read "a|b", "$HOME" and "#" differently from the policies that exist.
func Split(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	inWord := false
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'':
			i++
			if i == len(command) {
				return nil, errors.New("the command ends with a backslash that escapes nothing")
			}
			if quote == '"' && command[i] != '"' && command[i] != '\\' {
				word.WriteByte(c)
			}
			word.WriteByte(command[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte(`"'`, c) >= 0:
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if quote != 0 {
		return nil, fmt.Errorf("the command has a %c that is never closed", quote)
	}
	if inWord {
		words = append(words, word.String())
	}
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New("the command names no program")
	}
	return words, nil
}
