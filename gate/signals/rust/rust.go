// Package rust tells Rust's tests from the code that they share a file with.
package rust

import (
	"sort"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// IsTest reports whether a statement, with all that stands in it, is compiled only for tests.
func IsTest(source *code.Source, s *code.Statement) bool {
	if source.Language != code.Rust {
		return false
	}
	if s.Tokens.Text(0) == "mod" && s.Tokens.Text(1) == "tests" {
		return true
	}
	for at := s.Index; at >= 0; at-- {
		t := source.Statements[at].Tokens
		isAttribute := len(code.AfterDecorators(code.Rust, t)) == 0
		if at < s.Index && !isAttribute {
			break
		}
		if t.Text(0) == "#" && t.Text(1) == "[" && marksTest(t[2:t.Closing(1)]) {
			return true
		}
	}
	return false
}

// InTest reports whether a line is part of a test.
func InTest(source *code.Source, line int) bool {
	next := sort.Search(len(source.Statements), func(i int) bool { return source.Statements[i].Line() > line })
	if next == 0 {
		return false
	}
	for s := source.Statements[next-1]; s != nil; s = s.Parent {
		if IsTest(source, s) {
			return true
		}
	}
	return false
}

// marksTest reads what stands in an attribute's brackets.
func marksTest(attribute code.Tokens) bool {
	name := attribute.Before("(")
	if name.String() == "cfg" {
		return needsTest(arguments(attribute), 0)
	}
	return argv.Names("test rstest").Has(name.Text(len(name) - 1))
}

// needsTest reports whether a condition of compilation fails in every build but a test's.
func needsTest(condition code.Tokens, depth int) bool {
	const deepest = 8
	const features argv.Names = "test-support test-util test-utils test-helpers test_support test_utils testing"
	if condition.Text(0) == "feature" {
		return features.Has(condition[len(condition)-1].Value())
	}
	if !argv.Names("all any").Has(condition.Text(0)) || depth == deepest {
		return condition.String() == "test"
	}
	terms, needing := arguments(condition).Split(","), 0
	for _, term := range terms {
		if needsTest(term, depth+1) {
			needing++
		}
	}
	if condition.Text(0) == "any" && needing < len(terms) {
		return false
	}
	return needing > 0
}

// arguments returns what stands in the brackets of "name(…)".
func arguments(call code.Tokens) code.Tokens {
	if call.Text(1) != "(" {
		return nil
	}
	return call[2:call.Closing(1)]
}
