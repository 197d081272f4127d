package command

import (
	"context"
	"math"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/list"
)

func (c *Call) list() keyspace.List { return c.db.List(c.next()) }

func (c *Call) end() keyspace.End {
	option := c.option()
	c.failIf(option != "left" && option != "right", errSyntax)
	return option == "right"
}

func llen(c *Call) error   { return c.replyInt(c.list().Len()) }
func lpush(c *Call) error  { return c.replyInt(c.list().PushFront(c.rest()...)) }
func rpush(c *Call) error  { return c.replyInt(c.list().PushBack(c.rest()...)) }
func lpushx(c *Call) error { return c.replyInt(c.list().PushIfPresent(keyspace.Front, c.rest()...)) }
func rpushx(c *Call) error { return c.replyInt(c.list().PushIfPresent(keyspace.Back, c.rest()...)) }

func lindex(c *Call) error {
	key, i := c.list(), c.int()
	if c.err != nil {
		return c.keyFirst(key.Len, c.replyNull)
	}
	return c.replyBulkOrNull(key.At(i))
}

func lset(c *Call) error {
	key, i := c.list(), c.int()
	if c.err != nil {
		return c.keyFirst(key.Len, func() error { return keyspace.ErrNoKey })
	}
	return c.replyOK(key.Set(i, c.next()))
}

func lrange(c *Call) error {
	key, start, stop := c.list(), c.int(), c.int()
	if c.err != nil {
		return c.err
	}
	return c.replyStrings(key.Range(start, stop))
}

func ltrim(c *Call) error {
	key, start, stop := c.list(), c.int(), c.int()
	if c.err != nil {
		return c.err
	}
	_, err := key.Trim(start, stop)
	return c.replyOK(err)
}

func lrem(c *Call) error {
	key, count := c.list(), c.intBetween(-math.MaxInt64, math.MaxInt64)
	if c.err != nil {
		return c.err
	}
	return c.replyInt(key.Delete(c.next(), count))
}

func linsert(c *Call) error {
	key := c.list()
	insert := key.InsertAfter
	if c.accept("before") {
		insert = key.InsertBefore
	} else if !c.accept("after") {
		return errSyntax
	}
	length, ok, err := insert(c.next(), c.next())
	if !ok && length > 0 {
		length = -1
	}
	return c.replyInt(length, err)
}

func lpos(c *Call) error {
	key, value, search, many := c.list(), c.next(), list.Search{Count: 1}, false
	for c.more() {
		switch c.option() {
		case "rank":
			search.Rank = c.intBetween(-math.MaxInt64, math.MaxInt64)
			c.failIf(search.Rank == 0, "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative to start from the end of the list")
		case "count":
			search.Count, many = c.intAtLeast(0, "ERR COUNT can't be negative"), true
		case "maxlen":
			search.MaxLen = c.intAtLeast(0, "ERR MAXLEN can't be negative")
		default:
			return errSyntax
		}
	}
	if c.err != nil {
		return c.err
	}
	indexes, err := key.Positions(value, search)
	switch {
	case many:
		writeArray(c, indexes, c.out.Int)
	case len(indexes) > 0:
		c.out.Int(indexes[0])
	default:
		c.out.Null()
	}
	return err
}

func pop(end keyspace.End) func(*Call) error {
	return func(c *Call) error {
		key := c.list()
		switch {
		case len(c.args) > 1:
			return c.command.wrongArity()
		case len(c.args) == 0 && end == keyspace.Front:
			return c.replyBulkOrNull(key.PopFront())
		case len(c.args) == 0:
			return c.replyBulkOrNull(key.PopBack())
		}
		count := c.intAtLeast(0, errNotPositive)
		if c.err != nil {
			return c.err
		}
		popped, err := key.PopN(end, count)
		if popped == nil {
			c.out.NullArray()
			return err
		}
		return c.replyStrings(popped, err)
	}
}

func (c *Call) listPopper() popper[keyspace.End, string] {
	return popper[keyspace.End, string]{c.db.PopLists, c.db.PopListsWait}
}

func blockingPop(end keyspace.End) func(*Call) error {
	return func(c *Call) error {
		return c.listPopper().run(c, c.blockingPopArgs(), end, func(name string, popped []string) {
			c.out.Strings(name, popped[0])
		})
	}
}

func lmpop(c *Call) error {
	args, end := multiPopArgs(c, c.end)
	return c.listPopper().run(c, args, end, func(name string, popped []string) {
		c.out.Array(2)
		c.out.Bulk(name)
		c.out.Strings(popped...)
	})
}

func lmove(c *Call) error { return c.moveElement(c.list(), c.list(), c.end(), c.end()) }

func rpoplpush(c *Call) error {
	return c.moveElement(c.list(), c.list(), keyspace.Back, keyspace.Front)
}

// moveElement serves the blocking moves too, which have a timeout left to read.
func (c *Call) moveElement(source, target keyspace.List, from, to keyspace.End) error {
	if c.err == nil && c.command.Flags&Blocking == 0 {
		return c.replyBulkOrNull(source.Move(from, target, to))
	}
	timeout := c.timeoutSeconds()
	if c.err != nil {
		return c.err
	}
	var value string
	var moved bool
	err := c.block(timeout, func(ctx context.Context) (err error) {
		value, moved, err = source.MoveWait(ctx, from, target, to)
		return err
	})
	if !moved && !core(c.db).InTransaction() {
		c.out.NullArray()
		return err
	}
	return c.replyBulkOrNull(value, moved, err)
}
