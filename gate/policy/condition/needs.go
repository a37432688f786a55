package condition

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"gitvow/gate/policy/pattern"
)

// required returns groups of words such that, unless "command" holds one from
// each, the expression is false. That is exact even where another part would
// fail, because in CEL false and an error make false, in either order.
func required(expression ast.Expr) [][]string {
	if expression.Kind() != ast.CallKind {
		return nil
	}
	operands := operandsOf(expression.AsCall())
	switch expression.AsCall().FunctionName() {
	case operators.LogicalAnd:
		return slices.Concat(required(operands[0]), required(operands[1]))
	case operators.LogicalOr:
		if left, right := required(operands[0]), required(operands[1]); len(left) > 0 && len(right) > 0 {
			return [][]string{slices.Concat(left[0], right[0])}
		}
	case "has_word", "contains", "startsWith", "endsWith", operators.Equals:
		if word, ok := operands[1].AsLiteral().(types.String); ok && operands[0].AsIdent() == "command" {
			return [][]string{{string(word)}}
		}
	}
	return nil
}

// seeksOperator reports whether a call looks in "command" for an operator that joins simple commands.
func seeksOperator(expression ast.NavigableExpr) bool {
	if expression.Kind() != ast.CallKind {
		return false
	}
	operands := operandsOf(expression.AsCall())
	if len(operands) != 2 || operands[0].AsIdent() != "command" {
		return false
	}
	sought, _ := operands[1].AsLiteral().(types.String)
	if expression.AsCall().FunctionName() == "matches" { // where a bare | only separates alternatives
		return pattern.JoinsCommands(strings.NewReplacer(`\|`, "|", "[|", "|", "|", "").Replace(string(sought)))
	}
	return pattern.JoinsCommands(string(sought))
}

func operandsOf(invoked ast.CallExpr) []ast.Expr {
	if invoked.IsMemberFunction() {
		return slices.Concat([]ast.Expr{invoked.Target()}, invoked.Args())
	}
	return invoked.Args()
}
