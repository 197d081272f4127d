package fakeclock_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace/internal/fakeclock"
)

func TestTimersFollowTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock, fired := fakeclock.Frozen(time.Unix(0, 0)), make(chan int, 4)
		var stops []func() bool
		for i, seconds := range []time.Duration{2, 1, 1, 5} {
			stops = append(stops, clock.AfterFunc(seconds*time.Second, func() { fired <- i }))
		}
		assert.True(t, stops[2]())
		time.Sleep(time.Hour)
		assert.Empty(t, fired)

		clock.Advance(2 * time.Second)
		assert.Len(t, fired, 2)
		assert.Equal(t, []int{1, 0}, []int{<-fired, <-fired})
		assert.False(t, stops[0]())

		clock.Resume()
		assert.Equal(t, 3, <-fired)
		assert.Equal(t, int64(5), clock.Now().Unix())
	})
}
