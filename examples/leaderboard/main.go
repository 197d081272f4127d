// Command leaderboard ranks players by points.
//
//	go run ./examples/leaderboard [-around NAME] [FILE]
//
// Each line of FILE is a name, which scores one point, or a name, a tab and
// points. A FILE of - is standard input. It prints place, name and points for
// the top ten, or for NAME and its neighbours. With no FILE it plays a million
// generated players, and also prints how fast that went.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/kermes/kermes/zset"
)

const (
	topSize    = 10
	neighbours = 3 // on each side
)

// board has exact scores, in millionths of a point.
type board = zset.Set[string, points]

func main() {
	if err := run(os.Args[1:], os.Stdin, os.Stdout, 1_000_000); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "leaderboard:", err)
		os.Exit(1)
	}
}

func run(args []string, stdin io.Reader, out io.Writer, generated int) error {
	flags := flag.NewFlagSet("leaderboard [-around NAME] [FILE]", flag.ContinueOnError)
	around := flags.String("around", "", "show the neighbours of the player `NAME`, and not the top ten")
	var files []string
	for { // flags may follow the file
		if err := flags.Parse(args); err != nil {
			return err
		}
		if flags.NArg() == 0 {
			break
		}
		files, args = append(files, flags.Arg(0)), flags.Args()[1:]
	}

	// Of two players on equal points, the one who got there first is listed first.
	players := zset.New[string, points](zset.Options{Ties: zset.FirstCome})
	var rates string
	var err error
	switch {
	case len(files) > 1:
		err = fmt.Errorf("one file at most, not %q", files)
	case len(files) == 0:
		rates, err = play(players, generated)
	case files[0] == "-":
		err = read(players, "standard input", stdin)
	default:
		err = readFile(players, files[0])
	}
	if err != nil {
		return err
	}

	shown := players.Top(topSize)
	if *around != "" {
		name := cleanName(*around)
		if !players.Contains(name) {
			return fmt.Errorf("no player is named %q", name)
		}
		shown = players.Around(name, neighbours)
	}
	for name, score := range shown {
		place, _ := players.Place(name)
		if _, err := fmt.Fprintf(out, "%d\t%s\t%s\n", place, name, score); err != nil {
			return err
		}
	}
	_, err = io.WriteString(out, rates)
	return err
}
