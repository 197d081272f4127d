// Command leaderboard ranks players by points.
//
//	go run ./examples/leaderboard [-around NAME] [-dir DIR] [FILE]
//
// Each line of FILE is a name, which scores one point, or a name, a tab and
// points. A FILE of - is standard input. It prints place, name and points for
// the top ten, or for NAME and its neighbours. With no FILE it plays a million
// generated players, and also prints how fast that went.
//
// With -dir, the points are added to the board that DIR holds, and with no FILE
// that board is shown. A file is scored all or nothing; standard input is scored
// line by line. What has been scored survives kill -9.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/kermes/kermes/keyspace"
)

const (
	topSize    = 10
	neighbours = 3 // on each side
)

func main() {
	if err := run(os.Args[1:], os.Stdin, os.Stdout, 1_000_000); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "leaderboard:", err)
		os.Exit(1)
	}
}

func run(args []string, stdin io.Reader, out io.Writer, generated int) (err error) {
	flags := flag.NewFlagSet("leaderboard [-around NAME] [-dir DIR] [FILE]", flag.ContinueOnError)
	around := flags.String("around", "", "show the neighbours of the player `NAME`, and not the top ten")
	dir := flags.String("dir", "", "keep the board in the directory `DIR`, from one run to the next")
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

	if len(files) > 1 {
		return fmt.Errorf("one file at most, not %q", files)
	}
	memory := newInMemory()
	var players board = memory
	if *dir != "" {
		db, openErr := keyspace.Open(*dir, nil)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		players = stored{&db.Scope}
	}

	var rates string
	switch {
	case len(files) == 0 && *dir == "":
		rates, err = play(memory, generated)
	case len(files) == 0:
	case files[0] == "-":
		err = read(players, "standard input", stdin)
	default:
		err = readFile(players, files[0])
	}
	if err == nil {
		err = show(out, players, cleanName(*around))
	}
	if err == nil {
		_, err = io.WriteString(out, rates)
	}
	return err
}

// readFile scores all of a file or none, so that it can be corrected and read
// again. A pipe can't be, so each of its lines counts as it comes.
func readFile(players board, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return players.together(func(players board) error { return read(players, path, file) })
	}
	return read(players, path, file)
}

func show(out io.Writer, players board, around string) error {
	rows, err := players.rows(around)
	if err != nil {
		return err
	}
	if len(rows) == 0 && around != "" {
		return fmt.Errorf("no player is named %q", around)
	}
	for _, row := range rows {
		if _, err := fmt.Fprintf(out, "%d\t%s\t%s\n", row.place, row.name, row.points); err != nil {
			return err
		}
	}
	return nil
}
