package command

import (
	"math"
)

func ping(c *Call) error {
	switch len(c.args) {
	case 0:
		c.out.Status("PONG")
		return nil
	case 1:
		return echo(c)
	}
	return c.command.wrongArity()
}

func echo(c *Call) error { return c.replyBulk(c.next(), nil) }

func quit(c *Call) error {
	c.session.quitting = true
	return c.replyOK(nil)
}

// database reads the number of a database.
func (c *Call) database() int {
	db := c.intBetween(math.MinInt32, math.MaxInt32)
	c.failIf(db < 0 || db >= c.session.host.engine().Databases(), errNoDatabase)
	return db
}

func selectCommand(c *Call) error {
	db := c.database()
	if c.err != nil {
		return c.err
	}
	c.session.selectDB(db)
	return c.replyOK(nil)
}

func hello(c *Call) error {
	c.session.setProtocol(c.accept("3"))
	c.out.Map(0)
	return nil
}
