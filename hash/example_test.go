package hash_test

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/hash"
)

func Example() {
	var user hash.Map[string, string]
	user.Set("name", "Kim")
	user.Set("city", "Seoul")
	user.SetIfAbsent("name", "anonymous")

	fmt.Println(user.Get("name"))
	for field, value := range user.All() {
		fmt.Println(field, "=", value)
	}
	// Output:
	// Kim true
	// name = Kim
	// city = Seoul
}

func ExampleIncr() {
	var stock hash.Map[string, uint8]
	fmt.Println(hash.Incr(&stock, "pears", 200))
	_, err := hash.Incr(&stock, "pears", 100)
	fmt.Println(err)
	fmt.Println(&stock)
	// Output:
	// 200 <nil>
	// hash: increment would overflow
	// map[pears:200]
}

func ExampleMatch() {
	var settings hash.Map[string, bool]
	settings.Set("mail:daily", true)
	settings.Set("theme:dark", true)
	settings.Set("mail:weekly", false)

	fmt.Println(hash.Collect(hash.Match(&settings, "mail:*")))
	// Output: map[mail:daily:true mail:weekly:false]
}

func ExampleMap_Clone() {
	var prices hash.Map[string, int]
	prices.Set("tea", 3)

	yesterday := prices.Clone() // O(1), and safe to read in another goroutine
	prices.Set("tea", 4)
	fmt.Println(yesterday, &prices)
	// Output: map[tea:3] map[tea:4]
}

func ExampleMap_Scan() {
	var idleMinutes hash.Map[int, int]
	for session := range 10_000 {
		idleMinutes.Set(session, session%100)
	}

	// Sweep a hundred sessions at a time. The map may change between the calls.
	sweep := func(session, idle int) {
		if idle >= 30 {
			idleMinutes.Delete(session)
		}
	}
	for cursor := idleMinutes.Scan(0, 100, sweep); cursor != 0; {
		cursor = idleMinutes.Scan(cursor, 100, sweep)
	}
	fmt.Println(idleMinutes.Len())
	// Output: 3000
}

func ExampleMap_Sample() {
	var capitals hash.Map[string, string]
	capitals.Set("Korea", "Seoul")
	capitals.Set("Peru", "Lima")

	for _, question := range capitals.Sample(2, nil) {
		fmt.Println(question.Key, question.Value)
	}
	// Unordered output:
	// Korea Seoul
	// Peru Lima
}

func ExampleMap_UnmarshalJSON() {
	var cart struct{ Items hash.Map[string, int] }
	if err := json.Unmarshal([]byte(`{"Items": {"tea": 2, "rice": 1}}`), &cart); err != nil {
		fmt.Println(err)
	}
	fmt.Println(cart.Items.Get("tea"))
	// Output: 2 true
}
