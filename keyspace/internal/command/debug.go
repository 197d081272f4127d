package command

import (
	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
)

// debug has the one subcommand that does not depend on Redis's insides.
func debug(c *Call) error {
	if !c.accept("set-active-expire") || len(c.args) != 1 {
		return resp.Error("ERR only DEBUG SET-ACTIVE-EXPIRE <0|1> is supported")
	}
	active, _ := number.ParseInt(c.next())
	c.session.host.engine().PauseSweeper(active == 0)
	return c.replyOK(nil)
}
