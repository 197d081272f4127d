package stream_test

import (
	"fmt"
	"log"
	"time"

	"github.com/kermes/kermes/stream"
)

func Example() {
	type Reading struct{ Celsius float64 }
	var readings stream.Stream[Reading]

	start := time.Unix(1_700_000_000, 0)
	for i, celsius := range []float64{19.5, 20.1, 21.7} {
		// Add would read the system clock.
		if _, err := readings.AddAt(start.Add(time.Duration(i)*time.Minute), Reading{celsius}); err != nil {
			log.Fatal(err)
		}
	}
	for id, r := range readings.Range(stream.IDAt(start.Add(time.Minute)), stream.MaxID()) {
		fmt.Println(id, r.Celsius)
	}
	// Output:
	// 1700000060000-0 20.1
	// 1700000120000-0 21.7
}

// A capped log keeps only its newest entries.
func ExampleStream_AddWith_capped() {
	var recent stream.Stream[string]
	opts := stream.AddOptions{Now: time.UnixMilli(7), Trim: stream.MaxLen(2)}
	for _, line := range []string{"boot", "login", "logout"} {
		if _, _, err := recent.AddWith(line, opts); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(&recent)
	// Output: [7-1:login 7-2:logout]
}

// With a key, a producer can retry without adding an entry twice.
func ExampleStream_AddWith_idempotent() {
	var orders stream.Stream[string]
	opts := stream.AddOptions{Now: time.UnixMilli(7), Producer: "shop", Key: "order-42"}
	fmt.Println(orders.AddWith("two teas", opts))
	fmt.Println(orders.AddWith("two teas", opts))
	// Output:
	// 7-0 true <nil>
	// 7-0 false <nil>
}

// queue returns a stream of three jobs, with a group that has read none.
func queue() (*stream.Stream[string], stream.Group[string]) {
	var jobs stream.Stream[string]
	for i, job := range []string{"resize", "email", "bill"} {
		if err := jobs.AddID(stream.ID{Ms: uint64(i + 1)}, job); err != nil {
			log.Fatal(err)
		}
	}
	workers := jobs.Group("workers")
	if err := workers.Create(stream.ID{}); err != nil {
		log.Fatal(err)
	}
	return &jobs, workers
}

func ExampleGroup() {
	var jobs stream.Stream[string]
	workers := jobs.Group("workers")
	if err := workers.Create(jobs.LastID()); err != nil {
		log.Fatal(err)
	}
	_, _ = jobs.Add("resize")
	_, _ = jobs.Add("email")

	batch, _ := workers.Read("ann", 1)
	for _, job := range batch {
		fmt.Println("ann does", job.Value)
		_, _ = workers.Ack(job.ID)
	}
	info, _ := workers.Info()
	fmt.Println("pending:", info.Pending, "lag:", info.Lag)
	// Output:
	// ann does resize
	// pending: 0 lag: 1
}

// One consumer takes over the work of another that has gone quiet.
func ExampleGroup_AutoClaim() {
	_, workers := queue()
	_, _ = workers.Read("ann", 2)

	later := workers.At(time.Now().Add(time.Hour))
	claimed, _ := later.AutoClaim("bob", stream.AutoClaimOptions{MinIdle: time.Minute})
	for _, job := range claimed.Entries {
		fmt.Println(job.Value, "was tried", job.Deliveries, "time")
	}
	// Output:
	// resize was tried 1 time
	// email was tried 1 time
}

// A consumer hands back a job, and the next reader gets it first.
func ExampleGroup_Nack() {
	_, workers := queue()
	batch, _ := workers.Read("ann", 2)
	_, _ = workers.Nack(stream.NackSilent, batch[1].ID)

	batch, _ = workers.ReadWith("bob", stream.ReadOptions{Claim: true, MinIdle: time.Hour})
	for _, job := range batch {
		fmt.Println(job.Value)
	}
	// Output:
	// email
	// bill
}

// Trim away the entries that every group has finished with.
func ExampleTrim_Refs() {
	jobs, workers := queue()
	batch, _ := workers.Read("ann", 2)
	_, _ = workers.Ack(batch[1].ID)

	removed, _ := jobs.Trim(stream.MaxLen(0).Refs(stream.OnlyAcked))
	fmt.Println(removed, jobs)
	// Output: 1 [1-0:resize 3-0:bill]
}
