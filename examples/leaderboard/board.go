package main

import (
	"errors"
	"math"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

// board ranks players. Of two on equal points, the one who got there first is
// listed first.
type board interface {
	add(name string, gained points) error
	// together runs fn so that, if it fails, a later run sees nothing of it.
	together(fn func(board) error) error
	// rows returns a player and its neighbours, or for "" the top ten.
	rows(around string) ([]row, error)
}

type row struct {
	place  int
	name   string
	points points
}

// inMemory is a board that ends with the program.
type inMemory struct{ *zset.Set[string, points] }

func newInMemory() inMemory {
	return inMemory{zset.New[string, points](zset.Options{Ties: zset.FirstCome})}
}

func (b inMemory) add(name string, gained points) error {
	_, err := b.Incr(name, gained)
	return err
}

func (b inMemory) together(fn func(board) error) error { return fn(b) }

func (b inMemory) rows(around string) (rows []row, _ error) {
	shown := b.Top(topSize)
	if around != "" {
		shown = b.Around(around, neighbours)
	}
	for name, score := range shown {
		place, _ := b.Place(name)
		rows = append(rows, row{place, name, score})
	}
	return rows, nil
}

// stored is a board in a keyspace, or in one of its transactions.
type stored struct{ db *keyspace.Scope }

func (b stored) players() keyspace.ZSet { return b.db.ZSet("board").Ties(zset.FirstCome) }

// mostStored is within the range where a keyspace's float scores are exact.
const mostStored = 9e9 * onePoint

func (b stored) add(name string, gained points) error {
	return b.db.Update(func(tx *keyspace.Tx) error {
		total, err := b.players().In(tx).Incr(name, float64(gained))
		if max(math.Abs(float64(gained)), math.Abs(total)) > float64(mostStored) {
			return errors.New("a board in a directory holds up to 9 billion points for each player")
		}
		return err
	})
}

func (b stored) together(fn func(board) error) error {
	return b.db.Update(func(tx *keyspace.Tx) error { return fn(stored{&tx.Scope}) })
}

func (b stored) rows(around string) (rows []row, err error) {
	shown, err := b.players().Top(topSize)
	if around != "" {
		shown, err = b.players().Around(around, neighbours)
	}
	for _, player := range shown {
		place, _, err := b.players().Place(player.Member)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{place, player.Member, points(player.Score)})
	}
	return rows, err
}
