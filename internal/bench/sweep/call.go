package main

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/list"
	"github.com/kermes/kermes/set"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

// call holds the arguments of one call, ready before the clock starts.
type call struct {
	element
	second  element         // another that was loaded
	ten     []string        // the names of ten
	pairs   []keyspace.Pair // the same, with values
	index   int             // a position in the collection
	size    int
	key     string
	other   string // a key that shares half of the elements
	target  string // a key for results
	payload string // the key, as Redis dumped it

	db *keyspace.DB
	*containers
	others *containers
}

// containers is what a key holds, for calls that use no keyspace.
type containers struct {
	list   list.List[string]
	hash   hash.Map[string, string]
	counts hash.Map[string, int64]
	set    set.Set[string]
	zset   zset.Set[string, float64]
	bitmap bitmap.Bitmap
	hll    hll.Sketch
	geo    geo.Index[string]
	stream stream.Stream[[]keyspace.Pair]
}

var (
	ctx = context.Background()
	rng = rand.New(rand.NewPCG(1, 2))
	// someDay is in the future, and is written 4000000000 in commands.
	someDay = time.Unix(4_000_000_000, 0)
)

func (c *call) Key() keyspace.Key       { return c.db.Key(c.key) }
func (c *call) Str() keyspace.Str       { return c.db.Str(c.key) }
func (c *call) List() keyspace.List     { return c.db.List(c.key) }
func (c *call) Hash() keyspace.Hash     { return c.db.Hash(c.key) }
func (c *call) Set() keyspace.Set       { return c.db.Set(c.key) }
func (c *call) ZSet() keyspace.ZSet     { return c.db.ZSet(c.key) }
func (c *call) Bitmap() keyspace.Bitmap { return c.db.Bitmap(c.key) }
func (c *call) HLL() keyspace.HLL       { return c.db.HLL(c.key) }
func (c *call) Geo() keyspace.Geo       { return c.db.Geo(c.key) }
func (c *call) Stream() keyspace.Stream { return c.db.Stream(c.key) }
func (c *call) Group() keyspace.Group   { return c.db.Stream(c.key).Group("all") }
func (c *call) field() keyspace.Pair    { return keyspace.Pair{Key: "field", Value: c.value} }

// expand appends the words of a command, with the call's arguments for the $words.
func (c *call) expand(out, words []string) []string {
	for _, word := range words {
		prefix, name, isArgument := strings.Cut(word, "$")
		switch {
		case !isArgument:
			out = append(out, word)
		case name == "ten":
			out = append(out, c.ten...)
		case name == "pairs":
			for _, pair := range c.pairs {
				out = append(out, pair.Key, pair.Value)
			}
		default:
			out = append(out, prefix+c.argument(name))
		}
	}
	return out
}

func (c *call) argument(name string) string {
	decimal := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	switch name {
	case "key":
		return c.key
	case "other":
		return c.other
	case "target":
		return c.target
	case "payload":
		return c.payload
	case "name":
		return c.name
	case "name2":
		return c.second.name
	case "value":
		return c.value
	case "score":
		return decimal(c.score)
	case "score2":
		return decimal(c.second.score)
	case "lon":
		return decimal(c.point.Lon)
	case "lat":
		return decimal(c.point.Lat)
	case "id":
		return c.id.String()
	case "offset":
		return strconv.Itoa(int(c.offset))
	case "index":
		return strconv.Itoa(c.index)
	case "index+9":
		return strconv.Itoa(c.index + 9)
	case "size":
		return strconv.Itoa(c.size)
	}
	panic("no argument $" + name)
}
