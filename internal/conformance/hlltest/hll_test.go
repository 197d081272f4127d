package hlltest

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/gomodule/redigo/redis"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/registers"
)

const headerSize = 16

type server struct {
	t    *testing.T
	conn redis.Conn
}

func start(t *testing.T) server {
	conn, err := redis.Dial("tcp", redisproc.StartForTest(t, redisproc.Redis()).Addr)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return server{t, conn}
}

func (s server) do(command string, args ...any) any {
	reply, err := s.conn.Do(command, args...)
	require.NoError(s.t, err, command)
	return reply
}

// add gives n random elements to key and to sketch.
func (s server) add(rng *rand.Rand, key string, sketch *hll.Sketch, n int) {
	args, changed := []any{key}, false
	for range n {
		element := make([]byte, rng.IntN(40))
		for i := range element {
			element[i] = byte(rng.Uint32())
		}
		args, changed = append(args, element), sketch.AddBytes(element) || changed
	}
	require.Equal(s.t, s.do("PFADD", args...) == int64(1), changed)
}

// expectSame compares counts, and bytes in both directions.
func (s server) expectSame(key string, sketch *hll.Sketch) {
	s.t.Helper()
	ours := sketch.Bytes()
	s.do("SET", "copy", ours)
	require.Equal(s.t, s.do("PFCOUNT", key), int64(sketch.Count()))
	require.Equal(s.t, s.do("PFCOUNT", "copy"), int64(sketch.Count()))

	theirs := s.do("GET", key).([]byte)
	require.Equal(s.t, theirs[:8], ours[:8])
	loaded, err := hll.FromBytes(theirs)
	require.NoError(s.t, err)
	require.Equal(s.t, ours, loaded.Bytes())
	// Redis splits five or more equal neighbours by the order they came in, but
	// these seeds make none.
	require.Equal(s.t, theirs[headerSize:], ours[headerSize:])
}

func TestAddsUpToAMillion(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(1, 1))
	var sketch hll.Sketch
	for total := 0; total < 1_000_000; {
		n := 1 + total/20
		s.add(rng, "k", &sketch, n)
		s.expectSame("k", &sketch)
		total += n
	}
}

func TestTurnsDenseAtTheSameElement(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(2, 2))
	for range 60 {
		var sketch hll.Sketch
		s.do("DEL", "k")
		s.add(rng, "k", &sketch, 1650)
		for !(*registers.Bank)(&sketch).Dense() {
			s.add(rng, "k", &sketch, 1)
			require.EqualValues(t, s.do("STRLEN", "k"), len(sketch.Bytes()))
		}
		s.expectSame("k", &sketch)
	}
}

func TestMerges(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(3, 3))
	for range 200 {
		keys := []any{"a", "b", "c"}
		s.do("DEL", keys...)
		var sketches []*hll.Sketch
		for i, key := range keys {
			sketches = append(sketches, new(hll.Sketch))
			s.add(rng, key.(string), sketches[i], 1+rng.IntN(1<<(4+rng.IntN(9))))
		}
		require.Equal(t, s.do("PFCOUNT", keys...), int64(hll.CountUnion(sketches...)))
		s.do("PFMERGE", keys...)
		sketches[0].Merge(sketches[1:]...)
		s.expectSame("a", sketches[0])
	}
}

// Registers set by hand reach counts that no test could add its way to.
func TestHighRegisters(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(4, 4))
	for round := range 256 {
		var sketch hll.Sketch
		bank := (*registers.Bank)(&sketch)
		bank.SetDense(true)
		floor, spread := round%64, 1+rng.IntN(20)
		for index := range uint16(registers.Count - rng.IntN(2)*rng.IntN(50)) {
			bank.Set(index, byte(min(floor+rng.IntN(spread), registers.MaxValue)))
		}
		s.do("SET", "k", sketch.Bytes())
		s.expectSame("k", &sketch)
	}
}

func TestDamagedStrings(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(5, 5))
	for range 2000 {
		var sketch hll.Sketch
		s.do("DEL", "k")
		s.add(rng, "k", &sketch, 1+rng.IntN(10))
		data := sketch.Bytes()
		switch at := rng.IntN(len(data)); rng.IntN(3) {
		case 0:
			data = data[:at]
		case 1:
			data = append(data, byte(rng.Uint32()))
		default:
			data[at] ^= 1 << rng.IntN(8)
		}
		s.do("SET", "k", data)
		count, theirs := s.conn.Do("PFCOUNT", "k", "missing") // two keys bypass the cached count
		switch loaded, ours := hll.FromBytes(data); {
		case errors.Is(ours, hll.ErrNotSketch):
			require.ErrorContains(t, theirs, "WRONGTYPE")
		case errors.Is(ours, hll.ErrCorrupt):
			require.ErrorContains(t, theirs, "INVALIDOBJ")
		default:
			require.Equal(t, count, int64(loaded.Count()), "%q", data)
		}
	}
}
