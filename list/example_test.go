package list_test

import (
	"fmt"
	"slices"

	"github.com/kermes/kermes/list"
)

func Example() {
	var jobs list.List[string]
	jobs.PushBack("resize")
	jobs.PushBack("upload")
	jobs.PushFront("scan")

	for job, ok := jobs.PopFront(); ok; job, ok = jobs.PopFront() {
		fmt.Println(job)
	}
	// Output:
	// scan
	// resize
	// upload
}

func ExampleList_PushFrontCapped() {
	var recent list.List[string]
	for _, page := range []string{"/", "/docs", "/faq", "/blog"} {
		if _, err := recent.PushFrontCapped(page, 3); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println(&recent)
	// Output: [/blog /faq /docs]
}

func ExampleList_Range() {
	l := list.Of("a", "b", "c", "d", "e")
	fmt.Println(slices.Collect(l.Range(1, -2)))
	fmt.Println(slices.Collect(l.RevRange(0, 1)))
	// Output:
	// [b c d]
	// [e d]
}

func ExampleList_Insert() {
	l := list.Of("a", "d")
	l.Insert(1, "b", "c")
	list.InsertAfter(l, "d", "e")
	fmt.Println(l)
	// Output: [a b c d e]
}

func ExampleList_All() {
	l := list.Of(3, -1, -4, 1)
	for i, n := range l.All() {
		if n < 0 {
			l.DeleteAt(i)
		}
	}
	fmt.Println(l)
	// Output: [3 1]
}

func ExampleList_Clone() {
	l := list.Collect(slices.Values([]int{1, 2, 3}))
	before := l.Clone()
	l.Trim(-2, -1)
	fmt.Println(before, l)
	// Output: [1 2 3] [2 3]
}

func ExamplePositions() {
	l := list.Of("x", "o", "x", "x")
	fmt.Println(slices.Collect(list.Positions(l, "x", list.Search{})))
	fmt.Println(slices.Collect(list.Positions(l, "x", list.Search{Rank: -1, Count: 2})))
	// Output:
	// [0 2 3]
	// [3 2]
}

func ExampleDelete() {
	l := list.Of("x", "a", "x", "b", "x")
	fmt.Println(list.Delete(l, "x", -2), l)
	// Output: 2 [x a b]
}
