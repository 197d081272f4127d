// Command recentsearch keeps each user's last five searches for a day.
//
// Each line of standard input is a user, a space and a search. After each, it
// prints that user's history, newest first.
//
//	printf 'kim go\nkim redis\nkim go\n' | go run ./examples/recentsearch
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/kermes/kermes/keyspace"
)

const (
	kept     = 5
	lifetime = 24 * time.Hour
)

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "recentsearch:", err)
		os.Exit(1)
	}
}

func run(in io.Reader, out io.Writer) error {
	db := keyspace.New(nil)
	defer db.Close()

	lines := bufio.NewScanner(in)
	for number := 1; lines.Scan(); number++ {
		words := strings.Fields(lines.Text())
		if len(words) == 0 {
			continue
		}
		if len(words) == 1 {
			return fmt.Errorf("line %d: want a user and a search, got %q", number, words[0])
		}
		history, err := search(db, words[0], strings.Join(words[1:], " "))
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s: %s\n", words[0], strings.Join(history, ", ")); err != nil {
			return err
		}
	}
	return lines.Err()
}

// search records a term, and returns the user's history.
func search(db *keyspace.DB, user, term string) ([]string, error) {
	recent := db.ZSet("recent:" + user).Capped(kept).Expiring(lifetime)
	if err := recent.Bump(term); err != nil {
		return nil, err
	}
	entries, err := recent.Top(kept)
	history := make([]string, len(entries))
	for i, entry := range entries {
		history[i] = entry.Member
	}
	return history, err
}
