package lua

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// rewriter turns a syntax tree into one that gopher-lua runs as Lua 5.1 would run the
// first. Besides bringing in the operations of this package, it avoids these faults:
//
//   - An assignment to a local writes it before all of the right side is read, so that
//     a, b = b, a loses a value. Values go through temporaries.
//   - Any error, even one that pcall catches, parts all closures from the locals that they
//     share. A local that is both shared and assigned lives in a box, so that a copy
//     of it is as good.
//   - break leaves closures pointing at registers that are then reused. A block around the
//     loop closes them.
//   - A jump back to a jump goes astray, so no loop starts with one.
//   - The loading of two nils is merged even across a label, so nil is a constant.
//   - The values of a for-in loop go to the wrong registers, unless they come from one
//     plain call. Others go through locals.
//   - local f = function sees itself, as only local function f should.
//
// What a local needs shows only after its declaration. So the tree, which is not changed,
// is walked twice, and the first result is dropped.
type rewriter struct {
	chunk *chunk
	fixed *table

	variables []*variable // in order of declaration
	declared  int
	visible   []*variable
	function  *functionScope
	functions int
	captures  int // how often a function has used a local of another
	depth     int
	line      int

	values       map[string]value // by the string that stands in for each
	standIns     map[value]string
	constructors map[string]value // by layout
	constantWork int
}

type variable struct {
	name                     string
	owner                    *functionScope
	used, captured, assigned bool
}

func (v *variable) boxed() bool { return v.captured && v.assigned }

type functionScope struct {
	firstLocal       int // its position among the visible
	variadic, spread bool
	inLoop, breaks   bool
	constants        map[string]struct{}
}

func (r *rewriter) rewrite(block []ast.Stmt) (rewritten []ast.Stmt) {
	r.values, r.standIns, r.constructors = map[string]value{}, map[value]string{}, map[string]value{}
	for range 2 {
		r.declared, r.functions, r.constantWork = 0, 0, 0
		r.chunk.sites = append(r.chunk.sites[:0], site{line: 1})
		r.function = &functionScope{variadic: true, constants: map[string]struct{}{}}
		rewritten = r.block(nil, block)
	}
	return rewritten
}

func (r *rewriter) reject(format string, args ...any) {
	panic(syntaxError{max(r.line, 1), fmt.Sprintf(format, args...)})
}

// descend is called on the way into each node.
func (r *rewriter) descend(node ast.PositionHolder) {
	if r.depth++; r.depth > maxSyntaxDepth {
		r.reject("chunk has too many syntax levels")
	}
	r.line = node.Line()
}

// at gives a new node its site.
func at[Node ast.PositionHolder](r *rewriter, s site, node Node) Node {
	sites := &r.chunk.sites
	if last := (*sites)[len(*sites)-1]; last.line != s.line || last.callee != s.callee || !slices.Equal(last.operands, s.operands) {
		*sites = append(*sites, s)
	}
	node.SetLine(len(*sites) - 1)
	return node
}

// here gives a node that can't fail the present line.
func here[Node ast.PositionHolder](r *rewriter, node Node) Node {
	at(r, site{line: r.line}, node).SetLastLine(node.Line())
	return node
}

// declare brings locals into scope, and returns the statements that box them.
func (r *rewriter) declare(names ...string) (boxing []ast.Stmt) {
	for _, name := range names {
		if r.declared == len(r.variables) {
			r.variables = append(r.variables, &variable{name: name})
		}
		v := r.variables[r.declared]
		r.declared++
		v.owner = r.function
		if r.visible = append(r.visible, v); len(r.visible)-r.function.firstLocal > maxLocals {
			r.reject("function has more than %d local variables", maxLocals)
		}
		if v.boxed() {
			box := here(r, &ast.TableExpr{Fields: []*ast.Field{{Value: r.local(name)}}})
			boxing = append(boxing, r.store(r.local(name), box))
		}
	}
	return boxing
}

// resolve returns the local that a name means, or nil for a global.
func (r *rewriter) resolve(name string) *variable {
	for _, v := range slices.Backward(r.visible) {
		if v.name == name {
			if v.used = true; v.owner != r.function {
				v.captured = true
				r.captures++
			}
			return v
		}
	}
	return nil
}

func (r *rewriter) local(name string) ast.Expr { return here(r, &ast.IdentExpr{Value: name}) }

func (r *rewriter) store(target, v ast.Expr) ast.Stmt {
	return here(r, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{single(v)}})
}

func (r *rewriter) do(block ...ast.Stmt) ast.Stmt { return here(r, &ast.DoBlockStmt{Stmts: block}) }

