package lua

import (
	"crypto/rand"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/gopher-lua/ast"
)

// standInPrefix starts the strings that stand in for other constants, which a syntax tree
// can't hold. No script can guess it.
var standInPrefix = sync.OnceValue(rand.Text)

// constant returns an expression for any value. The compiler takes it for a string, and
// so for true.
func (r *rewriter) constant(v value) ast.Expr {
	standIn, known := r.standIns[v]
	if !known {
		standIn = standInPrefix() + strconv.Itoa(len(r.values))
		r.standIns[v], r.values[standIn] = standIn, v
	}
	return r.text(standIn)
}

// valueOf returns what a rewritten expression stands in for, or nil.
func (r *rewriter) valueOf(e ast.Expr) value {
	if s, ok := e.(*ast.StringExpr); ok {
		return r.values[s.Value]
	}
	return nil
}

func (r *rewriter) text(s string) ast.Expr {
	r.countConstant(s)
	return here(r, &ast.StringExpr{Value: s})
}

func (r *rewriter) number(f float64) ast.Expr {
	if math.IsNaN(f) || f == 0 && math.Signbit(f) {
		return r.constant(number(f)) // the compiler would lose the sign
	}
	spelled := strconv.FormatFloat(f, 'e', -1, 64)
	r.countConstant(spelled)
	return here(r, &ast.NumberExpr{Value: spelled})
}

func (r *rewriter) countConstant(spelled string) {
	r.function.constants[spelled] = struct{}{}
	if r.constantWork += len(r.function.constants); r.constantWork > maxConstantWork {
		r.reject("constant table overflow")
	}
}

// inRegister keeps the compiler from treating a constant as one, where it does so wrongly.
func (r *rewriter) inRegister(e ast.Expr) ast.Expr {
	if _, ok := e.(ast.ConstExpr); ok {
		return r.invoke(site{line: r.line}, helpers().identity, e)
	}
	return e
}

// invoke calls a helper for one result.
func (r *rewriter) invoke(s site, helper value, args ...ast.Expr) ast.Expr {
	return at(r, s, &ast.FuncCallExpr{Func: r.constant(helper), Args: args, AdjustRet: true})
}

// isMultiple reports whether an expression can have any number of values.
func isMultiple(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// single cuts a rewritten expression to one value.
func single(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return e
}

func (r *rewriter) expressions(list []ast.Expr) []ast.Expr {
	rewritten := make([]ast.Expr, len(list))
	for i, e := range list {
		rewritten[i] = r.expression(e)
	}
	return rewritten
}

func (r *rewriter) expression(e ast.Expr) ast.Expr {
	r.descend(e)
	defer func() { r.depth-- }()
	switch e := e.(type) {
	case *ast.NilExpr:
		return r.constant(none)
	case *ast.TrueExpr:
		return here(r, &ast.TrueExpr{})
	case *ast.FalseExpr:
		return here(r, &ast.FalseExpr{})
	case *ast.StringExpr:
		return r.text(e.Value)
	case *ast.NumberExpr:
		f, ok := toNumber(text(e.Value))
		if !ok {
			r.reject("malformed number near '%s'", strings.TrimSuffix(e.Value, "\xff")) // the lexer's end of input
		}
		return r.number(f)
	case *ast.Comma3Expr:
		if r.function.spread = true; !r.function.variadic {
			r.reject("cannot use '...' outside a vararg function near '...'")
		}
		return here(r, &ast.Comma3Expr{AdjustRet: e.AdjustRet})
	case *ast.IdentExpr:
		return r.variable(e)
	case *ast.AttrGetExpr:
		return r.lookUp(r.field(e))
	case *ast.FuncCallExpr:
		return r.call(e)
	case *ast.FunctionExpr:
		return r.functionLiteral(e)
	case *ast.TableExpr:
		return r.constructor(e)
	}
	return r.operator(e)
}

func (r *rewriter) operator(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.LogicalOpExpr:
		return r.logical(e)
	case *ast.UnaryNotOpExpr:
		return here(r, &ast.UnaryNotOpExpr{Expr: r.expression(e.Expr)})
	case *ast.RelationalOpExpr:
		return here(r, &ast.RelationalOpExpr{Operator: e.Operator, Lhs: r.expression(e.Lhs), Rhs: r.expression(e.Rhs)})
	case *ast.UnaryLenOpExpr:
		operand := r.expression(e.Expr)
		return at(r, r.siteOf(e.Expr), &ast.UnaryLenOpExpr{Expr: operand})
	case *ast.UnaryMinusOpExpr:
		operand := r.expression(e.Expr)
		if f, ok := literal(operand); ok {
			return r.number(-f)
		}
		return at(r, r.siteOf(e.Expr), &ast.UnaryMinusOpExpr{Expr: operand})
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e)
	case *ast.StringConcatOpExpr:
		operands := []ast.Expr{e.Lhs}
		for next, ok := e.Rhs.(*ast.StringConcatOpExpr); ok; next, ok = e.Rhs.(*ast.StringConcatOpExpr) {
			e, operands = next, append(operands, next.Lhs)
		}
		operands = append(operands, e.Rhs)
		args := r.expressions(operands)
		single(args[len(args)-1])
		return r.invoke(r.siteOf(operands...), helpers().concatenate, args...)
	}
	panic(fmt.Sprintf("lua: an expression of type %T", e))
}

