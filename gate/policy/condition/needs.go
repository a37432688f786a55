package condition

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// required returns groups of words such that, unless "command" holds one from
// each, the expression is false. That is exact even where another part would
// fail, because in CEL false and an error make false, in either order.
func required(expression ast.Expr) [][]string {
	if expression.Kind() != ast.CallKind {
		return nil
	}
	invoked := expression.AsCall()
	operands := invoked.Args()
	if invoked.IsMemberFunction() {
		operands = slices.Concat([]ast.Expr{invoked.Target()}, operands)
	}
	switch invoked.FunctionName() {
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
