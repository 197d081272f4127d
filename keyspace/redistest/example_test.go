package redistest_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/kermes/kermes/keyspace/redistest"
)

// exampleTest stands in for the *testing.T that an example lacks.
type exampleTest struct {
	testing.TB
	end func()
}

func (*exampleTest) Helper()             {}
func (t *exampleTest) Cleanup(fn func()) { t.end = fn }

func Example() {
	t := new(exampleTest) // in a test, its *testing.T
	srv := redistest.New(t)
	defer t.end()

	srv.Freeze()
	srv.Do("SET", "session", "kim", "EX", "3600")
	srv.Do("SET", "code", "1234", "EX", "60")
	srv.Advance(10 * time.Minute)
	fmt.Print(srv.Dump())
	// Output:
	// session (string, expires in 50m0s)
	//   kim
}

func ExampleServer_Inject() {
	t := new(exampleTest) // in a test, its *testing.T
	srv := redistest.New(t)
	defer t.end()

	srv.Inject(redistest.Target{Command: "INCR", Key: "visits:*", Times: 1}, redistest.Fault{Error: "LOADING not yet"})

	conn, err := srv.Dial(context.Background(), "tcp", redistest.DialAddr)
	if err != nil {
		log.Fatal(err)
	}
	replies := bufio.NewScanner(conn)
	for range 2 {
		fmt.Fprintln(conn, "INCR visits:home")
		replies.Scan()
		fmt.Println(replies.Text())
	}
	fmt.Println(srv.Commands("INCR"))
	// Output:
	// -LOADING not yet
	// :1
	// [INCR visits:home INCR visits:home]
}
