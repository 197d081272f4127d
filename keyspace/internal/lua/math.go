package lua

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
)

const radiansPerDegree = float64(math.Pi) / 180

func mathLibrary() *table {
	return newLibrary(
		member{"huge", number(math.Inf(1))}, member{"pi", number(math.Pi)},
		unary("abs", math.Abs), unary("ceil", math.Ceil), unary("floor", math.Floor), unary("sqrt", math.Sqrt),
		unary("sin", math.Sin), unary("cos", math.Cos), unary("tan", math.Tan),
		unary("asin", math.Asin), unary("acos", math.Acos), unary("atan", math.Atan),
		unary("sinh", math.Sinh), unary("cosh", math.Cosh), unary("tanh", math.Tanh),
		unary("exp", math.Exp), unary("log", math.Log), unary("log10", log10),
		unary("deg", func(x float64) float64 { return x / radiansPerDegree }),
		unary("rad", func(x float64) float64 { return x * radiansPerDegree }),
		binary("atan2", math.Atan2), binary("pow", math.Pow), binary("fmod", math.Mod), binary("mod", math.Mod),
		def("ldexp", func(m *machine) int { return m.result(number(math.Ldexp(m.numberArg(1), m.intArg(2)))) }),
		def("frexp", func(m *machine) int {
			fraction, exponent := math.Frexp(m.numberArg(1))
			return m.results(number(fraction), number(exponent))
		}),
		def("modf", func(m *machine) int {
			whole, fraction := math.Modf(m.numberArg(1))
			if math.IsInf(whole, 0) {
				fraction = math.Copysign(0, whole)
			}
			return m.results(number(whole), number(fraction))
		}),
		extreme("max", func(x, best float64) bool { return x > best }),
		extreme("min", func(x, best float64) bool { return x < best }),
		def("random", random),
		def("randomseed", func(m *machine) int { m.random.seed(uint32(m.intArg(1))); return 0 }),
	)
}

// log10 is exact for powers of ten, as C's is and Go's is not. Scripts count digits with it.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); isFinite(y) && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func unary(name string, fn func(float64) float64) member {
	return def(name, func(m *machine) int { return m.result(number(fn(m.numberArg(1)))) })
}

func binary(name string, fn func(x, y float64) float64) member {
	return def(name, func(m *machine) int { return m.result(number(fn(m.numberArg(1), m.numberArg(2)))) })
}

func extreme(name string, beats func(x, best float64) bool) member {
	return def(name, func(m *machine) int {
		best := m.numberArg(1)
		for i := 2; i <= m.args(); i++ {
			if x := m.numberArg(i); beats(x, best) {
				best = x
			}
		}
		return m.result(number(best))
	})
}

// generator is POSIX's lrand48, so that a seed gives the numbers that it gives in Redis.
type generator struct {
	state  uint64
	seeded bool
}

func (g *generator) seed(seed uint32) { *g = generator{uint64(seed)<<16 | 0x330e, true} }

// next returns a number from 0 up to 1.
func (g *generator) next() float64 {
	g.state = (g.state*0x5deece66d + 0xb) & (1<<48 - 1)
	return float64(g.state>>17%math.MaxInt32) / math.MaxInt32
}

func random(m *machine) int {
	if !m.random.seeded {
		m.random.seed(m.host.Seed())
	}
	r, low := m.random.next(), 1
	switch m.args() {
	case 0:
		return m.result(number(r))
	case 1:
	case 2:
		low = m.intArg(1)
	default:
		m.fail("wrong number of arguments")
	}
	high := m.intArg(m.args())
	m.require(low <= high, m.args(), "interval is empty")
	return m.result(number(math.Floor(r*float64(int32(high-low+1))) + float64(low)))
}

func bitLibrary() *table {
	return newLibrary(
		bitUnary("tobit", func(x uint32) uint32 { return x }),
		bitUnary("bnot", func(x uint32) uint32 { return ^x }),
		bitUnary("bswap", bits.ReverseBytes32),
		bitFold("band", func(x, y uint32) uint32 { return x & y }),
		bitFold("bor", func(x, y uint32) uint32 { return x | y }),
		bitFold("bxor", func(x, y uint32) uint32 { return x ^ y }),
		bitShift("lshift", func(x uint32, n int) uint32 { return x << n }),
		bitShift("rshift", func(x uint32, n int) uint32 { return x >> n }),
		bitShift("arshift", func(x uint32, n int) uint32 { return uint32(int32(x) >> n) }),
		bitShift("rol", bits.RotateLeft32),
		bitShift("ror", func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }),
		def("tohex", toHex),
	)
}

// bitsArg rounds a number to its low 32 bits, by adding so much that they end the mantissa.
func (m *machine) bitsArg(i int) uint32 {
	return uint32(math.Float64bits(m.numberArg(i) + (1<<52 + 1<<51)))
}

func (m *machine) bitsResult(x uint32) int { return m.result(number(int32(x))) }

func bitUnary(name string, fn func(uint32) uint32) member {
	return def(name, func(m *machine) int { return m.bitsResult(fn(m.bitsArg(1))) })
}

func bitFold(name string, fn func(x, y uint32) uint32) member {
	return def(name, func(m *machine) int {
		x := m.bitsArg(1)
		for i := m.args(); i > 1; i-- {
			x = fn(x, m.bitsArg(i))
		}
		return m.bitsResult(x)
	})
}

func bitShift(name string, fn func(x uint32, n int) uint32) member {
	return def(name, func(m *machine) int { return m.bitsResult(fn(m.bitsArg(1), int(m.bitsArg(2)%32))) })
}

func toHex(m *machine) int {
	digits, n := fmt.Sprintf("%08x", m.bitsArg(1)), int64(8)
	if m.args() > 1 {
		n = int64(int32(m.bitsArg(2)))
	}
	if n < 0 {
		digits, n = strings.ToUpper(digits), -n
	}
	return m.result(text(digits[max(8-n, 0):]))
}
