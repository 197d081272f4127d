package keyspace_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kermes/kermes/keyspace"
)

func Example() {
	db := keyspace.New(nil)
	defer db.Close()

	visits, _ := db.Str("visits").Incr(1)
	_, _ = db.ZSet("board").Add("kim", 100)
	_, _ = db.ZSet("board").Add("lee", 120)
	rank, _, _ := db.ZSet("board").RevRank("kim")
	fmt.Println(visits, rank)

	_, err := db.List("board").PushBack("x")
	fmt.Println(errors.Is(err, keyspace.ErrWrongType))
	// Output:
	// 1 1
	// true
}

// The last three searches, forgotten after a day without any.
func ExampleZSet_Bump() {
	db := keyspace.New(nil)
	defer db.Close()

	recent := db.ZSet("recent:kim").Capped(3).Expiring(24 * time.Hour)
	for _, term := range []string{"tea", "cake", "jam", "tea", "scones"} {
		_ = recent.Bump(term)
	}
	top, _ := recent.Top(3)
	for _, entry := range top {
		fmt.Println(entry.Member)
	}
	// Output:
	// scones
	// tea
	// jam
}

// A rate limiter: the window starts with the first request.
func ExampleStr_ExpiringOnce() {
	db := keyspace.New(nil)
	defer db.Close()

	requests := db.Str("requests:kim").ExpiringOnce(time.Minute)
	for range 3 {
		n, _ := requests.Incr(1)
		fmt.Println("allowed:", n <= 2)
	}
	// Output:
	// allowed: true
	// allowed: true
	// allowed: false
}

// A lock that expires, and that only its owner releases.
func ExampleStr_SetIf() {
	db := keyspace.New(nil)
	defer db.Close()

	lock := db.Str("lock").Expiring(time.Minute)
	fmt.Println(lock.SetIf("kim", keyspace.IfAbsent()))
	fmt.Println(lock.SetIf("lee", keyspace.IfAbsent()))
	fmt.Println(lock.DropIf(keyspace.IfEqual("lee")))
	fmt.Println(lock.DropIf(keyspace.IfEqual("kim")))
	// Output:
	// true <nil>
	// false <nil>
	// false <nil>
	// true <nil>
}

func ExampleStr_GetOrLoad() {
	db := keyspace.New(&keyspace.Options{MemoryLimit: 64 << 20, Eviction: keyspace.EvictLRU})
	defer db.Close()

	render := func(context.Context) (string, error) {
		fmt.Println("rendering")
		return "home", nil
	}
	for range 2 {
		fmt.Println(db.Str("page:/").Expiring(time.Minute).GetOrLoad(context.Background(), render))
	}
	// Output:
	// rendering
	// home <nil>
	// home <nil>
}

func ExampleScope_Update() {
	db := keyspace.New(nil)
	defer db.Close()

	stock := db.Hash("stock")
	_, _ = stock.Set("tea", "2")
	err := db.Update(func(tx *keyspace.Tx) error {
		if _, err := tx.List("orders").PushBack("3 teas"); err != nil {
			return err
		}
		left, err := stock.In(tx).Incr("tea", -3)
		if left < 0 {
			return errors.New("out of stock")
		}
		return err
	})
	orders, _ := db.List("orders").Len()
	left, _, _ := stock.Get("tea")
	fmt.Println(err, orders, left)
	// Output: out of stock 0 2
}

func ExampleList_PopFrontWait() {
	db := keyspace.New(nil)
	defer db.Close()

	jobs := db.List("jobs")
	go func() { _, _ = jobs.PushBack("resize") }()
	fmt.Println(jobs.PopFrontWait(context.Background()))
	// Output: resize true <nil>
}

func ExampleDB_SubscribeEvents() {
	db := keyspace.New(nil)
	defer db.Close()

	expiries, _ := db.SubscribeEvents("session:*", "expired")
	defer expiries.Close()
	_ = db.Str("session:kim").Expiring(time.Millisecond).Set("token")
	fmt.Println(expiries.Receive(context.Background()))
	// Output: {expired session:kim} <nil>
}
