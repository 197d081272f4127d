// Package numbertest checks the parsing and printing of numbers, and glob patterns,
// against a real Redis.
package numbertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
)

// refused stands for any error.
const refused = "refused"

// Left out are values just past a float's range, such as 2e-324 and 1.7976931348623159e308.
// Redis rounds those to 0 and infinity, where we refuse them as it does the rest.
var oddities = []string{
	"", " ", "0", "-0", "+0", "00", "-00", "0.0", "-0.0", "007", "+7", "-7", "--7", "+-7", "-+7", "++7", "+", "-", " 7", "7 ", "\t7", "7\n", "7\x00", "\x007",
	".", ".5", "5.", "-.5", "+.5", ".e1", "5.e1", "1e", "1e+", "e1", "1E3", "1e+3", "1e-3", "1e3.5", "1e03", "1.2.3", "1,5", "1_000", "1f", "1d", "1L", "1p3",
	"0x", "0x10", "0X1F", "-0x10", "+0x10", "0x.8", "0x1.8", "0x1p4", "0x1P-2", "0x1p", "0x1e3", "0x0", "0x0e", "0x0p99999", "0x_1", "0xg", "x1", "0b11", "0o17", "017",
	"0x1p-1074", "0x1p-1080", "0x1p1024", "0x1p-16445", "0x1p-16450", "0x1p16384",
	"inf", "+inf", "-inf", "INF", "Infinity", "-INFINITY", "infx", "in", "nan", "NaN", "-nan", "+nan", "nan(1)",
	"1e308", "1.7976931348623157e308", "1e309", "-1e309", "2.2250738585072014e-308", "1e-310", "5e-324", "3e-324", "1e-400",
	"1e4932", "1.19e4932", "1e4933", "1e-4940", "1e-4950", "1e-4952", "1e-5000", "0e999999", "0e-999999", "0e99999999999999999999", "1e99999999999999999999", "1e-99999999999999999999", "1e2000000000",
	"9007199254740992", "9007199254740993", "4503599627370496.5", "4611686018427387904", "4611686018427388928", "-4611686018427387904",
	"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "18446744073709551616", "99999999999999999999",
	"0.1", "0.3", "1e15", "1e17", "1e19", "1e21", "1e22", "1e23", "123456789e15", "0.0001", "0.00001", "1e-6", "1e-7", "1.5e-6", "0.00012345678", "0.000000000000000004", "0.000000000000000005",
	"0." + strings.Repeat("0", 200) + "1", strings.Repeat("9", 300), "１",
}

func connect(t *testing.T) redis.Conn {
	conn, err := redis.Dial("tcp", redisproc.StartForTest(t, redisproc.Redis()).Addr)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func outcome[T any](result T, err error) string {
	if err != nil {
		return refused
	}
	return fmt.Sprint(result)
}

func randomNumber(rng *rand.Rand) string {
	switch rng.IntN(5) {
	case 0:
		return strconv.FormatFloat(math.Float64frombits(rng.Uint64()), 'g', -1, 64)
	case 1:
		return strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(44)-18), 'g', -1, 64)
	case 2:
		return strconv.FormatFloat(float64(rng.IntN(1e6))/100+float64(rng.IntN(1e4))/1000, 'g', -1, 64)
	case 3:
		return strconv.FormatFloat(math.Ldexp(1, rng.IntN(2098)-1074), 'g', -1, 64)
	}
	return fmt.Sprintf("%de%d", rng.Int64()>>rng.IntN(63), rng.IntN(50)-30)
}

func TestScores(t *testing.T) {
	conn, rng := connect(t), rand.New(rand.NewPCG(1, 2))
	inputs := slices.Clone(oddities)
	for range 300_000 {
		inputs = append(inputs, randomNumber(rng))
	}
	for _, text := range inputs {
		require.NoError(t, conn.Send("DEL", "z"))
		require.NoError(t, conn.Send("ZADD", "z", text, "m"))
		require.NoError(t, conn.Send("ZSCORE", "z", "m"))
	}
	replies, err := redis.Values(conn.Do(""))
	require.NoError(t, err)
	for i, text := range inputs {
		got := refused
		if f, ok := number.ParseFloat(text); ok {
			got = string(number.AppendFloat(nil, f+0)) // a sorted set keeps -0 as 0
		}
		if want := outcome(redis.String(replies[3*i+2], nil)); got != want {
			t.Errorf("%.60q is %s, not %s", text, got, want)
		}
	}
}

func TestIncrementsAndSort(t *testing.T) {
	conn, db := connect(t), keyspace.New(nil)
	defer db.Close()
	set := func(text string) {
		_, err := conn.Do("SET", "k", text)
		require.NoError(t, err)
		require.NoError(t, db.Str("k").Set(text))
	}
	for _, text := range append(oddities, strings.Repeat("0", 5119), strings.Repeat("0", 5120)) {
		set(text)
		assert.Equal(t, outcome(redis.Int64(conn.Do("INCRBY", "k", -1))), outcome(db.Str("k").Incr(-1)), "INCRBY on %.40q", text)
		set(text)
		assert.Equal(t, outcome(redis.String(conn.Do("INCRBYFLOAT", "k", "0.5"))), outcome(db.Str("k").IncrDecimal("0.5")), "INCRBYFLOAT on %.40q", text)
		set("0")
		assert.Equal(t, outcome(redis.String(conn.Do("INCRBYFLOAT", "k", text))), outcome(db.Str("k").IncrDecimal(text)), "INCRBYFLOAT by %.40q", text)

		_, err := conn.Do("RPUSH", "l"+text, text)
		require.NoError(t, err)
		_, err = db.List("l" + text).PushBack(text)
		require.NoError(t, err)
		_, redisErr := conn.Do("SORT", "l"+text)
		_, err = db.Key("l" + text).Sort(keyspace.SortOptions{})
		assert.Equal(t, redisErr == nil, err == nil, "SORT of %.40q", text)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 8000 {
		if i%4 == 0 {
			set(randomNumber(rng))
		}
		delta := randomNumber(rng)
		require.Equal(t, outcome(redis.String(conn.Do("INCRBYFLOAT", "k", delta))), outcome(db.Str("k").IncrDecimal(delta)), delta)
	}
}

func TestGlob(t *testing.T) {
	conn, rng := connect(t), rand.New(rand.NewPCG(5, 6))
	word := func(alphabet string, longest int) string {
		text := make([]byte, rng.IntN(longest+1))
		for i := range text {
			text[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(text)
	}
	keys := map[string]bool{}
	for len(keys) < 400 {
		key := word("aabbc-^][\\*?\x00\xe9", 4)
		keys[key] = true
		_, err := conn.Do("SET", key, "")
		require.NoError(t, err)
	}
	for range 8000 {
		pattern := word("abc**??[[]]^--\\\x00\xe9", 7)
		want, err := redis.Strings(conn.Do("KEYS", pattern))
		require.NoError(t, err)
		matches := 0
		for key := range keys {
			if glob.Match(pattern, key) {
				matches++
			}
		}
		require.Len(t, want, matches, "%q", pattern)
		for _, key := range want {
			require.True(t, glob.Match(pattern, key), "%q, %q", pattern, key)
		}
	}
}
