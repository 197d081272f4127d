package keyspace_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

var errUndo = errors.New("undo")

func randomText(rng *rand.Rand, most, letters int) string {
	text := make([]byte, rng.IntN(most+1))
	for i := range text {
		text[i] = byte(rng.IntN(letters))
	}
	return string(text)
}

// Reads share memory with the key and its copies, whatever form it has.
func TestStringsThatWereReadNeverChange(t *testing.T) {
	for seed := range uint64(200) {
		rng, db := rand.New(rand.NewPCG(seed, 0)), fresh(t)
		model := [2]string{}
		var read [][2]string
		step := func(s *keyspace.Scope) {
			i, text := rng.IntN(2), "x"+randomText(rng, 60, 256)
			key := s.Str(strconv.Itoa(i))
			switch n := rng.IntN(40); {
			case n < 22:
				model[i] += text
				require.Equal(t, len(model[i]), good(key.Append(text)))
			case n < 23:
				at := rng.IntN(len(model[i]) + 20)
				want := append([]byte(model[i]), make([]byte, max(at+len(text)-len(model[i]), 0))...)
				copy(want[at:], text)
				model[i] = string(want)
				require.Equal(t, len(want), good(key.SetRange(at, text)))
			case n < 26:
				if good(key.Copy(strconv.Itoa(1-i), keyspace.CopyOptions{Replace: true})) {
					model[1-i] = model[i]
				}
			default:
				read = append(read, [2]string{model[i], found(key.Get()).Value})
			}
		}
		for range 60 {
			if before := model; rng.IntN(3) == 0 {
				require.ErrorIs(t, db.Update(func(tx *keyspace.Tx) error {
					for range rng.IntN(5) {
						step(&tx.Scope)
					}
					return errUndo
				}), errUndo)
				model = before
			}
			step(&db.Scope)
		}
		for _, r := range read {
			require.Equal(t, r[0], r[1], "seed %d", seed)
		}
	}
}

