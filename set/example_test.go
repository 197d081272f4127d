package set_test

import (
	"fmt"

	"github.com/kermes/kermes/set"
)

func Example() {
	var tags set.Set[string]
	fmt.Println(tags.Add("go"), tags.Add("redis"), tags.Add("go"))
	fmt.Println(tags.Contains("redis"), tags.Len(), &tags)
	// Output:
	// true true false
	// true 2 [go redis]
}

func Example_algebra() {
	kim, lee := set.Of("chess", "go", "tennis"), set.Of("go", "golf")
	fmt.Println(set.Union(kim, lee))
	fmt.Println(set.Intersection(kim, lee))
	fmt.Println(set.Difference(kim, lee))
	fmt.Println(set.Of("go").SubsetOf(kim))
	// Output:
	// [chess go tennis golf]
	// [go]
	// [chess tennis]
	// true
}

func ExampleIntersectionLen() {
	kim, lee := set.Of(1, 2, 3, 4), set.Of(2, 3, 4, 5)
	fmt.Println("friends in common:", set.IntersectionLen(0, kim, lee))
	fmt.Println("any at all:", set.IntersectionLen(1, kim, lee) > 0)
	// Output:
	// friends in common: 3
	// any at all: true
}

func ExampleDifferenceSeq() {
	invited, replied := set.Of("kim", "lee", "park"), set.Of("lee")
	for guest := range set.DifferenceSeq(invited, replied) {
		fmt.Println("remind", guest)
	}
	// Output:
	// remind kim
	// remind park
}

func ExampleMatch() {
	files := set.Of("a.go", "b.md", "c.go")
	fmt.Println(set.Collect(set.Match(files, "*.go")))
	// Output: [a.go c.go]
}

func ExampleSet_Move() {
	waiting, running := set.Of("job1", "job2"), new(set.Set[string])
	fmt.Println(waiting.Move("job1", running), waiting, running)
	// Output: true [job2] [job1]
}

func ExampleSet_PopN() {
	entrants := set.Of("kim", "lee", "park", "choi", "jung")
	winners := entrants.PopN(2, nil) // pass a seeded *rand.Rand to repeat a draw
	fmt.Println(len(winners), "won and", entrants.Len(), "remain")
	// Output: 2 won and 3 remain
}
