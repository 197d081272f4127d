package lua_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace/internal/lua"
)

func TestRunawayScriptsEndInAnError(t *testing.T) {
	lua.LowerLimits(t)
	const doubled = "local t = {} for i = 1, 60 do t = {t, t} end "
	const wide = "local s = ('x'):rep(1e5) "
	c := connect(t)
	for source, want := range map[string]string{
		"local s = 'x' while true do s = s .. s end":                                                                          "string length overflow",
		"return ('x'):rep(2 ^ 31 - 1)":                                                                                        "string length overflow",
		wide + "return s:gsub('.', s)":                                                                                        "string length overflow",
		wide + "local t = {} for i = 1, 99 do t[i] = s end return table.concat(t, s)":                                         "string length overflow",
		wide + "return cmsgpack.pack({s, s, s, s, s, s, s, s, s, s, s, s})":                                                   "string length overflow",
		doubled + "return cjson.encode(t)":                                                                                    "string length overflow",
		doubled + "return t":                                                                                                  "reply is too long",
		"local t = {} while true do pcall(function() t[#t + 1] = {1, 2, 3, 4} end) end":                                       "not enough memory",
		"local f while true do local g = f f = function() return g end end":                                                   "not enough memory",
		"for i = 1, 1e9 do redis.call('setrange', i, 1e5, 'x') end":                                                           "not enough memory",
		"return ('a'):rep(40):find(('a*'):rep(40) .. 'b')":                                                                    "pattern too complex",
		"return ('a'):rep(9000):find(('a?'):rep(9000))":                                                                       "pattern too complex",
		"cjson.decode_max_depth(1e9) return cjson.decode(('['):rep(1e5))":                                                     "too many nested",
		"cjson.encode_max_depth(1e9) local t = {} t[1] = t return cjson.encode(t)":                                            "excessive nesting",
		"return cmsgpack.unpack(('\\145'):rep(1e5))":                                                                          "stack overflow",
		"local function f(...) return 1 + f(1, ...) end return f()":                                                           "stack overflow",
		"local function f() return ('x'):gsub('.', f) end return f()":                                                         "C stack overflow",
		"local function f() return coroutine.wrap(f)() end return f()":                                                        "C stack overflow",
		"local function f() for _ in f do end end f()":                                                                        "stack overflow",
		"local function f() return 1 + f() end return coroutine.wrap(f)()":                                                    "stack overflow",
		"return " + strings.Repeat("{", 1e4) + strings.Repeat("}", 1e4):                                                       "too many syntax levels",
		"return 1" + strings.Repeat("+a", 1e4):                                                                                "too many syntax levels",
		"return " + strings.Repeat("'a'..", 300) + "'a'":                                                                      "too complex",
		"return {" + strings.Repeat("function() end,", 10_001) + "}":                                                          "more than 10000 functions",
		"return '" + strings.Repeat("x", 5<<20) + "'":                                                                         "source is longer",
		"local t = {} for i = 1, 3e4 do t[i] = i end error(select(2, loadstring('return {' .. table.concat(t, ',') .. '}')))": "constant table overflow",
	} {
		assert.Regexp(t, "^-ERR .*"+want, c.eval(source), "%.100s", source)
		c.expect("+OK", "FLUSHALL")
		assert.Equal(t, ":2", c.eval("return 1 + 1"))
	}
}

func TestGarbageDoesNotCountAsMemory(t *testing.T) {
	lua.LowerLimits(t)
	assert.Equal(t, ":1", connect(t).eval("for i = 1, 400 do local s = ('x'):rep(2e5) end return 1"))
}

func TestCyclicReplyEnds(t *testing.T) {
	reply := connect(t).Do("EVAL", "local t = {} t[1] = t return t", "0")
	for len(reply.Items) == 1 {
		reply = reply.Items[0]
	}
	assert.Equal(t, "-ERR reached lua stack limit", reply.String())
}

func TestLargeConstructors(t *testing.T) {
	c := connect(t)
	for _, n := range []int{12, 13, 50, 51, 25_001} {
		source := "local t = {" + strings.Repeat("1,", n-1) + "7, last = true, unpack({8, 9})} return {#t, t[#t - 2], t[#t], t.last}"
		assert.Equal(t, fmt.Sprintf("*[:%d :7 :9 :1]", n+2), c.eval(source))
	}
}

func TestNothingCarriesOver(t *testing.T) {
	c := connect(t)
	const look = "return {cjson.encode(1 / 3), type(redis.call('get', 'k')), #KEYS, math.random(1e9) == tonumber(ARGV[1])}"
	first := c.Do("EVAL", "math.randomseed(1) return math.random(1e9)", "0").Text
	c.eval("cjson.encode_number_precision(2) redis.setresp(3) KEYS[1] = 'x' math.randomseed(1) redis.call('select', 1) redis.call('set', 'k', 1)")
	c.expect(`*["0.33333333333333" "boolean" :0 $nil]`, "EVAL", look, "0", first)
}
