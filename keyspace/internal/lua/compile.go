package lua

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// chunk is what errors say about a piece of source. It is the last constant of each of
// its functions, and what the compiler takes for lines are positions in its sites.
type chunk struct {
	name  string // as given, such as "@user_script"
	label string // as messages start
	sites []site
}

func (c *chunk) Type() glua.LValueType { return glua.LTUserData }
func (c *chunk) String() string        { return c.name }

func chunkOf(proto *glua.FunctionProto) *chunk {
	return proto.Constants[len(proto.Constants)-1].(*chunk)
}

// site is one operation in the source.
type site struct {
	line     int
	callee   variableName
	operands []variableName
}

// variableName is how an error names a value, such as local 'x'. The zero value is no name.
type variableName struct{ kind, name string }

func (s site) operand(i int) variableName {
	if i < len(s.operands) {
		return s.operands[i]
	}
	return variableName{}
}

func labelOf(name string) string {
	if name != "" && (name[0] == '@' || name[0] == '=') {
		return name[1:min(len(name), 60)]
	}
	const room = 43
	end := strings.IndexAny(name+"\n", "\r\n")
	if end = min(end, room); end < len(name) {
		name = name[:end] + "..."
	}
	return `[string "` + name + `"]`
}

// syntaxError is a fault in source text.
type syntaxError struct {
	line    int
	message string
}

// compile returns source as a function. The globals in fixed, which may be nil, are
// looked up now.
func compile(source, name string, fixed *table) (fn *function, err error) {
	c := &chunk{name: name, label: labelOf(name)}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			err = fmt.Errorf("%s:%d: %s", c.label, cause.line, cause.message)
		default:
			panic(cause)
		}
	}()
	if len(source) > maxSource {
		panic(syntaxError{1, fmt.Sprintf("the source is longer than %d bytes", maxSource)})
	}
	block, err := parse.Parse(strings.NewReader(source), "")
	if err != nil {
		panic(rewordSyntax(err, source))
	}
	r := rewriter{chunk: c, fixed: fixed}
	proto, err := glua.Compile(r.rewrite(block), "")
	if failure, ok := errors.AsType[*glua.CompileError](err); ok {
		panic(syntaxError{max(c.sites[failure.Line].line, 1), "function or expression too complex"})
	}
	r.link(proto)
	return &function{Proto: proto}, nil
}

// lexerWording has Lua's words for the parser's. The parser does not say what it expected.
var lexerWording = map[string]string{
	"parse error":                   "'=' expected",
	"unterminated string":           "unfinished string",
	"unterminated multiline string": "unfinished long string",
	"invalid multiline comment":     "unfinished long comment",
	"invalid multiline string":      "invalid long string delimiter",
	"illegal hexadecimal number":    "malformed number",

	"ambiguous syntax (function call x new statement)": "ambiguous syntax (function call x new statement)",
}

func rewordSyntax(err error, source string) syntaxError {
	failure, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return syntaxError{1, err.Error()}
	}
	message, known := lexerWording[failure.Message]
	if !known {
		message = "unexpected symbol"
	}
	if failure.Pos.Line == parse.EOF {
		return syntaxError{1 + strings.Count(source, "\n"), message + " near '<eof>'"}
	}
	return syntaxError{failure.Pos.Line, fmt.Sprintf("%s near '%.80s'", message, failure.Token)}
}

// link puts values in place of their stand-ins, and drops what the compiler set aside
// for a larger function.
func (r *rewriter) link(proto *glua.FunctionProto) {
	if len(proto.DbgUpvalues) > maxUpvalues {
		line := r.chunk.sites[proto.LineDefined].line
		panic(syntaxError{line, fmt.Sprintf("function at line %d has more than %d upvalues", line, maxUpvalues)})
	}
	for i, constant := range proto.Constants {
		if s, ok := constant.(text); ok && r.values[string(s)] != nil {
			proto.Constants[i] = r.values[string(s)]
		}
	}
	proto.Constants = slices.Concat(proto.Constants, []value{r.chunk})
	proto.IsVarArg &^= glua.VarArgNeedsArg
	proto.Code, proto.DbgSourcePositions = slices.Clone(proto.Code), slices.Clone(proto.DbgSourcePositions)
	proto.DbgLocals, proto.DbgCalls = nil, nil
	for _, inner := range proto.FunctionPrototypes {
		r.link(inner)
	}
}
