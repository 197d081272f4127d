package keyspace_test

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

func handlesOf(s *keyspace.Scope) []any {
	return []any{s.Str("str0"), s.List("list0"), s.Hash("hash0"), s.Set("set0"), s.ZSet("zset0"), s.Bitmap("bits0"),
		s.HLL("hll0"), s.Geo("geo0"), s.Stream("stream0"), s.Stream("stream0").Group("g1")}
}

// callEach calls every method, with n for each integer and zero or nil for the rest,
// and gives check each error. With wait, a context is one that ends as it blocks.
func callEach(t *testing.T, receiver any, n int64, wait bool, before func(), check func(method string, err error)) {
	v := reflect.ValueOf(receiver)
	for method := range v.Type().Methods() {
		if method.Name == "Close" {
			continue
		}
		fn := v.Method(method.Index)
		var args []reflect.Value
		for in := range fn.Type().Ins() {
			arg := reflect.New(in).Elem()
			if arg.CanInt() {
				arg.SetInt(n)
			} else if wait && in == reflect.TypeFor[context.Context]() {
				ctx, cancel := context.WithCancel(background)
				arg.Set(reflect.ValueOf(engine.OnBlock(ctx, cancel)))
			}
			args = append(args, arg)
		}
		name, call := v.Type().String()+"."+method.Name, fn.Call
		if fn.Type().IsVariadic() {
			call = fn.CallSlice
		}
		before()
		assert.NotPanics(t, func() {
			if out := call(args); len(out) > 0 && out[len(out)-1].Type() == reflect.TypeFor[error]() {
				err, _ := out[len(out)-1].Interface().(error)
				check(name, err)
			}
		}, "%s with %d", name, n)
	}
}

func TestHandlesWithNoLiveScopeFail(t *testing.T) {
	db, closed := fresh(t), fresh(t)
	done(closed.Close())
	done(closed.Close())
	var ended *keyspace.Tx
	done(db.Update(func(tx *keyspace.Tx) error { ended = tx; return nil }))

	receivers := []any{new(keyspace.DB), new(keyspace.Tx), new(keyspace.Subscription[keyspace.Message]), ended, closed}
	for _, s := range []*keyspace.Scope{&ended.Scope, &closed.Scope, &db.Select(-1).Scope} {
		receivers = append(receivers, handlesOf(s)...)
	}
	for _, handle := range handlesOf(&db.Scope) {
		receivers = append(receivers, reflect.Zero(reflect.TypeOf(handle)).Interface())
	}
	for _, receiver := range receivers {
		callEach(t, receiver, 1, true, func() {}, func(method string, err error) { assert.Error(t, err, method) })
	}

	assert.ErrorIs(t, keyspace.Str{}.Set("x"), keyspace.ErrInvalid)
	assert.ErrorIs(t, db.Str("a").In(nil).Set("x"), keyspace.ErrInvalid)
	assert.ErrorIs(t, closed.Str("a").Set("x"), keyspace.ErrClosed)
	assert.ErrorIs(t, db.Select(16).Str("a").Set("x"), keyspace.ErrNoDatabase)
	assert.ErrorIs(t, failure2(db.List("a").Move(keyspace.Front, ended.List("b"), keyspace.Back)), keyspace.ErrTxDone)
	assert.ErrorIs(t, failure(db.Set("a").Move("m", closed.Set("b"))), keyspace.ErrInvalid)
	done(db.Update(func(tx *keyspace.Tx) error {
		assert.ErrorIs(t, ended.Str("a").Set("x"), keyspace.ErrTxDone)
		assert.ErrorIs(t, closed.Str("a").In(tx).Set("x"), keyspace.ErrInvalid)
		return nil
	}))
	assert.Zero(t, good(db.Len()))
}

func TestNilAndExtremeArgumentsDoNotPanic(t *testing.T) {
	db := fresh(t)
	workload.New(5).Fill(db, 1500)
	for _, n := range []int64{0, -1, math.MaxInt, math.MinInt} {
		callEach(t, fresh(t), n, n != 0, func() {}, func(string, error) {})
		for _, handle := range handlesOf(&db.Select(5).Scope) {
			refill := func() {
				for _, name := range good(db.Keys("*0")) {
					good(db.Key(name).Copy(name, keyspace.CopyOptions{DB: just(5), Replace: true}))
				}
			}
			callEach(t, handle, n, n != 0, refill, func(string, error) {})
		}
	}
}

func TestLimits(t *testing.T) {
	db := fresh(t)
	s := db.Str("s")
	assert.Equal(t, keyspace.MaxStringLen, good(s.SetRange(keyspace.MaxStringLen-1, "x")))
	assert.Less(t, db.Stats().Memory, int64(1<<20))
	good(db.Set("set").Add("m"))
	done(db.Str("long").Set(strings.Repeat("a", 20_000)))
	for _, err := range []error{
		failure(s.Append("x")),
		failure(s.SetRange(math.MaxInt, "x")),
		failure(db.Set("set").Choices(keyspace.MaxChoices + 1)),
		failure(db.Hash("h").Choices(math.MaxInt)),
		failure(db.ZSet("z").Choices(math.MaxInt)),
		failure2(db.LCS("s", "s")),
		failure2(db.LCS("long", "long")),
	} {
		assert.ErrorIs(t, err, keyspace.ErrTooLarge)
	}
	// As in Redis, only the first bit of a field must be within the limit.
	good(db.Bitmap("s").Fields(keyspace.SetField(bitmap.Field{Offset: math.MaxUint32, Width: 32}, 1, bitmap.Wrap)))
	require.Equal(t, keyspace.MaxStringLen+4, good(s.Len()))

	done(db.Str(strings.Repeat("a", 500)).Set(""))
	assert.Empty(t, good(db.Keys(strings.Repeat("a*", 100)+"b")))

	assert.ErrorIs(t, s.Expiring(0).Set("x"), keyspace.ErrInvalid)
	assert.ErrorIs(t, db.ZSet("z").Capped(0).Bump("x"), keyspace.ErrInvalid)
	assert.ErrorIs(t, failure(db.List("l").Capped(-1).PushBack("x")), keyspace.ErrInvalid)
}