// bind declares locals to the compiler.
func (r *rewriter) bind(names []string, values ...ast.Expr) ast.Stmt {
	if len(values) == 1 {
		if _, ok := values[0].(*ast.FunctionExpr); ok {
			values = append(values, r.constant(none))
		}
	}
	for len(values) < len(names) && (len(values) == 0 || !isMultiple(values[len(values)-1])) {
		values = append(values, r.constant(none))
	}
	return here(r, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

// block rewrites statements in a scope that starts with the given locals.
func (r *rewriter) block(locals []string, block []ast.Stmt) []ast.Stmt {
	defer r.leaveScope(len(r.visible))
	return r.statements(r.declare(locals...), block)
}

func (r *rewriter) leaveScope(visible int) { r.visible = r.visible[:visible] }

func (r *rewriter) statements(rewritten, block []ast.Stmt) []ast.Stmt {
	for _, s := range block {
		r.descend(s)
		if local, ok := s.(*ast.LocalAssignStmt); ok {
			rewritten = append(rewritten, r.declaration(local)...)
		} else {
			rewritten = append(rewritten, r.statement(s))
		}
		r.depth--
	}
	return rewritten
}

func (r *rewriter) declaration(s *ast.LocalAssignStmt) []ast.Stmt {
	// The parser gives a last line only to "local function".
	if s.LastLine() == 0 {
		return append([]ast.Stmt{r.bind(s.Names, r.expressions(s.Exprs)...)}, r.declare(s.Names...)...)
	}
	boxing := r.declare(s.Names...)
	fn := r.expression(s.Exprs[0])
	if boxing == nil {
		return []ast.Stmt{here(r, &ast.LocalAssignStmt{Names: s.Names, Exprs: []ast.Expr{fn}})}
	}
	return []ast.Stmt{r.bind(s.Names), boxing[0], r.store(r.unbox(s.Names[0]), fn)}
}

func (r *rewriter) statement(s ast.Stmt) ast.Stmt {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return r.assignment(s.Lhs, s.Rhs)
	case *ast.FuncDefStmt:
		return r.definition(s)
	case *ast.FuncCallStmt:
		return here(r, &ast.FuncCallStmt{Expr: r.expression(s.Expr)})
	case *ast.DoBlockStmt:
		return r.do(r.block(nil, s.Stmts)...)
	case *ast.IfStmt:
		return here(r, &ast.IfStmt{Condition: r.condition(s.Condition), Then: r.block(nil, s.Then), Else: r.block(nil, s.Else)})
	case *ast.ReturnStmt:
		return here(r, &ast.ReturnStmt{Exprs: r.expressions(s.Exprs)})
	case *ast.BreakStmt:
		if !r.function.inLoop {
			r.reject("no loop to break")
		}
		r.function.breaks = true
		return r.do(r.bind([]string{"(no jump)"}), here(r, &ast.BreakStmt{}))
	case *ast.GotoStmt:
		r.reject("'=' expected near '%s'", s.Label)
	case *ast.LabelStmt:
		r.reject("unexpected symbol near ':'")
	}
	return r.loop(s)
}

func (r *rewriter) loop(s ast.Stmt) ast.Stmt {
	f, captures := r.function, r.captures
	wasInLoop, broke := f.inLoop, f.breaks
	defer func() { f.inLoop, f.breaks = wasInLoop, broke }()
	f.inLoop, f.breaks = true, false
	loop := r.bareLoop(s)
	if !f.breaks || r.captures == captures {
		return loop
	}
	// Leaving a block with a captured local closes all that were declared after it.
	const guard = "(guard)"
	capture := here(r, &ast.FunctionExpr{ParList: new(ast.ParList), Stmts: []ast.Stmt{r.bind([]string{"(use)"}, r.local(guard))}})
	never := here(r, &ast.IfStmt{Condition: r.verdict(false), Then: []ast.Stmt{r.bind([]string{"(use)"}, capture)}})
	return r.do(r.bind([]string{guard}), loop, never)
}

func (r *rewriter) bareLoop(s ast.Stmt) ast.Stmt {
	start := site{line: s.Line()}
	switch s := s.(type) {
	case *ast.WhileStmt:
		return here(r, &ast.WhileStmt{Condition: r.condition(s.Condition), Stmts: r.block(nil, s.Stmts)})
	case *ast.RepeatStmt:
		defer r.leaveScope(len(r.visible))
		return here(r, &ast.RepeatStmt{Stmts: r.statements(nil, s.Stmts), Condition: r.condition(s.Condition)})
	case *ast.NumberForStmt:
		loop := &ast.NumberForStmt{Name: s.Name, Init: r.bound(s.Init, helpers().initial), Limit: r.bound(s.Limit, helpers().limit)}
		if s.Step != nil {
			loop.Step = r.bound(s.Step, helpers().step)
		}
		loop.Stmts = r.block([]string{s.Name}, s.Stmts)
		return at(r, start, loop)
	case *ast.GenericForStmt:
		loop := &ast.GenericForStmt{Names: s.Names, Exprs: r.expressions(s.Exprs)}
		var block []ast.Stmt
		if call, ok := loop.Exprs[0].(*ast.FuncCallExpr); !ok || call.AdjustRet || len(loop.Exprs) > 1 || r.valueOf(call.Func) == nil {
			block = append(block, r.bind([]string{"(iterator)", "(state)", "(control)"}, loop.Exprs...))
			loop.Exprs = []ast.Expr{r.local("(iterator)"), r.local("(state)"), r.local("(control)")}
		}
		loop.Stmts = r.block(s.Names, s.Stmts)
		return r.do(append(block, at(r, start, loop))...)
	}
	panic(fmt.Sprintf("lua: a statement of type %T", s))
}

// bound rewrites one of a numeric loop's values, which may be a string.
func (r *rewriter) bound(e ast.Expr, convert *function) ast.Expr {
	e = r.expression(e)
	if _, ok := e.(*ast.NumberExpr); ok {
		return e
	}
	return r.invoke(site{line: r.line}, convert, single(e))
}

func (r *rewriter) definition(s *ast.FuncDefStmt) ast.Stmt {
	if s.Name.Func != nil {
		return r.assignment([]ast.Expr{s.Name.Func}, []ast.Expr{s.Func})
	}
	target := &ast.AttrGetExpr{Object: s.Name.Receiver, Key: &ast.StringExpr{Value: s.Name.Method}}
	target.SetLine(s.Line())
	method := *s.Func
	method.ParList = &ast.ParList{HasVargs: method.ParList.HasVargs, Names: append([]string{"self"}, method.ParList.Names...)}
	return r.assignment([]ast.Expr{target}, []ast.Expr{&method})
}

func (r *rewriter) assignment(left, right []ast.Expr) ast.Stmt {
	targets := make([]ast.Expr, len(left))
	for i, e := range left {
		targets[i] = r.target(e)
	}
	values := r.expressions(right)
	if len(targets) == 1 && len(values) == 1 {
		_, toField := targets[0].(*ast.AttrGetExpr)
		if _, writesLast := values[0].(*ast.ArithmeticOpExpr); toField || writesLast {
			return r.store(targets[0], values[0])
		}
	}
	var block []ast.Stmt
	hold := func(e *ast.Expr) {
		name := "(held " + strconv.Itoa(len(block)) + ")"
		block, *e = append(block, r.bind([]string{name}, *e)), r.local(name)
	}
	names := make([]string, len(targets))
	for i, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			hold(&field.Object)
			hold(&field.Key)
		}
		names[i] = "(value " + strconv.Itoa(i) + ")"
	}
	block = append(block, r.bind(names, values...))
	for i, target := range slices.Backward(targets) {
		block = append(block, r.store(target, r.local(names[i])))
	}
	return r.do(block...)
}

