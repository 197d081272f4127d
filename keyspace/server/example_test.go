package server_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

func Example() {
	db := keyspace.New(nil)
	defer db.Close()
	srv := server.New(db, nil)
	defer srv.Close()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = srv.Serve(listener) }() // until Close

	// Any Redis client will do. This one types as a person would.
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, "SET greeting hello")
	reply, _, _ := bufio.NewReader(conn).ReadLine()

	greeting, _, _ := db.Str("greeting").Get()
	fmt.Println(string(reply), greeting)
	// Output: +OK hello
}

func ExampleServer_Do() {
	db := keyspace.New(nil)
	defer db.Close()
	srv := server.New(db, nil)
	defer srv.Close()

	reply, err := srv.Do(context.Background(), 0, "SADD", "tags", "go", "redis", "go")
	fmt.Println(reply.Int(), err)
	// Output: 2 <nil>
}
