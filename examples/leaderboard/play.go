package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// play fills the board with n generated players, and returns a report of how
// many operations of each kind it did in a second.
func play(players inMemory, n int) (rates string, err error) {
	rng := rand.New(rand.NewPCG(1, 2))
	names := make([]string, n)
	for i := range names {
		names[i] = "player:" + strconv.Itoa(i+1)
	}
	rates = fmt.Sprintf("\n%d players, in millions of operations a second:\n", n)
	for _, step := range []struct {
		name string
		do   func(player string)
	}{
		{"add", func(player string) { _, err = players.Add(player, points(rng.IntN(1e6))*onePoint) }},
		{"increment", func(player string) { _, err = players.Incr(player, points(1+rng.IntN(1e4))*onePoint) }},
		{"rank", func(player string) { players.RevRank(player) }},
		{"top ten", func(string) {
			for range players.Top(topSize) {
			}
		}},
	} {
		start := time.Now()
		for _, player := range names {
			if step.do(player); err != nil {
				return "", err
			}
		}
		rates += fmt.Sprintf("%-10s %5.1f\n", step.name, float64(n)/1e6/time.Since(start).Seconds())
	}
	return rates, nil
}
