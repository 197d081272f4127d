package number_test

import (
	"math"
	"math/rand/v2"
	"strconv"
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
