package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
)

// list follows statements in order and returns their output.
func (r *reader) list(stmts []*syntax.Stmt, f frame) stream {
	var out collector
	for i, stmt := range stmts {
		from := r.dir
		out.add(r.statement(stmt, f), f)
		if r.dir != from && i+1 < len(stmts) && goesOnAfterFailure(stmt) {
			r.afterMissingFolder(from, f, func() { r.list(stmts[i+1:], f) })
		}
	}
	return out.stream()
}

func (r *reader) statement(stmt *syntax.Stmt, f frame) stream {
	if !r.descend() {
		return unknownStream()
	}
	defer r.ascend()
	if stmt.Background {
		f.concurrent = true
		return r.subshell(func() stream { return r.redirected(stmt, f) })
	}
	return r.redirected(stmt, f)
}

func (r *reader) construct(node syntax.Command, f frame) stream {
	switch node := node.(type) {
	case nil:
	case *syntax.BinaryCmd:
		if isPipe(node.Op) {
			return r.pipeline(node, f)
		}
		return r.chain(node, f)
	case *syntax.Block:
		return r.list(node.Stmts, f)
	case *syntax.Subshell:
		return r.subshell(func() stream { return r.list(node.Stmts, f) })
	case *syntax.IfClause:
		return r.ifClause(node, f)
	case *syntax.CaseClause:
		return r.caseClause(node, f)
	case *syntax.ForClause:
		return r.forLoop(node, f)
	case *syntax.WhileClause:
		return r.whileLoop(node, f)
	case *syntax.FuncDecl:
		r.define(node, f)
	case *syntax.DeclClause:
		r.declare(node, f)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return r.statement(node.Stmt, f)
		}
	case *syntax.CoprocClause:
		return r.statement(node.Stmt, f)
	default:
		r.substitutions(node, f)
	}
	return stream{}
}

// substitutions follows the commands inside a test, a sum or a pattern.
func (r *reader) substitutions(node syntax.Node, f frame) {
	depth := 0
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case nil: // leaving a node
			depth--
		case *syntax.CmdSubst:
			r.capture(inner.Stmts, f)
		case *syntax.ProcSubst:
			r.capture(inner.Stmts, f)
		default:
			if depth < maxFrames && r.spend(1) {
				depth++
				return true
			}
			r.tooDeep()
		}
		return false
	})
}

func (r *reader) capture(stmts []*syntax.Stmt, f frame) stream {
	f.captured = true
	return r.subshell(func() stream { return r.list(stmts, f) })
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// link is a statement and the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

// links flattens a pipeline or an and-or list, whose tree is as deep as it is long.
func links(node *syntax.BinaryCmd) []link {
	var flat []link
	for {
		flat = append(flat, link{node.Op, node.Y})
		left, ok := node.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(node.Op) || len(node.X.Redirs) > 0 {
			flat = append(flat, link{stmt: node.X})
			slices.Reverse(flat)
			return flat
		}
		node = left
	}
}

func (r *reader) pipeline(node *syntax.BinaryCmd, f frame) stream {
	f.captured, f.concurrent = true, true
	for _, stage := range links(node) {
		f.stdin = r.subshell(func() stream { return r.statement(stage.stmt, f) })
	}
	return f.stdin
}

// chain follows every part of an and-or list. Its output is that of the path on which nothing fails.
func (r *reader) chain(node *syntax.BinaryCmd, f frame) stream {
	var out collector
	parts := links(node)
	out.add(r.statement(parts[0].stmt, f), f)
	before, guarded := r.dir, isTest(parts[0].stmt)
	r.perhaps(func() {
		for _, part := range parts[1:] {
			isCondition := part.op == syntax.OrStmt || isTest(part.stmt)
			guardsRest := r.dir == before && isCondition
			guarded = guarded || guardsRest
			printed := r.statement(part.stmt, f)
			if part.op == syntax.OrStmt && !printed.Fetched && !out.empty() {
				continue
			}
			out.add(printed, f)
		}
	})
	if guarded && r.dir != before {
		r.dir.Unknown = true
	}
	return out.stream()
}

// isTest reports whether a statement is there to fail sometimes, unlike mkdir before a cd.
func isTest(stmt *syntax.Stmt) bool {
	if simple, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return len(simple.Args) > 0 && argv.Names("[ test false grep").Has(simple.Args[0].Lit())
	}
	_, ok := stmt.Cmd.(*syntax.TestClause)
	return ok
}

// branch follows code that a condition guards. Where it leaves the shell is then in doubt.
func (r *reader) branch(stmts []*syntax.Stmt, f frame, out *collector) {
	before := r.dir
	r.perhaps(func() { out.add(r.list(stmts, f), f) })
	out.doubt()
	if r.dir != before {
		r.dir.Unknown = true
	}
}

