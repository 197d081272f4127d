package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace/redistest"
)

func TestEveryCommandIsTimed(t *testing.T) {
	timed := []string{"object|freq"} // it needs an LFU policy, and is the call of OBJECT IDLETIME
	for _, family := range families {
		for _, o := range newFixture(family, shapes[0], 10).ops() {
			timed = append(timed, o.commands()...)
		}
	}
	commands := redistest.New(t).Do("COMMAND", "LIST").Strings()
	for _, name := range commands {
		head, sub, _ := strings.Cut(name, "|")
		hasSubcommands := slices.Contains(commands, name+"|help")
		if !slices.Contains(untimed, head) && sub != "help" && !hasSubcommands {
			assert.Contains(t, timed, name)
		}
	}
}

func TestEachCallDoesWhatItsCommandDoes(t *testing.T) {
	for _, family := range families {
		f := newFixture(family, shapes[0], 10)
		f.keys, f.hasOther = 1, true
		for _, o := range f.ops() {
			if o.keyspace == nil {
				continue
			}
			f.turn = 0
			b := f.batchOf(o, 2)
			var dumps []string
			for _, v := range []via{viaKeyspace, viaProtocol} {
				srv := redistest.New(t)
				srv.Freeze()
				srv.SetTime(someDay.AddDate(-1, 0, 0))
				c := &contender{via: v, db: srv.DB(), wire: newWire(must1(srv.Dial(ctx, "tcp", redistest.DialAddr)))}
				c.load(f)
				c.run(f, b)
				dumps = append(dumps, srv.Dump())
			}
			assert.Equal(t, dumps[1], dumps[0], f.path(o))
		}
	}
}
