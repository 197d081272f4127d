package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/stream"
)

// shape is a kind of data. Each element is a function of its number, so every
// contender gets the same one, in a string of its own.
type shape struct {
	label string
	name  func(i int) string
	score func(i int) float64
	zipf  bool // a few elements get most of the calls
	bulky bool // values have 100 KB, so only size 10 and a few keys are timed
}

const epochMillis = 1_700_000_000_000

var shapes = []shape{
	{label: "url", name: url, score: func(i int) float64 { return float64(mix(i) % 100) }},
	{
		label: "time",
		name:  func(i int) string { return strconv.Itoa(epochMillis*1000 + i*37) },
		score: func(i int) float64 { return float64(epochMillis + i) },
	},
	{label: "uuid", name: uuid, score: randomScore},
	{label: "korean", name: korean, score: randomScore, zipf: true},
	{label: "100KB", name: uuid, score: randomScore, bulky: true},
}

// mix is the finalizer of SplitMix64.
func mix[T int | uint64](i T) uint64 {
	x := uint64(i) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func randomScore(i int) float64 { return float64(mix(^i) >> 32) }

func uuid(i int) string {
	a, b := mix(i), mix(mix(i))
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>52, b&(1<<48-1))
}

func url(i int) string {
	return "https://shop.example.com/catalog/home-and-garden/outdoor-furniture/products/" +
		strconv.FormatUint(mix(i), 36) + "?ref=search"
}

// korean is two words of Hangul syllables, the first of them a common one.
func korean(i int) string {
	const firstSyllable, syllables = 0xac00, 11172
	topics := [...]string{"서울", "부산", "맛집", "날씨", "여행지", "오늘의", "아이폰", "영화"}
	text := []rune(topics[mix(^i)%uint64(len(topics))] + " ")
	for x := mix(i); x > 0; x /= syllables {
		text = append(text, rune(firstSyllable+x%syllables))
	}
	return string(text)
}

// element is what any of the types stores under one number.
type element struct {
	name, value string
	score       float64
	offset      uint32
	point       geo.Point
	id          stream.ID
}

// filler does not compress, like an image.
var filler = func() string {
	noise := make([]byte, 100<<10)
	must1(rand.NewChaCha8([32]byte{}).Read(noise))
	return string(noise)
}()

// element returns number i, of a collection of about size.
func (s shape) element(i, size int) element {
	// About ten points lie within a kilometre of any one.
	side := math.Sqrt(float64(size)*math.Pi/10) / 111
	where := mix(mix(^i))
	e := element{
		name:   s.name(i),
		value:  s.name(i + 1<<40),
		score:  s.score(i),
		offset: uint32(where % uint64(3*size)),
		point:  geo.Point{Lon: 127 + 1.25*side*float64(where>>32)/(1<<32), Lat: 35 + side*float64(uint32(where))/(1<<32)},
		id:     stream.ID{Ms: uint64(epochMillis + i/2), Seq: uint64(i % 2)},
	}
	if s.bulky {
		e.value += filler
	}
	return e
}
