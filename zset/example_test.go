//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"fmt"
	"maps"
	"time"

	"github.com/kermes/kermes/zset"
)

func Example() {
	var board zset.Set[string, float64]
	board.Add("kim", 100)
	board.Add("lee", 85)
	board.Add("park", 95)
	board.Incr("lee", 20)

	for member, score := range board.Top(2) {
		fmt.Println(member, score)
	}
	fmt.Println(board.RevRank("park"))
	// Output:
	// lee 105
	// kim 100
	// 2 true
}

// Integer scores are exact, so they can be times in nanoseconds.
func Example_slidingWindow() {
	var requests zset.Set[uint64, int64]
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for id := range uint64(5) {
		requests.Add(id, start.UnixNano()+int64(id))
	}
	requests.DeleteByScore(zset.Below(start.UnixNano() + 3))
	fmt.Println(&requests)
	// Output: zset[3:1893456000000000003 4:1893456000000000004]
}

// The fastest lap wins, and of two equal laps the earlier.
func ExampleNew() {
	laps := zset.New[string, time.Duration](zset.Options{LowWins: true, Ties: zset.FirstCome})
	laps.Add("zoe", 61*time.Second)
	laps.Add("ann", 61*time.Second)
	laps.Add("bo", 64*time.Second)
	for driver, lap := range laps.Top(2) {
		fmt.Println(driver, lap)
	}
	// Output:
	// zoe 1m1s
	// ann 1m1s
}

func ExampleSet_AddIf() {
	var best zset.Set[string, int]
	for _, score := range []int{70, 60, 90} {
		outcome, _ := best.AddIf("kim", score, zset.IfGreater)
		fmt.Println(score, outcome)
	}
	// Output:
	// 70 added
	// 60 skipped
	// 90 updated
}

func ExampleSet_Place() {
	board, _ := zset.Collect(maps.All(map[string]int{"ann": 9, "bo": 7, "cy": 7, "di": 4}))
	for member := range board.Top(4) {
		shared, _ := board.Place(member)
		dense, _ := board.DensePlace(member)
		fmt.Println(member, shared, dense)
	}
	// Output:
	// ann 1 1
	// cy 2 2
	// bo 2 2
	// di 4 3
}

func ExampleSet_Around() {
	board, _ := zset.Collect(maps.All(map[string]int{"ann": 9, "bo": 8, "cy": 7, "di": 4}))
	for member, score := range board.Around("cy", 1) {
		fmt.Println(member, score)
	}
	// Output:
	// bo 8
	// cy 7
	// di 4
}

func ExampleSet_KeepTop() {
	var recent zset.Set[string, int]
	for now, term := range []string{"tea", "jam", "tea", "figs", "rye"} {
		recent.Add(term, now)
		recent.KeepTop(3)
	}
	fmt.Println(&recent)
	// Output: zset[tea:2 figs:3 rye:4]
}

func ExampleSet_RangeByScore() {
	prices, _ := zset.Collect(maps.All(map[string]int{"tea": 3, "jam": 4, "rye": 5, "figs": 6, "ham": 9}))
	affordable := zset.Interval[int]{Min: zset.Inclusive(4), Max: zset.Exclusive(9)}
	for item, price := range prices.RangeByScore(affordable.Limit(1, 10)) {
		fmt.Println(item, price)
	}
	// Output:
	// rye 5
	// figs 6
}

// With equal scores, a range of members completes a prefix.
func ExampleSet_RangeByMember() {
	var words zset.Set[string, int]
	for _, word := range []string{"cat", "car", "cow", "bat"} {
		words.Add(word, 0)
	}
	for word := range words.RangeByMember(zset.Between("ca", "ca\xff")) {
		fmt.Println(word)
	}
	// Output:
	// car
	// cat
}

func ExampleSet_Scan() {
	var ids zset.Set[int, int]
	for id := range 1000 {
		ids.Add(id, 0)
	}
	seen := map[int]bool{}
	for cursor := uint64(0); ; {
		if cursor = ids.Scan(cursor, 100, func(id, _ int) { seen[id] = true }); cursor == 0 {
			break
		}
	}
	fmt.Println(len(seen))
	// Output: 1000
}

func ExampleMatch() {
	board, _ := zset.Collect(maps.All(map[string]int{"eu:ann": 9, "us:bo": 8, "eu:cy": 7}))
	for member, score := range zset.Match(board, "eu:*") {
		fmt.Println(member, score)
	}
	// Output:
	// eu:cy 7
	// eu:ann 9
}

func ExampleUnionWith() {
	earlier, _ := zset.Collect(maps.All(map[string]float64{"ann": 10, "bo": 4}))
	today, _ := zset.Collect(maps.All(map[string]float64{"bo": 6, "cy": 1}))
	trending, _ := zset.UnionWith(zset.Combine[float64]{Weights: []float64{0.5, 1}}, earlier, today)
	fmt.Println(trending)
	// Output: zset[cy:1 ann:5 bo:8]
}
