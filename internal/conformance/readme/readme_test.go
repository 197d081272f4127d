// Package readme compiles and runs the README's snippets.
package readme

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/redistest"
	"github.com/kermes/kermes/zset"
)

//nolint:errcheck // constant scores are never NaN
func Example_board() {
	var board zset.Set[string, float64]
	board.Add("kim", 100)
	board.Add("lee", 85)
	board.Incr("lee", 20)

	rank, _ := board.RevRank("kim")
	fmt.Println("kim is number", rank+1)
	for member, score := range board.Top(10) {
		fmt.Println(member, score)
	}
	// Output:
	// kim is number 2
	// lee 105
	// kim 100
}

func TestDurableKeyspace(t *testing.T) {
	dir := t.TempDir()

	db, err := keyspace.Open(dir, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	recent := db.ZSet("recent:kim").Capped(5).Expiring(24 * time.Hour)
	err = recent.Bump("gophers") // to the top, trim and refresh the TTL, in one step

	require.NoError(t, err)
	top, err := recent.Top(1)
	require.NoError(t, err)
	require.Equal(t, "gophers", top[0].Member)
}

func TestFake(t *testing.T) {
	ctx := t.Context()

	srv := redistest.New(t)
	client := redis.NewClient(&redis.Options{Addr: srv.Addr()})
	client.Set(ctx, "session", "kim", time.Hour)
	srv.Advance(time.Hour) // the session has expired

	defer client.Close()
	require.ErrorIs(t, client.Get(ctx, "session").Err(), redis.Nil)
	require.EqualValues(t, 1, srv.DB().Stats().Expired)
}

func TestEverySnippetIsHere(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	here, err := os.ReadFile("readme_test.go")
	require.NoError(t, err)

	snippets := regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(string(readme), -1)
	require.NotEmpty(t, snippets)
	for _, snippet := range snippets {
		require.Contains(t, words(string(here)), words(snippet[1]))
	}
}