func literal(e ast.Expr) (float64, bool) {
	if n, ok := e.(*ast.NumberExpr); ok {
		return toNumber(text(n.Value))
	}
	return 0, false
}

func (r *rewriter) arithmetic(e *ast.ArithmeticOpExpr) ast.Expr {
	left, right := r.expression(e.Lhs), r.expression(e.Rhs)
	a, firstKnown := literal(left)
	b, secondKnown := literal(right)
	switch s := r.siteOf(e.Lhs, e.Rhs); {
	case firstKnown && secondKnown:
		return r.number(arithmetic[e.Operator].apply(a, b))
	case helpers().arithmetic[e.Operator] != nil && (e.Operator == "%" || a <= 0 && b <= 0):
		return r.invoke(s, helpers().arithmetic[e.Operator], left, single(right))
	default:
		return at(r, s, &ast.ArithmeticOpExpr{Operator: e.Operator, Lhs: left, Rhs: right})
	}
}

// logical decides on a constant first operand, which would compile to a bare jump.
func (r *rewriter) logical(e *ast.LogicalOpExpr) ast.Expr {
	left, right := r.expression(e.Lhs), single(r.expression(e.Rhs))
	if _, known := left.(ast.ConstExpr); known {
		_, isFalse := left.(*ast.FalseExpr)
		if (isFalse || r.valueOf(left) == none) == (e.Operator == "and") {
			return left
		}
		return right
	}
	if r.valueOf(right) == none { // the compiler would take its stand-in for true
		right = here(r, &ast.NilExpr{})
	}
	return here(r, &ast.LogicalOpExpr{Operator: e.Operator, Lhs: left, Rhs: right})
}

// condition rewrites an expression of which only the truth matters.
func (r *rewriter) condition(e ast.Expr) ast.Expr {
	r.descend(e)
	defer func() { r.depth-- }()
	switch e := e.(type) {
	case *ast.LogicalOpExpr:
		return here(r, &ast.LogicalOpExpr{Operator: e.Operator, Lhs: r.condition(e.Lhs), Rhs: r.condition(e.Rhs)})
	case *ast.UnaryNotOpExpr:
		return here(r, &ast.UnaryNotOpExpr{Expr: r.condition(e.Expr)})
	case *ast.NilExpr, *ast.FalseExpr:
		return r.verdict(false)
	}
	e = r.expression(e)
	if _, ok := e.(ast.ConstExpr); ok {
		return r.verdict(true)
	}
	return e
}

// verdict is a constant condition that does not compile to a bare jump.
func (r *rewriter) verdict(holds bool) ast.Expr {
	operator := "~="
	if holds {
		operator = "=="
	}
	return here(r, &ast.RelationalOpExpr{Operator: operator, Lhs: r.number(0), Rhs: r.number(0)})
}

