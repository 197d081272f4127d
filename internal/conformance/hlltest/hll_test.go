package hlltest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/registers"
	"github.com/kermes/kermes/internal/resptest"
)

const headerSize = 16

type server struct {
	*resptest.Client
	t *testing.T
}

func start(t *testing.T) server {
	return server{resptest.Dial(t, redisproc.StartForTest(t, redisproc.Redis()).Addr), t}
}

// add gives n random elements to key and to sketch.
func (s server) add(rng *rand.Rand, key string, sketch *hll.Sketch, n int) {
	words, changed := []string{"PFADD", key}, false
	for range n {
		element := make([]byte, rng.IntN(40))
		for i := range element {
			element[i] = byte(rng.Uint32())
		}
		words, changed = append(words, string(element)), sketch.AddBytes(element) || changed
	}
	require.Equal(s.t, s.Must(words...).Int() == 1, changed)
}

// expectSame compares counts, and bytes in both directions.
func (s server) expectSame(key string, sketch *hll.Sketch) {
	s.t.Helper()
	ours := sketch.Bytes()
	s.Call("SET", "copy", ours)
	require.Equal(s.t, s.Call("PFCOUNT", key).Int(), int64(sketch.Count()))
	require.Equal(s.t, s.Call("PFCOUNT", "copy").Int(), int64(sketch.Count()))

	theirs := []byte(s.Must("GET", key).Text)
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
		s.Call("DEL", "k")
		s.add(rng, "k", &sketch, 1650)
		for !(*registers.Bank)(&sketch).Dense() {
			s.add(rng, "k", &sketch, 1)
			require.EqualValues(t, s.Call("STRLEN", "k").Int(), len(sketch.Bytes()))
		}
		s.expectSame("k", &sketch)
	}
}

func TestMerges(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(3, 3))
	for range 200 {
		keys := []string{"a", "b", "c"}
		s.Call("DEL", keys)
		var sketches []*hll.Sketch
		for i, key := range keys {
			sketches = append(sketches, new(hll.Sketch))
			s.add(rng, key, sketches[i], 1+rng.IntN(1<<(4+rng.IntN(9))))
		}
		require.Equal(t, s.Call("PFCOUNT", keys).Int(), int64(hll.CountUnion(sketches...)))
		s.Call("PFMERGE", keys)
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
		s.Call("SET", "k", sketch.Bytes())
		s.expectSame("k", &sketch)
	}
}

func TestDamagedStrings(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(5, 5))
	for range 2000 {
		var sketch hll.Sketch
		s.Call("DEL", "k")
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
		s.Call("SET", "k", data)
		theirs := s.Do("PFCOUNT", "k", "missing") // two keys bypass the cached count
		switch loaded, ours := hll.FromBytes(data); {
		case errors.Is(ours, hll.ErrNotSketch):
			require.Contains(t, theirs.Text, "WRONGTYPE")
		case errors.Is(ours, hll.ErrCorrupt):
			require.Contains(t, theirs.Text, "INVALIDOBJ")
		default:
			require.Equal(t, theirs.String(), fmt.Sprintf(":%d", loaded.Count()), "%q", data)
		}
	}
}