// target rewrites the left side of an assignment.
func (r *rewriter) target(e ast.Expr) ast.Expr {
	name, ok := e.(*ast.IdentExpr)
	if !ok {
		field := r.field(e.(*ast.AttrGetExpr))
		field.Object = r.inRegister(field.Object)
		return field
	}
	if v := r.resolve(name.Value); v != nil {
		v.assigned = true
		return r.variable(name)
	}
	return here(r, &ast.AttrGetExpr{Object: r.invoke(site{line: r.line}, helpers().globals), Key: r.text(name.Value)})
}

func (r *rewriter) functionLiteral(e *ast.FunctionExpr) ast.Expr {
	if r.functions++; r.functions > maxFunctions {
		r.reject("chunk has more than %d functions", maxFunctions)
	}
	outer := r.function
	defer func() { r.function = outer }()
	defer r.leaveScope(len(r.visible))
	r.function = &functionScope{firstLocal: len(r.visible), variadic: e.ParList.HasVargs, constants: map[string]struct{}{}}
	literal := here(r, &ast.FunctionExpr{ParList: e.ParList})
	prologue := r.declare(e.ParList.Names...)
	if !e.ParList.HasVargs {
		literal.Stmts = r.statements(prologue, e.Stmts)
		return literal
	}
	// As in Lua 5.0, a function that never says ... has its extra arguments in arg.
	prologue = append(prologue, r.declare("arg")...)
	arg := r.visible[len(r.visible)-1]
	literal.Stmts = r.statements(prologue, e.Stmts)
	if arg.used && !r.function.spread {
		packed := r.invoke(site{line: e.Line()}, helpers().pack, here(r, &ast.Comma3Expr{}))
		literal.Stmts = slices.Insert(literal.Stmts, 0, r.bind([]string{"arg"}, packed))
	}
	return literal
}