// siteOf returns the site of an operation whose operands have just been rewritten.
func (r *rewriter) siteOf(operands ...ast.Expr) site {
	s := site{line: r.line, operands: make([]variableName, len(operands))}
	for i, e := range operands {
		s.operands[i] = r.nameOf(e)
	}
	return s
}

func (r *rewriter) nameOf(e ast.Expr) variableName {
	switch e := e.(type) {
	case *ast.IdentExpr:
		switch v := r.resolve(e.Value); {
		case v == nil:
			return variableName{"global", e.Value}
		case v.owner == r.function:
			return variableName{"local", e.Value}
		}
		return variableName{"upvalue", e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return variableName{"field", key.Value}
		}
		return variableName{"field", "?"}
	}
	return variableName{}
}

func (r *rewriter) variable(e *ast.IdentExpr) ast.Expr {
	switch v := r.resolve(e.Value); {
	case v != nil && v.boxed():
		return r.unbox(e.Value)
	case v != nil:
		return r.local(e.Value)
	}
	if v := r.fixed.field(e.Value); v != none {
		return r.constant(v)
	}
	return r.invoke(site{line: r.line}, helpers().global, r.text(e.Value))
}

// unbox returns the content of a box, which is one of gopher-lua's own tables.
func (r *rewriter) unbox(name string) ast.Expr {
	return here(r, &ast.AttrGetExpr{Object: r.local(name), Key: r.number(1)})
}

func (r *rewriter) field(e *ast.AttrGetExpr) *ast.AttrGetExpr {
	object := r.expression(e.Object)
	s := r.siteOf(e.Object)
	key := r.expression(e.Key)
	if r.valueOf(key) != nil {
		key = r.inRegister(key)
	}
	return at(r, s, &ast.AttrGetExpr{Object: object, Key: key})
}

// lookUp finds a library's function, such as redis.call, once and for all.
func (r *rewriter) lookUp(e *ast.AttrGetExpr) ast.Expr {
	library, _ := r.valueOf(e.Object).(*table)
	if key, ok := e.Key.(*ast.StringExpr); ok {
		if fn, ok := library.field(key.Value).(*function); ok {
			return r.constant(fn)
		}
	}
	return e
}

func (r *rewriter) call(e *ast.FuncCallExpr) ast.Expr {
	call := &ast.FuncCallExpr{Method: e.Method, AdjustRet: e.AdjustRet}
	var s site
	if e.Func != nil {
		call.Func = r.expression(e.Func)
		s = site{line: r.line, callee: r.nameOf(e.Func)}
	} else {
		call.Receiver = r.expression(e.Receiver)
		s = r.siteOf(e.Receiver)
		s.callee = variableName{"method", e.Method}
		r.countConstant(e.Method)
	}
	call.Args = r.expressions(e.Args)
	return at(r, s, call)
}

const (
	// looseOperands is the most that a constructor passes in registers.
	looseOperands = 12
	// packedOperands is the most that the compiler can put in one of its own tables.
	packedOperands = 25_000
)

// constructor calls a function that is made for the table's layout.
func (r *rewriter) constructor(e *ast.TableExpr) ast.Expr {
	s := site{line: r.line}
	var operands, rest []ast.Expr
	var layout []byte
	for i, field := range e.Fields {
		switch {
		case field.Key != nil:
			layout, operands = append(layout, keyedField), append(operands, r.expression(field.Key), single(r.expression(field.Value)))
		case i == len(e.Fields)-1 && isMultiple(field.Value):
			rest = append(rest, r.expression(field.Value))
		default:
			layout, operands = append(layout, listedField), append(operands, single(r.expression(field.Value)))
		}
	}
	if len(operands) > looseOperands {
		var packs []ast.Expr
		for part := range slices.Chunk(operands, packedOperands) {
			pack := here(r, new(ast.TableExpr))
			for _, operand := range part {
				pack.Fields = append(pack.Fields, &ast.Field{Value: operand})
			}
			packs = append(packs, pack)
		}
		operands = packs
	}
	if r.constructors[string(layout)] == nil {
		r.constructors[string(layout)] = newConstructor(string(layout))
	}
	return r.invoke(s, r.constructors[string(layout)], append(operands, rest...)...)
}
