package keyspace_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
)

func TestSeveralKeysOfALargeDatabase(t *testing.T) {
	db := fresh(t)
	nameOf := func(i int) string { return strings.Repeat("k", i%3*10) + strconv.Itoa(i) }
	names, want := []string{"", "missing"}, []keyspace.Maybe[string]{just("empty"), {}}
	done(db.Str("").Set("empty"))
	for i := range 80_000 {
		if done(db.Str(nameOf(i)).Set(nameOf(i))); i%2000 == 0 {
			names, want = append(names, nameOf(i)), append(want, just(nameOf(i)))
		}
	}
	assert.Equal(t, want, good(db.GetMany(names...)))
	done(db.View(func(tx *keyspace.Tx) error { assert.Equal(t, want, good(tx.GetMany(names...))); return nil }))
	assert.Equal(t, len(names)-1, good(db.Delete(names...)))
	assert.Zero(t, good(db.Exists(names...)))
}

func TestAPartOfALongSort(t *testing.T) {
	l := fresh(t).List("l")
	var sorted []string
	for i := range 1000 {
		sorted = append(sorted, strconv.Itoa(i*7919%700))
	}
	good(l.PushBack(sorted...))
	slices.Sort(sorted)
	for _, desc := range []bool{false, true} {
		for _, offset := range []int{0, 500, 995} {
			var got []string
			for _, element := range good(l.Sort(keyspace.SortOptions{Alpha: true, Desc: desc, Offset: offset, Count: just(10)})) {
				got = append(got, element.Value)
			}
			assert.Equal(t, sorted[offset:min(offset+10, len(sorted))], got)
		}
		slices.Reverse(sorted)
	}
}
