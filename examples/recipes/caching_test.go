package recipes_test

import (
	"context"
	"fmt"
	"time"

	"github.com/kermes/kermes/keyspace"
)

// The TTL frees a lock whose holder has died, and the token keeps anyone else from
// releasing it.
func Example_lock() {
	db := keyspace.New(nil)
	defer db.Close()
	lock := db.Str("lock:invoice:7").Expiring(10 * time.Second)

	fmt.Println("a takes it:", must(lock.SetIf("token-a", keyspace.IfAbsent())))
	fmt.Println("b takes it:", must(lock.SetIf("token-b", keyspace.IfAbsent())))
	fmt.Println("b releases it:", must(lock.DropIf(keyspace.IfEqual("token-b"))))
	fmt.Println("a releases it:", must(lock.DropIf(keyspace.IfEqual("token-a"))))
	// Output:
	// a takes it: true
	// b takes it: false
	// b releases it: false
	// a releases it: true
}

// A miss runs the loader once, however many goroutines ask. A change drops the key.
func Example_lookAsideCache() {
	db := keyspace.New(&keyspace.Options{MemoryLimit: 64 << 20, Eviction: keyspace.EvictLRU})
	defer db.Close()
	stored, queries := "Kim", 0
	name := db.Str("name:7").Expiring(time.Minute)
	get := func() string {
		return must(name.GetOrLoad(context.Background(), func(context.Context) (string, error) {
			queries++
			return stored, nil
		}))
	}

	fmt.Println(get(), get())
	stored = "Kim Lee"
	must(name.Drop())
	fmt.Println(get(), "after", queries, "queries")
	// Output:
	// Kim Kim
	// Kim Lee after 2 queries
}

// A write goes to the store of record first, so the cache never holds what that refused.
func Example_writeThroughCache() {
	db := keyspace.New(&keyspace.Options{MemoryLimit: 64 << 20, Eviction: keyspace.EvictLRU})
	defer db.Close()
	record := map[string]string{}
	save := func(id, name string) error {
		record[id] = name
		return db.Str("name:" + id).Expiring(time.Hour).Set(name)
	}

	check(save("7", "Kim"))

	cached, hit, err := db.Str("name:7").Get()
	fmt.Println(record["7"], cached, hit, err)
	// Output: Kim Kim true <nil>
}