type writerFunc func(p []byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAppendDuringBackup(t *testing.T) {
	db, text := fresh(t), strings.Repeat("a", 1000)
	done(db.Str("s").Set(text))
	good(db.Str("s").Append("b"))
	var backup bytes.Buffer
	appender := writerFunc(func(p []byte) (int, error) { return len(p), failure(db.Str("s").Append("c")) })
	done(db.Backup(background, io.MultiWriter(appender, &backup)))
	assert.True(t, strings.HasPrefix(found(db.Str("s").Get()).Value, text+"bc"))
	done(db.Restore(background, &backup))
	assert.Equal(t, just(text+"b"), found(db.Str("s").Get()))
}

func TestBitOpsOverwriteTheirTarget(t *testing.T) {
	rng, db := rand.New(rand.NewPCG(1, 2)), fresh(t)
	operators := map[keyspace.BitOp]func(...*bitmap.Bitmap) *bitmap.Bitmap{keyspace.And: bitmap.And, keyspace.Or: bitmap.Or, keyspace.Xor: bitmap.Xor}
	for _, length := range []int{1, 9, 700, 8192, 8193} {
		done(db.Flush())
		name := func() string { return strconv.Itoa(rng.IntN(3)) }
		bits := func(name string) *bitmap.Bitmap { return good(bitmap.FromString(found(db.Str(name).Get()).Value)) }
		for range 200 {
			text := randomText(rng, length>>rng.IntN(12), 256)
			good(db.Bitmap(name()).SetBit(uint32(8*length-1), rng.IntN(2) == 0))
			good(db.Str(name()).SetRange(rng.IntN(length-len(text)+1), text))
			target, a, b, op := name(), name(), name(), keyspace.BitOp(rng.IntN(len(operators)))
			good(db.Key(target).Expire(time.Hour))
			before, want := bits(target).Text(), operators[op](bits(a), bits(b))
			require.ErrorIs(t, db.Update(func(tx *keyspace.Tx) error {
				good(tx.Bitmap(target).Store(op, a, b))
				return errUndo
			}), errUndo)
			require.Equal(t, before, bits(target).Text())

			good(db.Bitmap(target).Store(op, a, b))
			require.True(t, want.Equal(good(db.Bitmap(target).Clone())))
			require.False(t, good(db.Key(target).Persist()))
		}
	}
}

func TestMergeIsUndone(t *testing.T) {
	db := fresh(t)
	for i := range 5000 {
		good(db.HLL("a").Add(strconv.Itoa(i)))
		good(db.HLL("b").Add(strconv.Itoa(-i)))
	}
	count, text := good(db.HLL("a").Count()), found(db.Str("a").Get())
	union := good(db.HLLCountUnion("a", "b"))
	require.ErrorIs(t, db.Update(func(tx *keyspace.Tx) error {
		done(tx.HLL("a").Merge("b"))
		assert.Equal(t, union, good(tx.HLL("a").Count()))
		good(tx.Key("a").Copy("c", keyspace.CopyOptions{}))
		good(tx.HLL("a").Add(strings.Fields("some more elements of which one is bound to count")...))
		done(tx.HLL("a").Merge("b", "a"))
		return errUndo
	}), errUndo)
	assert.Equal(t, count, good(db.HLL("a").Count()))
	assert.Equal(t, text, found(db.Str("a").Get()))
}

func TestLCSAgreesWithTheWholeTable(t *testing.T) {
	rng, db := rand.New(rand.NewPCG(1, 2)), fresh(t)
	for range 300 {
		letters := 1 + rng.IntN(1<<rng.IntN(8))
		a, b := randomText(rng, 200, letters), randomText(rng, 200, letters)
		var table [201][201]int16
		for i := range len(a) {
			for j := range len(b) {
				if table[i+1][j+1] = max(table[i][j+1], table[i+1][j]); a[i] == b[j] {
					table[i+1][j+1] = table[i][j] + 1
				}
			}
		}
		var want, got [][2]int
		for i, j := len(a), len(b); i > 0 && j > 0; {
			switch {
			case a[i-1] == b[j-1]:
				i, j, want = i-1, j-1, append(want, [2]int{i - 1, j - 1})
			case table[i-1][j] > table[i][j-1]:
				i--
			default:
				j--
			}
		}
		done(db.SetMany(field("a", a), field("b", b)))
		common, matches, err := db.LCS("a", "b")
		var text string
		for _, m := range good(matches, err) {
			text = a[m.A:m.A+m.Len] + text
			for k := m.Len - 1; k >= 0; k-- {
				got = append(got, [2]int{m.A + k, m.B + k})
			}
		}
		require.Equal(t, want, got)
		require.Equal(t, text, common)
	}
}

func TestStreamRangesAcrossBlocks(t *testing.T) {
	rng, s := rand.New(rand.NewPCG(1, 2)), fresh(t).Stream("s")
	var all []keyspace.StreamEntry
	for i := range uint64(200) {
		entry := keyspace.StreamEntry{ID: stream.ID{Ms: i + 1}}
		for range 1 + rng.IntN(4) {
			entry.Value = append(entry.Value, field(randomText(rng, 3, 256), randomText(rng, 200, 256)))
		}
		done(failure2(s.AddWith(keyspace.StreamAddOptions{AddOptions: stream.AddOptions{ID: entry.ID, BlockSize: 7}}, entry.Value...)))
		if rng.IntN(3) == 0 {
			good(s.Delete(entry.ID))
		} else {
			all = append(all, entry)
		}
	}
	for range 300 {
		start, end, count := stream.ID{Ms: rng.Uint64N(205)}, stream.ID{Ms: rng.Uint64N(205)}, rng.IntN(40)
		want := slices.DeleteFunc(slices.Clone(all), func(e keyspace.StreamEntry) bool { return e.ID.Ms < start.Ms || e.ID.Ms > end.Ms })
		limited := func() []keyspace.StreamEntry {
			if count > 0 {
				return append([]keyspace.StreamEntry(nil), want[:min(count, len(want))]...)
			}
			return append([]keyspace.StreamEntry(nil), want...)
		}
		require.Equal(t, limited(), good(s.Range(start, end, count)))
		slices.Reverse(want)
		require.Equal(t, limited(), good(s.RevRange(end, start, count)))
	}
}
