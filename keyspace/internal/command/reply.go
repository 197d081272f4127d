package command

import (
	"github.com/kermes/kermes/keyspace"
)

// Each reply method takes what a native call returns, and returns its error. What a
// handler wrote before it returns an error is dropped.

func (c *Call) replyOK(err error) error {
	c.out.OK()
	return err
}

func (c *Call) replyNull() error {
	c.out.Null()
	return nil
}

func (c *Call) replyInt(n int, err error) error {
	c.out.Int(n)
	return err
}

func (c *Call) replyInt64(n int64, err error) error {
	c.out.Int64(n)
	return err
}

func (c *Call) replyFlag(on bool, err error) error {
	c.out.Flag(on)
	return err
}

func (c *Call) replyBulk(text string, err error) error {
	c.out.Bulk(text)
	return err
}

func (c *Call) replyBulkOrNull(text string, ok bool, err error) error {
	if !ok {
		c.out.Null()
		return err
	}
	return c.replyBulk(text, err)
}

func (c *Call) replyIntOrNull(n int, ok bool, err error) error {
	if !ok {
		c.out.Null()
		return err
	}
	return c.replyInt(n, err)
}

func (c *Call) replyStrings(texts []string, err error) error {
	c.out.Strings(texts...)
	return err
}

func (c *Call) replySet(members []string, err error) error {
	c.out.Set(len(members))
	for _, member := range members {
		c.out.Bulk(member)
	}
	return err
}

func (c *Call) replyMaybeStrings(texts []keyspace.Maybe[string], err error) error {
	writeMaybes(c, texts, c.out.Bulk)
	return err
}

// writeArray writes an array, each element with write.
func writeArray[T any](c *Call, elements []T, write func(T)) {
	c.out.Array(len(elements))
	for _, element := range elements {
		write(element)
	}
}

// writeMaybes is writeArray with a null for each element that is missing.
func writeMaybes[T any](c *Call, elements []keyspace.Maybe[T], write func(T)) {
	writeArray(c, elements, func(element keyspace.Maybe[T]) {
		if element.OK {
			write(element.Value)
		} else {
			c.out.Null()
		}
	})
}

// writePairs writes elements of two replies each: as an array of pairs if nested,
// and otherwise as one flat array.
func writePairs[T any](c *Call, elements []T, nested bool, write func(T)) {
	if !nested {
		c.out.Array(2 * len(elements))
	} else {
		c.out.Array(len(elements))
	}
	for _, element := range elements {
		if nested {
			c.out.Array(2)
		}
		write(element)
	}
}

// replyHelp answers a HELP subcommand.
func (c *Call) replyHelp(lines ...string) error {
	writeArray(c, lines, c.out.Status)
	return nil
}
