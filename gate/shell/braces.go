package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSequence is the longest {1..n} that is spelt out. Of a longer one the ends
// are enough, since no rule turns on which number an argument holds.
const maxSequence = 10

// braces returns the words that a word's braces stand for.
func (r *reader) braces(word *syntax.Word) [][]syntax.WordPart {
	opened := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(lit.Value, "{")
		}
	}
	if opened > MaxDepth {
		r.exceed("a word has more than %d braces", MaxDepth)
	} else if opened > 0 {
		split := *word // SplitBraces rewrites its argument, and a loop comes back to this word
		syntax.SplitBraces(&split)
		if words, ok := r.product(split.Parts); ok {
			return words
		}
		r.exceed("braces expand to more than %d words", MaxBraces)
	}
	return [][]syntax.WordPart{word.Parts}
}

func (r *reader) product(parts []syntax.WordPart) ([][]syntax.WordPart, bool) {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices, ok := r.choices(part)
		if !ok || len(words)*len(choices) > MaxBraces {
			return nil, false
		}
		longer := make([][]syntax.WordPart, 0, len(words)*len(choices))
		for _, word := range words {
			for _, choice := range choices {
				if !r.spend(stepCost + len(word) + len(choice)) {
					return nil, false
				}
				longer = append(longer, joinParts(word, choice))
			}
		}
		words = longer
	}
	return words, true
}

// joinParts merges neighbouring literals, so that ~{,/x} still begins with a whole tilde prefix.
func joinParts(left, right []syntax.WordPart) []syntax.WordPart {
	if len(left) > 0 && len(right) > 0 {
		end, endIsLit := left[len(left)-1].(*syntax.Lit)
		start, startIsLit := right[0].(*syntax.Lit)
		if endIsLit && startIsLit && len(end.Value)+len(start.Value) <= sniffSize {
			return slices.Concat(left[:len(left)-1], []syntax.WordPart{&syntax.Lit{Value: end.Value + start.Value}}, right[1:])
		}
	}
	return slices.Concat(left, right)
}

func (r *reader) choices(part syntax.WordPart) ([][]syntax.WordPart, bool) {
	braces, ok := part.(*syntax.BraceExp)
	if !ok {
		return [][]syntax.WordPart{{part}}, true
	}
	var choices [][]syntax.WordPart
	if braces.Sequence {
		for _, text := range sequence(braces.Elems[0].Lit(), braces.Elems[1].Lit()) {
			choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: text}})
		}
		return choices, true
	}
	for _, element := range braces.Elems {
		words, ok := r.product(element.Parts)
		choices = append(choices, words...)
		if !ok || len(choices) > MaxBraces {
			return nil, false
		}
	}
	return choices, true
}

func sequence(first, last string) []string {
	var items []string
	from, err := strconv.Atoi(first)
	if err != nil {
		for c := min(first[0], last[0]); c <= max(first[0], last[0]); c++ {
			items = append(items, string(rune(c)))
		}
		return items
	}
	to, _ := strconv.Atoi(last)
	if from < 0 || to < from || to-from >= maxSequence {
		return []string{first, last}
	}
	for step := range to - from + 1 {
		items = append(items, strconv.Itoa(from+step))
	}
	return items
}
