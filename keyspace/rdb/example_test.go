package rdb_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
)

func ExampleImport() {
	file, err := os.Open("testdata/redis-7.0.rdb")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	db := keyspace.New(nil)
	defer db.Close()

	report, err := rdb.Import(context.Background(), db, file, nil)
	fmt.Println(report.Keys, err)
	fmt.Println(db.ZSet("zset").Rank("a"))
	// Output:
	// 13 <nil>
	// 1 true <nil>
}

func ExampleExport() {
	db := keyspace.New(nil)
	defer db.Close()
	_, _ = db.Hash("session").Set("token", "secret")
	_, _ = db.Hash("session").ExpireFields(keyspace.After(time.Hour), 0, "token")

	// Redis and Valkey each store a field's deadline in their own way.
	err := rdb.Export(context.Background(), db, io.Discard, nil)
	if refused, ok := errors.AsType[*rdb.KeyError](err); ok {
		fmt.Println(refused.Key, errors.Is(err, rdb.ErrLoss))
	}
	fmt.Println(rdb.Export(context.Background(), db, io.Discard, &rdb.ExportOptions{Target: rdb.Valkey91}))
	// Output:
	// session true
	// <nil>
}
