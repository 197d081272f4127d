package recipes_test

import (
	"context"
	"fmt"

	"github.com/kermes/kermes/keyspace"
)

func Example_cappedInbox() {
	db := keyspace.New(nil)
	defer db.Close()
	inbox := db.List("inbox:kim").Capped(3)

	for _, message := range []string{"first", "second", "third", "fourth"} {
		must(inbox.PushFront(message))
	}
	fmt.Println(must(inbox.All()))
	// Output: [fourth third second]
}

// A job moves to its worker's own list until it is done, so a crash loses none.
func Example_workQueue() {
	db := keyspace.New(nil)
	defer db.Close()
	jobs, inHand := db.List("jobs"), db.List("jobs:worker-1")
	must(jobs.PushBack("resize", "email"))
	take := func() string {
		job, _, err := jobs.MoveWait(context.Background(), keyspace.Front, inHand, keyspace.Back)
		return must(job, err)
	}

	done := take()
	must(inHand.Delete(done, 1))
	take() // and the worker crashes

	// On restart, it gives back what it held.
	for moved := true; moved; {
		var err error
		_, moved, err = inHand.Move(keyspace.Back, jobs, keyspace.Front)
		check(err)
	}
	fmt.Println("done:", done, "waiting:", must(jobs.All()))
	// Output: done: resize waiting: [email]
}

// Each entry goes to one consumer, and is pending until it is acknowledged.
func Example_consumerGroup() {
	db := keyspace.New(nil)
	defer db.Close()
	orders := db.Stream("orders")
	shipping := orders.Group("shipping")
	check(shipping.Create(keyspace.OnlyNew()))
	must(orders.Add(keyspace.Pair{Key: "item", Value: "tea"}))
	must(orders.Add(keyspace.Pair{Key: "item", Value: "figs"}))

	first := must(shipping.Read("ana", 1))[0]
	must(shipping.Ack(first.ID))
	second := must(shipping.Read("bo", 1))[0] // and bo goes silent

	fmt.Println("ana shipped", first.Value)
	fmt.Println("ana takes over", must(shipping.Claim("ana", 0, second.ID))[0].Value)
	// Output:
	// ana shipped [{item tea}]
	// ana takes over [{item figs}]
}

func Example_pubSub() {
	db := keyspace.New(nil)
	defer db.Close()
	news := must(db.SubscribePatterns("news.*"))
	defer news.Close()

	must(db.Publish("weather", "rain"))
	must(db.Publish("news.sport", "2-1"))

	message := must(news.Receive(context.Background()))
	fmt.Println(message.Channel, message.Payload)
	// Output: news.sport 2-1
}
