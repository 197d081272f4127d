package geo_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/zset"
)

func sicily(t *testing.T) *geo.Index[string] {
	g, err := geo.Collect(maps.All(map[string]geo.Point{"Palermo": palermo, "Catania": catania}))
	require.NoError(t, err)
	return g
}

func scattered(t *testing.T, size int) *geo.Index[int] {
	r, points := newRandom(size), make([]geo.Point, size)
	for i := range points {
		points[i] = r.place()
	}
	g, err := geo.Collect(slices.All(points))
	require.NoError(t, err)
	return g
}

func TestZeroValue(t *testing.T) {
	for _, g := range []*geo.Index[string]{{}, geo.Over[string](nil)} {
		_, hasPosition := g.Position("a")
		_, hasHash := g.Geohash("a")
		_, hasDistance := g.Distance("a", "a")
		assert.False(t, hasPosition || hasHash || hasDistance || g.Contains("a") || g.Delete("a"))
		found, err := g.Search(palermo, geo.Query{Radius: 1e8})
		require.NoError(t, err)
		nearest, err := g.Nearest(palermo, 1)
		require.NoError(t, err)
		g.Clear()
		assert.Zero(t, len(found)+len(nearest)+g.Len()+g.Clone().Len()+len(maps.Collect(g.Backward())))
		assert.Equal(t, &geo.Index[string]{}, g, "a read wrote")
	}
}

func TestAgainstAMap(t *testing.T) {
	r, g, want := newRandom(0), new(geo.Index[int]), map[int]geo.Point{}
	for range 10_000 {
		member, p := r.IntN(600), r.place()
		score, _ := p.Score()
		_, present := want[member]
		write := true
		switch r.IntN(3) {
		case 0:
			added, err := g.Add(member, p)
			require.NoError(t, err)
			require.Equal(t, !present, added)
		case 1:
			condition := []zset.Condition{zset.IfAbsent, zset.IfPresent}[r.IntN(2)]
			outcome, err := g.AddIf(member, p, condition)
			require.NoError(t, err)
			write = present == (condition == zset.IfPresent)
			require.Equal(t, write, outcome != zset.Skipped)
		case 2:
			require.Equal(t, present, g.Delete(member))
			delete(want, member)
			write = false
		}
		if write {
			want[member] = geo.FromScore(score)
		}
		got, _ := g.Position(member)
		require.Equal(t, want[member], got)
	}
	assert.Equal(t, want, maps.Collect(g.All()))

	northern, before := func(_ int, p geo.Point) bool { return p.Lat > 0 }, len(want)
	maps.DeleteFunc(want, northern)
	assert.Equal(t, before-len(want), g.DeleteFunc(northern))
	assert.Equal(t, want, maps.Collect(g.Backward()))
}

func TestInvalidPointsChangeNothing(t *testing.T) {
	g, bad := scattered(t, 1), geo.Point{Lat: 86}
	before := g.String()
	_, addErr := g.Add(0, bad)
	_, addIfErr := g.AddIf(0, bad, zset.IfPresent)
	_, addAllErr := g.AddAll(slices.All([]geo.Point{palermo, catania, bad}))
	_, collectErr := geo.Collect(slices.All([]geo.Point{bad}))
	for _, err := range []error{addErr, addIfErr, addAllErr, collectErr} {
		assert.ErrorIs(t, err, geo.ErrCoordinate)
	}
	assert.Equal(t, before, g.String())

	added, err := g.AddAll(slices.All([]geo.Point{palermo, catania}))
	require.NoError(t, err)
	assert.Equal(t, 1, added)
	d, _ := g.Distance(0, 1)
	assert.Equal(t, "166274.1516", fmt.Sprintf("%.4f", d))
}

func TestLoops(t *testing.T) {
	g, sum := scattered(t, 1000), 0.0
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for _, p := range g.All() {
			sum += p.Lat
		}
		for _, p := range g.Backward() {
			sum += p.Lon
		}
	}))
	assert.Panics(t, func() {
		for member := range g.All() {
			_, _ = g.Add(member, palermo)
		}
	})
	full := g.Footprint()
	for member := range g.Backward() {
		g.Delete(member)
	}
	assert.Zero(t, g.Len())
	assert.Less(t, g.Footprint(), full/50)
}

func TestCloneIsSearchedWhileTheOriginalMoves(t *testing.T) {
	g := scattered(t, 2000)
	want, err := g.Nearest(palermo, 100)
	require.NoError(t, err)
	clone := g.Clone()
	var reader sync.WaitGroup
	reader.Go(func() {
		for range 20 {
			got, _ := clone.Search(palermo, geo.Query{Radius: 1e8, Count: 100})
			assert.Equal(t, want, got)
		}
	})
	for member := range 2000 {
		_, _ = g.Add(member, catania)
	}
	reader.Wait()
}

func TestJSONAndFmtOfAField(t *testing.T) {
	const text = `{"a":{"Empty":[],"Held":[{"member":"x","lon":180,"lat":85.05112878}],"Nil":null}}`
	// A map's values have no address, so methods on the pointer would be missed.
	var byName map[string]struct {
		Empty, Held geo.Index[string]
		Nil         *geo.Index[string]
	}
	require.NoError(t, json.Unmarshal([]byte(text), &byName))
	data, err := json.Marshal(byName)
	require.NoError(t, err)
	assert.JSONEq(t, text, string(data))
	assert.Equal(t, "map[a:{geo[] geo[x:{180 85.05112878}] <nil>}]", fmt.Sprint(byName))
}

func TestRoundTrips(t *testing.T) {
	g := scattered(t, 1000)
	text, err := json.Marshal(g)
	require.NoError(t, err)
	data, err := g.MarshalBinary()
	require.NoError(t, err)

	var fromText, fromData zset.Set[int, float64]
	require.NoError(t, json.Unmarshal(text, geo.Over(&fromText)))
	require.NoError(t, geo.Over(&fromData).UnmarshalBinary(data))
	assert.Equal(t, maps.Collect(g.All()), maps.Collect(geo.Over(&fromText).All()))
	assert.Equal(t, g.ZSet().String(), fromData.String())
}

func TestFailedLoadsChangeNothing(t *testing.T) {
	g := sicily(t)
	for _, text := range []string{
		`{}`,
		`[{"member":"a","lon":1}]`,
		`[{"member":"a","lon":1,"lat":1},{"member":"b","lon":1,"lat":89}]`,
		`[{"member":"a","lon":1,"lat":1},{"member":"a","lon":2,"lat":2}]`,
	} {
		assert.Error(t, g.UnmarshalJSON([]byte(text)), text)
	}
	assert.NoError(t, g.UnmarshalJSON([]byte("null")))
	assert.ErrorIs(t, g.UnmarshalBinary([]byte("not an index")), geo.ErrCorrupt)
	assert.Equal(t, sicily(t).String(), g.String())
}
