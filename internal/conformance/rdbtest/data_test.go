package rdbtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// future is a time in the year 2096, in milliseconds.
const future = 4_000_000_000_000

// filler writes random data of every type, in sizes that take each encoding.
type filler struct {
	node
	*rand.Rand
	level level
	large int // the size of a large collection
}

func fill(n node, seed uint64, upTo level, keys int) {
	f := filler{n, rand.New(rand.NewPCG(seed, 0)), upTo, 700}
	kinds := []func(string){f.str, f.bitmap, f.hll, f.list, f.set, f.zset, f.hash, f.stream, f.stream}
	for i := range keys {
		f.Must("SELECT", databases[f.IntN(len(databases))])
		key := strconv.Itoa(i) + []string{"", ":" + f.short()}[f.IntN(2)]
		if kinds[i%len(kinds)](key); f.IntN(3) == 0 {
			f.Must("PEXPIREAT", key, f.deadline())
		}
	}
}

func (f filler) deadline() string { return strconv.FormatInt(future+f.Int64N(1<<f.IntN(36)), 10) }
func (f filler) size() int        { return 1 + f.IntN([]int{2, 10, 100, f.large}[f.IntN(4)]) }
func (f filler) integer() string  { return strconv.FormatInt(int64(f.Uint64())>>f.IntN(64), 10) }

func (f filler) bytes(n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(f.Uint32())
	}
	return string(b)
}

func (f filler) short() string {
	edges := []string{"", "0", "-0", "007", "+1", "127", "128", "-4096", "4096", "-32769", "2147483648", "-9223372036854775808", "9223372036854775808"}
	return []string{edges[f.IntN(len(edges))], f.integer(), f.bytes(f.IntN(20))}[f.IntN(3)]
}

func (f filler) any() string {
	if f.IntN(10) > 0 {
		return f.short()
	}
	n := []int{63, 64, 126, 127, 128, 254, 4095, 4096, 16384, 20000}[f.IntN(10)]
	if f.IntN(2) == 0 {
		return f.bytes(n)
	}
	return strings.Repeat(f.bytes(1+f.IntN(40)), n)[:n]
}

// elements returns a source for one collection.
func (f filler) elements() func() string {
	return []func() string{f.integer, f.short, f.short, f.any}[f.IntN(4)]
}

// add sends a command with a random number of groups of words, and returns the words.
func (f filler) add(command, key string, group ...func() string) []string {
	words := []string{command, key}
	for range f.size() {
		for _, next := range group {
			words = append(words, next())
		}
	}
	f.Must(words...)
	return words[2:]
}

func (f filler) str(key string)    { f.Must("SET", key, f.any()) }
func (f filler) bitmap(key string) { f.Must("SETBIT", key, strconv.Itoa(f.IntN(1<<18)), "1") }
func (f filler) hll(key string)    { f.add("PFADD", key, f.integer) }
func (f filler) list(key string)   { f.add("RPUSH", key, f.elements()) }
func (f filler) set(key string)    { f.add("SADD", key, f.elements()) }
func (f filler) zset(key string)   { f.add("ZADD", key, f.score, f.elements()) }

func (f filler) score() string {
	edges := []float64{0, 1, math.Inf(1), math.Inf(-1), math.MaxFloat64, 1e-300, 1 << 53, 1 << 62}
	return fmt.Sprint([]float64{edges[f.IntN(len(edges))], f.NormFloat64(), float64(f.IntN(1e5) - 5e4)}[f.IntN(3)])
}

func (f filler) hash(key string) {
	pairs := f.add("HSET", key, f.elements(), f.elements())
	for i := f.IntN(4); i > 0 && f.level >= fieldDeadlines; i-- {
		f.Must("HPEXPIREAT", key, f.deadline(), "FIELDS", "1", pairs[f.IntN(len(pairs))&^1])
	}
}

func (f filler) stream(key string) {
	var ids []string
	some := func() string { return ids[f.IntN(len(ids))] }
	ms, value := f.Uint64N(future), f.elements()
	for range f.size() {
		ms += 1 + f.Uint64N(1<<f.IntN(40))
		words := []string{"XADD", key, fmt.Sprintf("%d-%d", ms, f.Uint64()>>f.IntN(65)), "field", value()}
		for f.IntN(4) == 0 {
			words = append(words, f.short(), value())
		}
		ids = append(ids, f.Must(words...).Text)
	}
	for i := range f.IntN(3) {
		group := strconv.Itoa(i) + f.short()
		f.Must("XGROUP", "CREATE", key, group, []string{"0", "0", "$", some()}[f.IntN(4)])
		f.Must("XGROUP", "CREATECONSUMER", key, group, "idle")
		for range f.IntN(4) {
			f.Must("XREADGROUP", "GROUP", group, "c"+f.short(), "COUNT", strconv.Itoa(f.size()), "STREAMS", key, ">")
			f.Must("XACK", key, group, some())
			f.Must("XCLAIM", key, group, "thief", "0", some(), "TIME", strconv.Itoa(1+f.IntN(1e9)), "RETRYCOUNT", strconv.Itoa(f.IntN(1e5)))
			if f.level >= everything {
				f.Must("XNACK", key, group, []string{"SILENT", "FAIL", "FATAL"}[f.IntN(3)], "IDS", "2", some(), some())
			}
		}
	}
	for range f.IntN(4) {
		f.Must("XDEL", key, some())
	}
	if f.IntN(3) == 0 {
		f.Must("XTRIM", key, "MAXLEN", strconv.Itoa(f.IntN(2)*f.size()))
	}
	if f.level >= everything && f.IntN(2) == 0 {
		f.Must("XCFGSET", key, "IDMP-DURATION", "5000", "IDMP-MAXSIZE", "3")
		for range f.IntN(12) {
			f.Must("XADD", key, "IDMP", "p"+strconv.Itoa(f.IntN(2)), "k"+strconv.Itoa(f.IntN(6)), "*", "field", value())
		}
	}
}
