package hll_test

import (
	"fmt"
	"slices"

	"github.com/kermes/kermes/hll"
)

func Example() {
	var visitors hll.Sketch
	for _, name := range []string{"kim", "ada", "kim", "lee"} {
		visitors.Add(name)
	}
	fmt.Println(visitors.Count())
	// Output: 3
}

func ExampleSketch_Merge() {
	monday := hll.Collect(slices.Values([]string{"kim", "ada"}))
	tuesday := hll.Collect(slices.Values([]string{"ada", "lee"}))

	var week hll.Sketch
	week.Merge(monday, tuesday)
	fmt.Println(week.Count(), hll.CountUnion(monday, tuesday))
	// Output: 3 3
}

func ExampleFromString() {
	// What Redis answers to GET after PFADD of "a" and "b".
	const reply = "HYLL\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80q\xa6\x84K\xfb\x80BZ"

	s, err := hll.FromString(reply)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(s.Count(), s.Add("a"), string(s.Bytes()) == reply)
	// Output: 2 false true
}