func (r *reader) ifClause(clause *syntax.IfClause, f frame) stream {
	var out collector
	for certain := true; clause != nil; clause = clause.Else {
		first := len(r.commands)
		out.add(r.list(clause.Cond, f), f)
		holds, decided := len(clause.Cond) == 0, len(clause.Cond) == 0
		if len(clause.Cond) == 1 && !f.repeated {
			holds, decided = r.decide(clause.Cond[0], r.commands[first:], f)
		}
		if decided && !holds {
			continue
		}
		certain = certain && decided
		if certain {
			out.add(r.list(clause.Then, f), f)
		} else {
			r.branch(clause.Then, f, &out)
		}
		if decided {
			break
		}
	}
	return out.stream()
}

// decide settles a script's comparison of one of its arguments with a word, by
// which it picks what to do. ran holds the commands that the condition ran.
func (r *reader) decide(cond *syntax.Stmt, ran []Command, f frame) (holds, decided bool) {
	if r.params == nil || cond.Negated || !mentionsParam(f.source(cond)) {
		return false, false
	}
	var left, op, right argv.Word
	switch node := cond.Cmd.(type) {
	case *syntax.CallExpr:
		if len(ran) != 1 || len(ran[0].Args) != 5 || ran[0].Program() != "[" {
			return false, false
		}
		left, op, right = ran[0].Args[1], ran[0].Args[2], ran[0].Args[3]
	case *syntax.TestClause:
		test, ok := node.X.(*syntax.BinaryTest)
		if !ok || len(ran) > 0 {
			return false, false
		}
		x, xIsWord := test.X.(*syntax.Word)
		y, yIsWord := test.Y.(*syntax.Word)
		if !xIsWord || !yIsWord {
			return false, false
		}
		left, op, right = r.word(x, f), argv.Word{Text: test.Op.String()}, r.word(y, f)
	}
	both := left.Doubting(right)
	return (left.Text == right.Text) != (op.Text == "!="), argv.Names("= == !=").Has(op.Text) && !both.Unknown && !both.Glob
}

func mentionsParam(source string) bool {
	_, name, _ := strings.Cut(source, "$")
	name = strings.TrimPrefix(name, "{")
	return name != "" && '1' <= name[0] && name[0] <= '9'
}

// caseClause follows the arms that can match, which is all of them unless the subject is known.
func (r *reader) caseClause(clause *syntax.CaseClause, f frame) stream {
	var out collector
	subject := r.word(clause.Word, f)
	certain := !subject.Unknown && !subject.Glob && !f.repeated
	for _, item := range clause.Items {
		matches := false
		for _, written := range item.Patterns {
			pattern := r.word(written, f)
			matched, err := path.Match(pattern.Text, subject.Text)
			certain = certain && err == nil && !pattern.Unknown && !strings.ContainsAny(pattern.Text+subject.Text, `/([\`)
			matches = matches || matched
		}
		if !certain {
			r.branch(item.Stmts, f, &out)
		} else if matches {
			out.add(r.list(item.Stmts, f), f)
			if item.Op == syntax.Break {
				break
			}
			certain = false
		}
	}
	return out.stream()
}

func (r *reader) forLoop(loop *syntax.ForClause, f frame) stream {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.substitutions(loop.Loop, f)
		if name, ok := counter(loop.Loop); ok {
			r.assign(name, someNumber())
		}
		return r.once(loop.Do, f)
	}
	items := r.fields(each.Items, f)
	if !each.InPos.IsValid() && len(r.params) > 0 {
		items = r.params[1:]
	}
	if len(items) == 0 {
		items = []argv.Word{unknown("$" + each.Name.Value)}
	}
	var out collector
	for _, item := range items {
		if !r.spend(stepCost) {
			break
		}
		r.assign(each.Name.Value, item)
		out.add(r.list(loop.Do, f), f)
	}
	return out.stream()
}

// counter returns the variable that a loop such as for ((i = 0; …)) starts by setting.
func counter(loop syntax.Loop) (string, bool) {
	if counted, ok := loop.(*syntax.CStyleLoop); ok {
		if start, ok := counted.Init.(*syntax.BinaryArithm); ok && start.Op == syntax.Assgn {
			if name, ok := start.X.(*syntax.Word); ok {
				return name.Lit(), true
			}
		}
	}
	return "", false
}

// whileLoop follows the body once for each line that it is known to read, or else once.
func (r *reader) whileLoop(loop *syntax.WhileClause, f frame) stream {
	if f.stdin.Text == "" || len(loop.Cond) == 0 || !strings.Contains(f.source(loop.Cond[0]), "read") {
		return r.once(slices.Concat(loop.Cond, loop.Do), f)
	}
	var out collector
	input := f.stdin.Word
	for line := range strings.Lines(input.Text) {
		if !r.spend(stepCost) {
			break
		}
		f.stdin = stream{Word: input.With(line)}
		r.list(loop.Cond, f)
		out.add(r.list(loop.Do, f), f)
	}
	return out.stream()
}

// once follows a single turn of a loop that may take any number.
func (r *reader) once(body []*syntax.Stmt, f frame) stream {
	var out collector
	f.repeated = true
	r.branch(body, f, &out)
	return out.stream()
}
