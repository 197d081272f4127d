package number_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/number"
)

func TestScoresAsInRedis(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "+7": "7", "007": "7", "-.5": "-0.5", "5.e1": "50", "0x1.8": "1.5", "0x1P-2": "0.25", "0e999999": "0",
		"Infinity": "inf", "-INF": "-inf", "5e-324": "5e-324", "1.7976931348623157e308": "1.7976931348623157e+308",
		"1e17": "100000000000000000", "1e19": "1e+19", "4611686018427388928": "4611686018427389000",
		"1e-6": "0.000001", "1e-7": "1e-7", "1.5e-6": "1.5e-6", "381638.64147009497": "3.8163864147009497e+5",
		"4082.9260000000004": "4082.9260000000004", "-4.0560227156454897e+12": "-4056022715645.4897",
		// Here the digits are not the shortest.
		"1e23": "99999999999999990000000", "7434.599999999999": "7434.5999999999995", "7056187e18": "7.056187000000001e+24",
	} {
		f, ok := number.ParseFloat(text)
		require.True(t, ok, text)
		assert.Equal(t, want, string(number.AppendFloat(nil, f)))
	}
	for _, text := range []string{"", " 7", "7 ", "+-7", ".", "1e", "1_000", "1p3", "0x", "0b11", "nan", "infx", "1e309", "1e-400"} {
		_, ok := number.ParseFloat(text)
		assert.False(t, ok, text)
	}
}

func TestLongSumsAsInRedis(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"0.1", "0.2", "0.3"}, {"128", "0.1", "128.10000000000000001"}, {"5.0e3", "2.0e2", "5200"},
		{"0x10", "-16", "0"}, {"-1e-30", "0", "0"}, {"0e99999999999999999999", "0.5", "0.5"},
	} {
		a, okA := number.ParseLong(c.a)
		b, okB := number.ParseLong(c.b)
		require.True(t, okA && okB, c)
		sum, ok := a.Add(b)
		require.True(t, ok)
		assert.Equal(t, c.want, sum.String())
	}
	for _, text := range []string{"", " 1", "nan", "1_0", "0b1", "1e4933", "1e-5000", "1e2000000000"} {
		_, ok := number.ParseLong(text)
		assert.False(t, ok, text)
	}
}

func TestPrintedScoresReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		if f := math.Float64frombits(rng.Uint64()); !math.IsNaN(f) {
			text := string(number.AppendFloat([]byte("x"), f))
			if back, ok := number.ParseFloat(text[1:]); !ok || back != f {
				t.Fatalf("%v is printed as %s", f, text)
			}
		}
	}
}

func TestParseInt(t *testing.T) {
	for _, want := range []int64{0, 7, -7, math.MaxInt64, math.MinInt64} {
		got, ok := number.ParseInt(strconv.FormatInt(want, 10))
		assert.True(t, ok)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "-", "-0", "07", "+7", " 7", "7 ", "1.0", "9223372036854775808", "-9223372036854775809", "18446744073709551617"} {
		_, ok := number.ParseInt(text)
		assert.False(t, ok, text)
	}
}

// A big.Float of 64 bits rounds as an 80-bit float does.
func TestLongsAgreeWithBigFloats(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	digits := func(most int) string {
		var b []byte
		alphabet := []string{"0123456789", "09", "05", "0"}[rng.IntN(4)]
		for range rng.IntN(most + 1) {
			b = append(b, alphabet[rng.IntN(len(alphabet))])
		}
		return string(b)
	}
	random := func() (number.Long, *big.Float) {
		text := digits(22) + strconv.Itoa(rng.IntN(10))
		switch rng.IntN(5) {
		case 0: // few bits, so that sums and decimals end in ties
			text = fmt.Sprintf("0x%xp%d", rng.Uint64()>>rng.IntN(64)|1, rng.IntN(160)-140)
		case 1:
			text = fmt.Sprintf("0xffffffffffffffffp%d", rng.IntN(80)-70)
		case 2, 3:
			text += "." + digits(30)
		}
		text = []string{"", "-"}[rng.IntN(2)] + text
		x, ok := number.ParseLong(text)
		require.True(t, ok, text)
		f, _, err := big.ParseFloat(text, 0, 64, big.ToNearestEven)
		require.NoError(t, err)
		return x, f
	}
	same := func(x number.Long, f *big.Float) {
		exact, _ := number.ParseLong(f.Text('p', 0))
		nearest, _ := f.Float64()
		text := strings.TrimSuffix(strings.TrimRight(f.Text('f', 17), "0"), ".")
		if text == "-0" {
			text = "0"
		}
		if x != exact || x.Float64() != nearest || x.String() != text {
			t.Fatalf("%v, or %#v, is not %s", x, x, f.Text('p', 0))
		}
	}
	for range 20_000 {
		x, f := random()
		y, g := random()
		same(x, f)
		require.Equal(t, f.Cmp(g), x.Cmp(y))
		sum, ok := x.Add(y)
		require.True(t, ok)
		same(sum, g.Add(f, g))
		back, _ := sum.Add(x.Neg())
		same(back, g.Sub(g, f))
	}
	sum, ok := number.MaxLong.Neg().Add(number.MaxLong.Neg())
	assert.True(t, !ok && sum.IsInf() && sum.Cmp(number.MaxLong.Neg()) < 0)
}

// The answers are those of Redis 8.8 to INCRBYFLOAT on a missing key. An empty one is an error.
func TestLongsAtTheEdges(t *testing.T) {
	zeros, nines := strings.Repeat("0", 80), strings.Repeat("9", 80)
	for text, want := range map[string]string{
		"9223372036854775808.5" + zeros:       "9223372036854775808",
		"9223372036854775809.5" + zeros:       "9223372036854775810",
		"9223372036854775808.5" + zeros + "1": "9223372036854775809",
		"9223372036854775809.4" + nines:       "9223372036854775809",
		"1.18973149535723176505e4932":         number.MaxLong.String(),
		"1.18973149535723176506e4932":         "",

		"1.9e-4951": "0", "1.8e-4951": "", "0x1p-16446": "", "0x1.00000000000000000001p-16446": "0",
		"5.": "5", "-.5": "-0.5", "-0.0": "0", "00012": "12", ".": "", "-": "", "1.2.3": "", "0x": "", "1_0": "",
	} {
		x, ok := number.ParseLong(text)
		if assert.Equal(t, want != "", ok, text) && ok {
			assert.Equal(t, want, x.String(), text)
		}
	}
}

func TestLongsNearATieRoundAsTheirExactValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		// An odd number of 65 bits lies midway between two Longs.
		tie, _, err := big.ParseFloat(fmt.Sprintf("0x1%016xp%d", rng.Uint64()|1, rng.IntN(300)-200), 0, 2000, big.ToNearestEven)
		require.NoError(t, err)
		nudge := new(big.Float).SetMantExp(big.NewFloat(float64(rng.IntN(3)-1)), -300)
		exact := tie.Add(tie, nudge)
		text := exact.Text('f', 300)
		got, ok := number.ParseLong(text)
		want, _ := number.ParseLong(exact.SetPrec(64).Text('p', 0))
		require.True(t, ok && got == want, text)
	}
}
