package command

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// keyUses are Redis's flags for what commands do to their first key and, where that
// differs, to their others. A command that is not here reads its keys ("RO access"), or
// if it may write, reads and changes them ("RW access update").
var keyUses = []struct{ first, others, commands string }{
	{"RO", "", "exists hexists hlen hstrlen llen memory|usage object|encoding object|freq object|idletime " +
		"object|refcount scard sismember strlen touch type watch xlen zcard"},
	{"RO access", "", "xreadgroup"},
	{"RO access", "OW update", "copy georadius georadiusbymember sort"},
	{"OW insert", "", "msetnx setnx"},
	{"OW update", "", "mset msetex psetex restore setex"},
	{"OW update", "RO access", "bitop geosearchstore sdiffstore sinterstore sunionstore zdiffstore zinterstore zrangestore zunionstore"},
	{"RM delete", "", "del unlink"},
	{"RW access", "", "pfcount"},
	{"RW access delete", "", "blmpop blpop brpop bzmpop bzpopmax bzpopmin getdel hgetdel lmpop lpop rpop spop zmpop zpopmax zpopmin"},
	{"RW access delete", "OW insert", "renamenx"},
	{"RW access delete", "OW update", "rename"},
	{"RW access delete", "RW insert", "blmove brpoplpush lmove rpoplpush smove"},
	{"RW access insert", "RO access", "pfmerge"},
	{"RW access update variable_flags", "", "bitfield set"},
	{"RW delete", "", "hdel lrem ltrim srem xautoclaim xdel xdelex xgroup|delconsumer xgroup|destroy xtrim " +
		"zrem zremrangebylex zremrangebyrank zremrangebyscore"},
	{"RW delete variable_flags", "", "delex"},
	{"RW insert", "", "append hsetnx linsert lpush lpushx pfadd rpush rpushx sadd xgroup|create xgroup|createconsumer"},
	{"RW update", "", "expire expireat geoadd hexpire hexpireat hmset hpersist hpexpire hpexpireat hset hsetex lset " +
		"persist pexpire pexpireat setrange xack xadd xcfgset xclaim xgroup|setid xidmprecord xnack xsetid zadd"},
	{"RW update delete", "", "xackdel"},
	{"not_key", "", "spublish ssubscribe sunsubscribe"},
}

// keyFlags returns what the command may do to its first key, and to its others.
func (c *Command) keyFlags() (first, others string) {
	if i, ok := keyUseOf()[c.Name]; ok {
		return keyUses[i].first, cmp.Or(keyUses[i].others, keyUses[i].first)
	}
	if c.mayWrite() {
		return "RW access update", "RW access update"
	}
	return "RO access", "RO access"
}

var keyUseOf = sync.OnceValue(func() map[string]int {
	positions := map[string]int{}
	for i, use := range keyUses {
		for name := range strings.FieldsSeq(use.commands) {
			positions[name] = i
		}
	}
	return positions
})

// keyFlagsFor is keyFlags for one call, whose options may narrow them.
func (c *Command) keyFlagsFor(words []string) (first, others string) {
	has := func(from int, options ...string) bool {
		return slices.ContainsFunc(words[from:], func(word string) bool { return slices.Contains(options, lower(word)) })
	}
	switch {
	case c.Name == "set" && has(3, "get"), c.Name == "bitfield" && has(2, "set", "incrby"):
		return "RW access update", ""
	case c.Name == "set" && has(3, "ifeq", "ifne", "ifdeq", "ifdne"):
		return "RW update", ""
	case c.Name == "set":
		return "OW update", ""
	case c.Name == "bitfield":
		return "RO access", ""
	case c.Name == "delex" && len(words) > 2:
		return "RW delete", ""
	case c.Name == "delex":
		return "RM delete", ""
	}
	return c.keyFlags()
}
