// Package condition checks and evaluates the CEL expressions in a rule's "when".
// Evaluation has a cost limit, so no condition can stall a call.
package condition

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/parser"

	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
)

const (
	// CostLimit bounds one evaluation, in CEL's units: about one for each step.
	CostLimit = 1_000_000
	timeLimit = time.Second
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		cel.Function("has_word", cel.Overload("has_word_string_string", []*cel.Type{cel.StringType, cel.StringType}, cel.BoolType,
			cel.BinaryBinding(func(text, word ref.Val) ref.Val {
				return types.Bool(hasWord(string(text.(types.String)), string(word.(types.String))))
			}))),
	}
	for _, v := range variables() {
		options = append(options, cel.Variable(v.name, v.celType))
	}
	return cel.NewEnv(options...)
})

// UnknownName is a condition's use of a variable or function that does not exist.
type UnknownName string

func (n UnknownName) Error() string {
	return fmt.Sprintf("there is no variable or function %q", string(n))
}

var undeclared = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^undeclared reference to '([^']*)'`) })

// Check type-checks a condition.
func Check(source string) (policy.Condition, error) {
	env, err := environment()
	if err != nil {
		return policy.Condition{}, err
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		return policy.Condition{}, explain(issues.Errors()[0])
	}
	if result := checked.OutputType(); result != cel.BoolType && result != cel.DynType {
		return policy.Condition{}, fmt.Errorf("it gives a value of type %s, not true or false", result)
	}
	condition := policy.Condition{Source: source, Needs: pattern.NeedsOf(required(checked.NativeRep().Expr()))}
	for _, ident := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		for _, v := range variables() {
			if v.name == ident.AsIdent() {
				condition.Uses |= v.group
			}
		}
	}
	if len(ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), seeksOperator)) > 0 {
		condition.Uses |= policy.UsesOperator
	}
	return condition, nil
}

func explain(issue *cel.Error) error {
	if name := undeclared().FindStringSubmatch(issue.Message); name != nil {
		return UnknownName(name[1])
	}
	return fmt.Errorf("%s, at character %d", strings.TrimPrefix(issue.Message, "Syntax error: "), max(issue.Location.Column(), 0)+1)
}

// plan prepares a condition that has already passed Check. It does so with the
// library's hand-written parser: the default one takes a millisecond to start.
func plan(source string) (cel.Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	quick, err := parser.NewParser(parser.EnablePrattParser(true), parser.EnableIdentEscapeSyntax(true), parser.Macros(env.Macros()...))
	if err != nil {
		return nil, err
	}
	parsed, issues := quick.Parse(common.NewTextSource(source))
	if problems := issues.GetErrors(); len(problems) > 0 {
		return nil, explain(problems[0])
	}
	return env.PlanProgram(parsed, cel.CostLimit(CostLimit), cel.CostTracking(joinCost{}),
		cel.InterruptCheckFrequency(10), cel.EvalOptions(cel.OptOptimize))
}

// joinCost charges "+" for the size of its result, which the library does only in
// a type-checked program. Without it a few dozen steps could double a string past all memory.
type joinCost struct{}

func (joinCost) CallCost(function, _ string, _ []ref.Val, result ref.Val) *uint64 {
	const sizePerUnit = 64
	if sized, ok := result.(traits.Sizer); ok && function == operators.Add {
		size, _ := sized.Size().(types.Int)
		return new(1 + uint64(size)/sizePerUnit)
	}
	return nil
}

var programs sync.Map // source → cel.Program

// Evaluate reports whether a condition that has passed Check holds.
func Evaluate(source string, facts policy.Facts) (bool, error) {
	known, ok := programs.Load(source)
	if !ok {
		program, err := plan(source)
		if err != nil {
			return false, err
		}
		known, _ = programs.LoadOrStore(source, program)
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	result, _, err := known.(cel.Program).ContextEval(ctx, bindings(&facts))
	if err != nil {
		return false, err
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, errors.New("the condition gave a value of type " + result.Type().TypeName() + ", not true or false")
	}
	return bool(holds), nil
}
