package keyspace_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
)

// drain closes a subscription, and returns what was queued.
func drain[T any](sub *keyspace.Subscription[T]) (items []T) {
	sub.Close()
	for item, err := sub.Receive(background); err == nil; item, err = sub.Receive(background) {
		items = append(items, item)
	}
	return items
}

func TestPublish(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		news, all := good(db.Subscribe("news", "news")), good(db.Select(1).SubscribePatterns("n*"))
		assert.Equal(t, 2, good(db.Publish("news", "1")))
		assert.Zero(t, good(db.Publish("other", "unheard")))
		for _, outcome := range []error{errChanged, nil} {
			_ = db.Update(func(tx *keyspace.Tx) error { assert.Equal(t, 1, good(tx.Publish("now", "2"))); return outcome })
		}
		assert.Equal(t, []keyspace.Message{{Channel: "news", Pattern: "n*", Payload: "1"}, {Channel: "now", Pattern: "n*", Payload: "2"}}, drain(all))
		assert.Equal(t, keyspace.Message{Channel: "news", Payload: "1"}, good(news.Receive(background)))

		receive := func() (any, error) { m, err := news.Receive(background); return m.Payload, err }
		next := begin(receive)
		assert.Equal(t, 1, good(db.Publish("news", "3")))
		assert.Equal(t, "3", next())
		next = begin(receive)
		done(db.Close())
		assert.Equal(t, keyspace.ErrClosed, next())
	})
}

func TestASlowSubscriberIsCutOff(t *testing.T) {
	db, _ := frozen(t, keyspace.Options{SubscriberBuffer: 5500})
	slow, quick := good(db.Subscribe("c")), good(db.Subscribe("c"))
	for range 100 {
		good(db.Publish("c", kilobyte))
		good(quick.Receive(background))
	}
	assert.Len(t, drain(slow), 5)
	assert.ErrorIs(t, failure(slow.Receive(background)), keyspace.ErrSlowSubscriber)
}

func TestEvents(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{})
	sub := good(db.SubscribeEvents("k*"))
	done(db.Str("other").Set("x"))
	done(db.Select(1).Str("k").Set("x"))
	good(db.List("k").Capped(1).PushBack("a", "b"))
	found(db.List("k").PopFront())
	done(db.Str("k").Expiring(time.Second).Set("x"))
	done(db.Key("k").Rename("k2"))
	clock.Advance(time.Second)
	var got []string
	for _, e := range drain(sub) {
		got = append(got, e.Name+" "+e.Key)
	}
	assert.Equal(t, []string{"rpush k", "ltrim k", "lpop k", "del k", "set k", "expire k", "rename_from k", "rename_to k2", "expired k2"}, got)
}

func TestSubscribersLeaveInAnyOrder(t *testing.T) {
	db := fresh(t)
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2}} {
		subs := []*keyspace.Subscription[keyspace.Message]{good(db.Subscribe("c", "c")), good(db.Subscribe("c")), good(db.Subscribe("c", "c"))}
		for gone, i := range order {
			assert.Equal(t, len(subs)-gone, good(db.Publish("c", "x")))
			assert.Len(t, drain(subs[i]), gone+1)
		}
		assert.Zero(t, good(db.Publish("c", "x")))
	}
}
