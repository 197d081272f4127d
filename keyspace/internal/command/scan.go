package command

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/keyspace"
)

// cursor reads what C's strtoull does, but for a plain negative number.
func (c *Call) cursor() uint64 {
	arg := c.next()
	digits, negative := strings.CutPrefix(strings.TrimLeft(arg, number.Spaces), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	cursor, err := strconv.ParseUint(digits, 10, 64)
	n, plain := number.ParseInt(arg)
	if c.failIf(err != nil || plain && n < 0, "ERR invalid cursor"); negative {
		return -cursor
	}
	return cursor
}

// scanOptions reads the options of the four scans.
func (c *Call) scanOptions() (options keyspace.ScanOptions, noValues bool) {
	for c.more() {
		switch option := c.option(); {
		case option == "count":
			options.Count = c.int()
			c.failIf(options.Count < 1, errSyntax)
		case option == "match":
			options.Match = c.next()
			options.Literal = options.Match == ""
		case option == "type" && c.command.Name == "scan":
			options.Type = keyspace.Type(cmp.Or(c.option(), "none"))
		case option == "novalues":
			c.failIf(c.command.Name != "hscan", "ERR NOVALUES option can only be used in HSCAN")
			noValues = true
		default:
			c.fail(errSyntax)
		}
	}
	return options, noValues
}

// startPage writes a scan's reply up to its elements.
func (c *Call) startPage(next uint64) {
	c.out.Array(2)
	c.out.Bulk(strconv.FormatUint(next, 10))
}

func (c *Call) replyPage(page []string, next uint64, err error) error {
	c.startPage(next)
	return c.replyStrings(page, err)
}

func scan(c *Call) error {
	cursor := c.cursor()
	options, _ := c.scanOptions()
	if c.err != nil {
		return c.err
	}
	return c.replyPage(c.db.Scan(cursor, options))
}

// scanKey reads the rest of a scan of one key, and has page reply.
func (c *Call) scanKey(length func() (int, error), page func(cursor uint64, options keyspace.ScanOptions, noValues bool) error) error {
	cursor := c.cursor()
	if c.err != nil {
		return c.err
	}
	options, noValues := c.scanOptions()
	if c.err != nil {
		return c.keyFirst(length, func() error { return c.replyPage(nil, 0, nil) })
	}
	return page(cursor, options, noValues)
}

func sscan(c *Call) error {
	key := c.set()
	return c.scanKey(key.Len, func(cursor uint64, options keyspace.ScanOptions, _ bool) error {
		return c.replyPage(key.Scan(cursor, options))
	})
}

func hscan(c *Call) error {
	key := c.hash()
	return c.scanKey(key.Len, func(cursor uint64, options keyspace.ScanOptions, noValues bool) error {
		page, next, err := key.Scan(cursor, options)
		c.startPage(next)
		c.writeFields(page, !noValues, false)
		return err
	})
}

func zscan(c *Call) error {
	key := c.zset()
	return c.scanKey(key.Len, func(cursor uint64, options keyspace.ScanOptions, _ bool) error {
		page, next, err := key.Scan(cursor, options)
		c.startPage(next)
		writePairs(c, page, false, func(e keyspace.Scored) {
			c.out.Bulk(e.Member)
			c.out.Bulk(string(number.AppendFloat(nil, e.Score)))
		})
		return err
	})
}
