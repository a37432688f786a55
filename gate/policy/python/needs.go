package python

import (
	"cmp"
	"regexp/syntax"
	"slices"

	"gitvow/gate/policy/pattern"
)

// needsOf returns words that any text matching an expression must hold, the most telling first.
func needsOf(tree *syntax.Regexp) pattern.Needs {
	groups := required(tree)
	slices.SortStableFunc(groups, moreTelling)
	return pattern.NeedsOf(groups)
}

// required returns groups of words, one from each of which is in every match.
func required(tree *syntax.Regexp) [][]string {
	switch tree.Op {
	case syntax.OpLiteral:
		return [][]string{{string(tree.Rune)}}
	case syntax.OpCapture, syntax.OpPlus:
		return required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return required(tree.Sub[0])
		}
	case syntax.OpConcat:
		var groups [][]string
		for _, sub := range tree.Sub {
			groups = append(groups, required(sub)...)
		}
		return groups
	case syntax.OpAlternate:
		var either []string
		for _, sub := range tree.Sub {
			groups := required(sub)
			if len(groups) == 0 {
				return nil
			}
			either = append(either, slices.MinFunc(groups, moreTelling)...)
		}
		return [][]string{either}
	}
	return nil
}

// moreTelling orders groups by their shortest word, the longest first.
func moreTelling(a, b []string) int {
	shortest := func(group []string) int {
		return len(slices.MinFunc(group, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	}
	return cmp.Compare(shortest(b), shortest(a))
}
