package keyspace_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
)

func TestManyMembersOfALargeCollection(t *testing.T) {
	const size = 5000
	db := fresh(t)
	var (
		names   []string
		values  []keyspace.Maybe[string]
		scores  []keyspace.Maybe[float64]
		present []bool
		pairs   []keyspace.Pair
	)
	for i := range size {
		name := strconv.Itoa(i)
		good(db.Hash("hash").Set(name, "old"))
		good(db.Set("set").Add(name))
		good(db.ZSet("zset").Add(name, float64(i)))
		if i%100 == 0 {
			names, present = append(names, name, "no "+name), append(present, true, false)
			values = append(values, just("new "+name), keyspace.Maybe[string]{})
			scores = append(scores, just(float64(i)), keyspace.Maybe[float64]{})
			pairs = append(pairs, field(name, "new "+name), field("also "+name, ""))
		}
	}
	assert.Equal(t, len(pairs)/2, good(db.Hash("hash").SetMany(pairs...)))
	assert.Equal(t, values, good(db.Hash("hash").GetMany(names...)))
	assert.Equal(t, present, good(db.Set("set").ContainsMany(names...)))
	assert.Equal(t, scores, good(db.ZSet("zset").ScoreMany(names...)))
}
