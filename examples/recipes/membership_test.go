package recipes_test

import (
	"fmt"
	"time"

	"github.com/kermes/kermes/keyspace"
)

// A set counts each user once, however often they click.
func Example_likes() {
	db := keyspace.New(nil)
	defer db.Close()
	likes := db.Set("likes:post:7")

	for _, user := range []string{"kim", "lee", "kim", "ana"} {
		must(likes.Add(user))
	}
	must(likes.Delete("lee"))

	fmt.Println(must(likes.Len()), "likes; kim's:", must(likes.Contains("kim")))
	// Output: 2 likes; kim's: true
}

// Each tag is a set of posts, so a search for several is an intersection.
func Example_tags() {
	db := keyspace.New(nil)
	defer db.Close()
	must(db.Set("tag:go").AddMany("1", "2", "3"))
	must(db.Set("tag:cache").AddMany("2", "3", "4"))
	must(db.Set("tag:draft").AddMany("3"))

	fmt.Println("go and cache:", must(db.SetIntersection("tag:go", "tag:cache")))
	fmt.Println("go, not draft:", must(db.SetDifference("tag:go", "tag:draft")))
	// Output:
	// go and cache: [2 3]
	// go, not draft: [1 2]
}

// Winners leave the set as they are drawn, so nobody wins twice.
func Example_randomDraw() {
	db := keyspace.New(nil)
	defer db.Close()
	entrants := db.Set("raffle")
	must(entrants.AddMany("kim", "lee", "ana", "bo", "cy"))

	winners := must(entrants.PopN(2))

	fmt.Println(len(winners), "winners,", must(entrants.Len()), "left")
	fmt.Println("can win again:", must(entrants.ContainsMany(winners...)))
	// Output:
	// 2 winners, 3 left
	// can win again: [false false]
}

// One hash holds a user's count for each channel.
func Example_unreadCounts() {
	db := keyspace.New(nil)
	defer db.Close()
	unread := db.Hash("unread:kim")

	for _, channel := range []string{"general", "random", "general"} {
		must(unread.Incr(channel, 1))
	}
	must(unread.Delete("random")) // kim opens it

	fmt.Println(must(unread.Map()))
	// Output: map[general:2]
}

// A cart goes a week after its last change. Checkout reads and empties it in one step.
func Example_shoppingCart() {
	db := keyspace.New(nil)
	defer db.Close()
	cart := db.Hash("cart:kim").Expiring(7 * 24 * time.Hour)
	must(cart.Incr("tea", 2))
	must(cart.Incr("figs", 1))
	must(cart.Incr("tea", 1))

	var order map[string]string
	check(db.Update(func(tx *keyspace.Tx) (err error) {
		if order, err = cart.In(tx).Map(); err == nil {
			_, err = cart.In(tx).Drop()
		}
		return err
	}))

	fmt.Println(order, "left:", must(cart.Len()))
	// Output: map[figs:1 tea:3] left: 0
}
