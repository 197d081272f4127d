package command

import (
	"context"
	"time"
)

// popArgs are the arguments of a pop from the first of several lists or sorted sets.
type popArgs struct {
	names   []string
	count   int
	timeout time.Duration
}

// blockingPopArgs reads keys and then a timeout, as BLPOP has them.
func (c *Call) blockingPopArgs() popArgs {
	return popArgs{names: c.take(len(c.args) - 1), count: 1, timeout: c.timeoutSeconds()}
}

// multiPopArgs reads the arguments of LMPOP, ZMPOP and their blocking forms.
func multiPopArgs[End any](c *Call, readEnd func() End) (args popArgs, end End) {
	var timeout []string
	if c.command.Flags&Blocking != 0 {
		timeout = c.take(1) // it comes first, but is checked last
	}
	args.names = c.take(c.intAtLeast(1, "ERR numkeys should be greater than 0"))
	end, args.count = readEnd(), 1
	if c.accept("count") {
		args.count = c.intAtLeast(1, "ERR count should be greater than 0")
	}
	if c.done() == nil && timeout != nil {
		c.args = timeout
		args.timeout = c.timeoutSeconds()
	}
	return args, end
}

// popper is a native pop from several keys, in its two forms.
type popper[End, T any] struct {
	now  func(end End, n int, names ...string) (string, []T, error)
	wait func(ctx context.Context, end End, n int, names ...string) (string, []T, error)
}

// run pops, waiting if the command is one that blocks, and has reply write what it got.
func (p popper[End, T]) run(c *Call, args popArgs, end End, reply func(name string, popped []T)) (err error) {
	var name string
	var popped []T
	switch {
	case c.err != nil:
		return c.err
	case c.command.Flags&Blocking == 0:
		name, popped, err = p.now(end, args.count, args.names...)
	default:
		err = c.block(args.timeout, func(ctx context.Context) (err error) {
			name, popped, err = p.wait(ctx, end, args.count, args.names...)
			return err
		})
	}
	if len(popped) == 0 {
		c.out.NullArray()
	} else {
		reply(name, popped)
	}
	return err
}
