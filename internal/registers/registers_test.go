package registers

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vector"
)

func spell(b *Bank) [Count]byte {
	var u Union
	u.Include(b)
	return u.registers
}

// Crowded indexes and few values make runs split and join all the time.
func TestSetAndMergeAgainstModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		var banks [2]Bank
		var models [2][Count]byte
		spread := 10 << (round % 6)
		base := []int{0, 60, Count - spread}[rng.IntN(3)]
		for step := range 300 {
			side := min(rng.IntN(2+round), 1)
			index, value := base+rng.IntN(spread), byte(rng.IntN(3))
			if round%4 == 0 && rng.IntN(300) == 0 {
				value = byte(rng.IntN(MaxValue + 1))
			}
			change := banks[side].Set(uint16(index), value)
			require.Equal(t, models[side][index], change.Old)
			models[side][index] = value
			if step%100 == 99 {
				side = rng.IntN(2)
				banks[side].Merge(&banks[1-side])
				for i, v := range models[1-side] {
					models[side][i] = max(models[side][i], v)
				}
			}
			if step%5 == 4 {
				require.NoError(t, banks[side].Check())
				require.True(t, models[side] == spell(&banks[side]))
			}
		}
	}
}

func TestReplayAndUndoGiveEqualBytes(t *testing.T) {
	var b, replica, public Bank
	var changes []Change
	var before []string
	for i := range 2000 {
		before = append(before, string(b.AppendRedis(nil)))
		c := b.Add(strconv.Itoa(i))
		changes = append(changes, c)
		require.Equal(t, c.Changed(), public.Observe([]byte(strconv.Itoa(i))))
		require.Equal(t, i == 1648, c.Promoted, "Redis turns dense at element 1648")
		require.Equal(t, c, replica.Set(c.Index, c.New))
	}
	require.Equal(t, b.AppendRedis(nil), replica.AppendRedis(nil))
	require.Equal(t, b.AppendRedis(nil), public.AppendRedis(nil))
	clone := b.Clone()
	for i := len(changes) - 1; i >= 0; i-- {
		b.Undo(changes[i])
		require.True(t, before[i] == string(b.AppendRedis(nil)), "after undoing %d", i)
		require.Len(t, before[i], b.RedisLen())
	}
	require.NoError(t, b.Check())
	require.Equal(t, replica.AppendRedis(nil), clone.AppendRedis(nil))
}

func TestHighValueNeedsTheDenseForm(t *testing.T) {
	var b Bank
	require.False(t, b.Set(5, maxSparseValue).Promoted)
	c := b.Set(5, maxSparseValue+1)
	require.True(t, c.Promoted)
	b.SetDense(false)
	require.True(t, b.Dense())
	b.Undo(c)
	require.False(t, b.Dense())
	require.NoError(t, b.Check())
}

func TestTallyAndHistogramGiveOneEstimate(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for limit := 2; limit <= vector.MaxWeighed+1; limit++ {
		var registers [Count]byte
		for i := range registers {
			registers[i] = byte(max(rng.IntN(limit), rng.IntN(limit)))
		}
		tally := vector.TallyOf(registers[:])
		want := estimate(tally, nil)
		tally.High = 1
		require.Equal(t, want, estimate(tally, &registers))
	}
}
