package keyspace_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/kermes/kermes/keyspace"
)

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "kermes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	for range 2 {
		db, err := keyspace.Open(dir, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(db.Str("starts").Incr(1))
		if err := db.Close(); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 1 <nil>
	// 2 <nil>
}

func ExampleDB_Restore() {
	db, ctx := keyspace.New(nil), context.Background()
	defer db.Close()

	var backup bytes.Buffer
	_ = db.Str("greeting").Set("hello")
	if err := db.Backup(ctx, &backup); err != nil {
		log.Fatal(err)
	}
	_ = db.FlushAll()
	if err := db.Restore(ctx, &backup); err != nil {
		log.Fatal(err)
	}
	fmt.Println(db.Str("greeting").Get())
	// Output: hello true <nil>
}
