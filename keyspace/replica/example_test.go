package replica_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/replica"
)

func ExampleFollow() {
	ctx := context.Background()
	db := keyspace.New(nil)
	defer db.Close()
	follower, err := replica.Follow(ctx, db, "127.0.0.1:6379", nil)
	if err != nil {
		log.Print(err)
		return
	}
	defer func() {
		if err := follower.Stop(); err != nil {
			log.Print("the follower had failed: ", err)
		}
	}()

	// After a write to the primary, with any Redis client:
	if err := follower.CatchUp(ctx); err != nil {
		log.Print(err)
		return
	}
	fmt.Println(db.ZSet("board").RevRank("kim"))
}
