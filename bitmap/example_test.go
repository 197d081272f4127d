package bitmap_test

import (
	"fmt"
	"slices"

	"github.com/kermes/kermes/bitmap"
)

func Example() {
	var active bitmap.Bitmap // one bit for each user ID
	active.SetBit(7, true)
	active.SetBit(4_000_000_000, true)

	fmt.Println(active.GetBit(7), active.Count())
	for user := range active.All() {
		fmt.Println(user)
	}
	// Output:
	// true 2
	// 7
	// 4000000000
}

func ExampleAnd() {
	monday := bitmap.Collect(slices.Values([]uint32{1, 2, 3}))
	tuesday := bitmap.Collect(slices.Values([]uint32{2, 3, 4}))

	fmt.Println("both days:", bitmap.And(monday, tuesday))
	fmt.Println("did not return:", bitmap.Diff(monday, tuesday))
	fmt.Println("visitors:", bitmap.CountOr(monday, tuesday))
	// Output:
	// both days: [2 3]
	// did not return: [1]
	// visitors: 4
}

func ExampleBitmap_Pos() {
	taken := bitmap.Collect(slices.Values([]uint32{0, 1, 2, 4}))
	seat, _ := taken.Pos(false)
	fmt.Println("first free seat:", seat)
	// Output: first free seat: 3
}

func ExampleBitmap_CountRange() {
	attended := bitmap.Collect(slices.Values([]uint32{0, 3, 7, 8, 12}))
	fmt.Println("in the second week:", attended.CountRange(7, 13, bitmap.Bit))
	// Output: in the second week: 3
}

func ExampleBitmap_IncrField() {
	var counters bitmap.Bitmap
	third, _ := bitmap.ParseField("u4", "#2") // or bitmap.Field{Offset: 8, Width: 4}

	fmt.Println(counters.IncrField(third, 10, bitmap.Saturate))
	fmt.Println(counters.IncrField(third, 10, bitmap.Saturate))
	fmt.Println(counters.IncrField(third, 1, bitmap.Wrap))
	// Output:
	// 10 <nil>
	// 15 <nil>
	// 0 <nil>
}

func ExampleFromString() {
	b, _ := bitmap.FromString("kermes")
	b.SetBit(2, false)
	fmt.Println(b.Text())
	// Output: Kermes
}
