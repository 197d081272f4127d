package scripttest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var rounds = flag.Int("rounds", 2000, "how many random scripts of each kind to compare")

// writer makes up Lua source.
type writer struct {
	*rand.Rand
	locals []string
	names  int
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) some(most int, separator string, part func() string) string {
	parts := make([]string, w.IntN(most+1))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func compareRandom(t *testing.T, script func(*writer) string) {
	redis, kermes := both(t)
	failures := 0
	for seed := range *rounds {
		source := script(&writer{Rand: rand.New(rand.NewPCG(uint64(seed), 1))})
		if want, got := redis.Do("EVAL", source, "0").String(), kermes.Do("EVAL", source, "0").String(); want != got {
			t.Errorf("seed %d: %s\nredis  %s\nkermes %s", seed, source, want, got)
			if failures++; failures == 3 {
				return
			}
		}
	}
}

// expand fills a template's holes: E is an expression, L a local, B a block, and N a new
// local, which is in scope in the blocks after it.
func (w *writer) expand(template string, depth int) string {
	var out strings.Builder
	var declared []string
	for _, r := range template {
		switch r {
		case 'E':
			out.WriteString(w.expression(depth - 1))
		case 'L':
			out.WriteString(w.pick(w.locals...))
		case 'N':
			w.names++
			declared = append(declared, fmt.Sprint("v", w.names%12))
			out.WriteString(declared[len(declared)-1])
		case 'B':
			outer := len(w.locals)
			w.locals = append(w.locals, declared...)
			out.WriteString(w.some(4, " ", func() string { return w.statement(depth - 1) }))
			w.locals = w.locals[:outer]
		default:
			out.WriteRune(r)
		}
	}
	if strings.HasPrefix(template, "local") {
		w.locals = append(w.locals, declared...)
	}
	return out.String()
}

func (w *writer) expression(depth int) string {
	if depth <= 0 {
		return w.expand(w.pick("L", "L", "L", "L", "nil", "true", "false", "1", "2", "'s'", "t.x", "t[1]"), 0)
	}
	return w.expand(w.pick(
		"L", "E and E", "E or E", "(E or E)", "(E and E)", "E and E or E", "not E", "(not (E))", "(E == E)", "(E ~= E)",
		"(num(E) < num(E))", "(num(E) + num(E))", "(num(E) % 3)", "(str(E) .. str(E)):sub(1, 6)", "id(E)", "id(E, E)", "id()", "(id(E, E))",
		"#{E, E}", "({x = E, E}).x", "select('#', E, E)", "(function(...) return E, ... end)(E)", "(function() return E end)()",
	), depth)
}

func (w *writer) statement(depth int) string {
	if depth <= 0 || w.IntN(2) == 0 {
		return w.expand(w.pick(
			"local N = E;", "local N, N = E;", "local N, N = E, E;", "local N;", "local N = E, E;", "L = E;", "L = E;", "L, L = E, E;", "L, L, L = E, E;",
			"t.x = E;", "t[1], L, t.x = E, E, E;", "log(E, E);", "log(L, L, L);", "later(function() return L, L end);",
			"later(function() L = E end);", "pcall(error);", "flush();",
		), 1+w.IntN(3))
	}
	return w.expand(w.pick(
		"if E then B end", "if E then B else B end", "if E then B elseif E then B else B end", "do B end",
		"for N = 1, 2 do B end", "for N = 1, 3 do B if E then B break end B end", "for N, N in ipairs({1, 2}) do B end",
		"for N in next, {1, 2} do B break end", "for N in id(pairs)({1}) do B end", "while fuel() and (E) do B end",
		"while true do if not fuel() then break end B end", "repeat B until E or not fuel()", "repeat B if E then break end B until not fuel()",
		"log(pcall(function(N, N) B return E, E end, E));", "pcall(function(N) B error() end);",
		"log(coroutine.wrap(function(N) B coroutine.yield(E) end)(E));",
	), depth)
}

const programPrelude = `local out, queue, left, t, a, b, c = {}, {}, 20, {}, 1, nil, false
local function id(...) return ... end
local function num(x) return tonumber(x or 0) or 7 end
local function str(x) return tostring(x) end
local function fuel() left = left - 1 return left > 0 end
local function log(...) for i = 1, select('#', ...) do out[#out + 1] = tostring((select(i, ...))) end end
local function later(f) queue[#queue + 1] = f end
local function flush() for i = math.max(#queue - 5, 1), #queue do log(queue[i]()) end end
`

// This is what finds the faults of gopher-lua's compiler.
func TestRandomPrograms(t *testing.T) {
	compareRandom(t, func(w *writer) string {
		w.locals = []string{"a", "b", "c"}
		return programPrelude + w.expand("B B B", 3) + " flush() log(a, b, c, t.x, t[1]) return table.concat(out, ' ')"
	})
}

func TestRandomTables(t *testing.T) {
	compareRandom(t, func(w *writer) string {
		key := func() string {
			return w.pick(fmt.Sprint(w.IntN(12)), fmt.Sprint(w.IntN(40)), fmt.Sprintf("'k%d'", w.IntN(30)), fmt.Sprint(w.IntN(9), ".5"), "true", "-3")
		}
		fields := w.some(20, ", ", func() string { return w.pick("1", "2", "nil", "["+key()+"] = 3", fmt.Sprintf("f%d = 4", w.IntN(99))) })
		steps := w.some(60, " ", func() string {
			return w.pick("t["+key()+"] = 5", "t["+key()+"] = 6", "t["+key()+"] = nil", "t[#t + 1] = 7", "table.insert(t, 2, 8)", "table.remove(t)", "table.remove(t, 1)")
		})
		return "local t, r = {" + fields + "}, {} " + steps + " for k, v in pairs(t) do r[#r + 1] = tostring(k) .. '=' .. v end return {#t, table.concat(r, ' '), cmsgpack.pack(t)}"
	})
}

func TestRandomPatterns(t *testing.T) {
	compareRandom(t, func(w *writer) string {
		subject := w.some(12, "", func() string { return w.pick("a", "a", "b", "B", "1", " ", "(", ")", "-", "]", `\0`) })
		pattern := w.some(6, "", func() string {
			return w.pick("a", "b", ".", "%a", "%d", "%S", "%p", "%z", "[ab]", "[^a]", "[a-c%d]", "[", "]", "(", ")", "(.)", "(a*)", "()",
				"*", "*", "+", "-", "?", "^", "$", "%1", "%b()", "%f[%w]", "%")
		})
		return fmt.Sprintf(`local s, p, all = '%s', '%s', {}
			pcall(function() for m in s:gmatch(p) do all[#all + 1] = m end end)
			return {all, {pcall(string.find, s, p, %d)}, {pcall(string.match, s, p)}, {pcall(string.gsub, s, p, '<%%1>')}}`, subject, pattern, w.IntN(9)-4)
	})
}

func TestRandomNumbers(t *testing.T) {
	compareRandom(t, func(w *writer) string {
		n := w.pick(fmt.Sprint(w.IntN(2000)-1000), fmt.Sprint(w.Int64()>>w.IntN(60)), fmt.Sprint(w.NormFloat64()),
			fmt.Sprintf("%de%d", w.IntN(2000)-1000, w.IntN(50)-25), fmt.Sprintf("%d.5", w.IntN(100)))
		format := "%" + w.some(2, "", func() string { return w.pick("-", "+", " ", "#", "0") }) + w.pick("", "3", "12") +
			w.pick("", ".", ".0", ".3", ".17") + w.pick("d", "x", "X", "o", "u", "e", "f", "g", "G", "s")
		return fmt.Sprintf(`local n = %s return {n, n .. '', n %% 7 .. '', string.format('%s', n), cjson.encode(n), cmsgpack.pack(n),
			struct.pack('>i4fd', n, n, n), bit.tobit(n), redis.call('echo', n)}`, n, format)
	})
}

func TestRandomJSON(t *testing.T) {
	compareRandom(t, func(w *writer) string {
		var document func(depth int) string
		document = func(depth int) string {
			inner := func() string { return document(depth - 1) }
			switch kind := w.IntN(3); {
			case depth == 0 || kind == 0:
				return w.pick("1", "-2.5e3", "null", "true", `"a\u00e9\n"`, `""`, " 12345678901234567")
			case kind == 1:
				return "[" + w.some(4, ",", inner) + "]"
			}
			return "{" + w.some(6, ",", func() string { return fmt.Sprintf(`"field%d":%s`, w.IntN(50), inner()) }) + "}"
		}
		text := document(3)
		if at := w.IntN(2 * len(text)); at < len(text) {
			text = text[:at] + w.pick("", ",", `"`, "x", "}", `\`, "0", "-") + text[at+1:]
		}
		return "return cjson.encode(cjson.decode([=[" + text + " ]=]))"
	})
}
