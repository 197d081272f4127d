package command

import (
	"cmp"
	"math"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

func (c *Call) key() keyspace.Key { return c.db.Key(c.next()) }

func del(c *Call) error       { return c.replyInt(c.db.Delete(c.rest()...)) }
func exists(c *Call) error    { return c.replyInt(c.db.Exists(c.rest()...)) }
func keys(c *Call) error      { return c.replyStrings(c.db.Keys(c.next())) }
func randomkey(c *Call) error { return c.replyBulkOrNull(c.db.RandomKey()) }
func rename(c *Call) error    { return c.replyOK(c.key().Rename(c.next())) }
func renamenx(c *Call) error  { return c.replyFlag(c.key().RenameIfAbsent(c.next())) }
func dbsize(c *Call) error    { return c.replyInt(c.db.Len()) }

// touch is a use of the keys even under CLIENT NO-TOUCH.
func touch(c *Call) error {
	caller := &c.session.caller
	defer func(was bool) { caller.NoTouch = was }(caller.NoTouch)
	caller.NoTouch = false
	return c.replyInt(c.db.Touch(c.rest()...))
}

func typeCommand(c *Call) error {
	t, err := c.key().Type()
	c.out.Status(string(t))
	return err
}

func move(c *Call) error {
	key, db := c.key(), c.database()
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(key.MoveTo(db))
}

func copyCommand(c *Call) error {
	key, to := c.key(), c.next()
	var options keyspace.CopyOptions
	for c.more() {
		switch c.option() {
		case "replace":
			options.Replace = true
		case "db":
			options.DB = some(c.database())
		default:
			return errSyntax
		}
	}
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(key.Copy(to, options))
}

func flushdb(c *Call) error  { return c.flush(c.db.Flush) }
func flushall(c *Call) error { return c.flush(c.db.FlushAll) }

func (c *Call) flush(native func() error) error {
	_ = c.accept("sync") || c.accept("async") // either way it takes O(1)
	if err := c.done(); err != nil {
		return err
	}
	err := native()
	c.pushesFirst() // a client's cache is empty by the time that it has the reply
	return c.replyOK(err)
}

func swapdb(c *Call) error {
	var dbs [2]int
	for i, wrong := range [...]resp.Error{"ERR invalid first DB index", "ERR invalid second DB index"} {
		n, ok := number.ParseInt(c.next())
		if !ok || n < math.MinInt32 || n > math.MaxInt32 {
			return wrong
		}
		dbs[i] = int(n)
	}
	return c.replyOK(c.db.Swap(dbs[0], dbs[1]))
}

func sortCommand(c *Call) error {
	source := c.next()
	var options keyspace.SortOptions
	var target keyspace.Maybe[string]
	for c.more() {
		switch option := c.option(); {
		case option == "asc", option == "desc":
			options.Desc = option == "desc"
		case option == "alpha":
			options.Alpha = true
		case option == "limit" && len(c.args) >= 2:
			options.Offset, options.Count = c.int(), some(c.int())
		case option == "store" && c.command.Flags&Write != 0:
			target = some(c.next())
		case option == "by":
			options.By = cmp.Or(c.next(), "nosort") // natively, no pattern means the elements
		case option == "get":
			options.Get = append(options.Get, c.next())
		default:
			return errSyntax
		}
	}
	if c.session.inScript && options.By != "" && !strings.Contains(options.By, "*") {
		// What a script does should not depend on a set's order.
		if t, _ := c.db.Key(source).Type(); t == keyspace.TypeSet {
			options.By, options.Alpha = "", true
		}
	}
	switch {
	case c.err != nil:
		return c.err
	case target.OK:
		c.err = c.replyInt(c.db.List(target.Value).StoreSort(source, options))
	default:
		c.err = c.replyMaybeStrings(c.db.Key(source).Sort(options))
	}
	return reword(c.err, keyspace.ErrNotFloat, "ERR One or more scores can't be converted into double")
}
