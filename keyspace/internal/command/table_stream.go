package command

func init() {
	subcommandKey := Keys{First: 2, Last: 2, Step: 1}
	register("stream", []Command{
		{Name: "xack", Arity: -4, Flags: Write | Fast, Keys: oneKey, Native: "Group.Ack", run: xack},
		{Name: "xackdel", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Group.AckDelete", run: xackdel},
		{Name: "xadd", Arity: -5, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Stream.AddWith", run: xadd},
		{Name: "xautoclaim", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Group.AutoClaim", run: needingGroup(xautoclaim)},
		{Name: "xcfgset", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "Stream.SetIdempotency", run: xcfgset},
		{Name: "xclaim", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Group.ClaimWith", run: needingGroup(xclaim)},
		{Name: "xdel", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Stream.Delete", run: xdel},
		{Name: "xdelex", Arity: -5, Flags: Write | Fast, Keys: oneKey, Native: "Stream.DeleteWith", run: xdelex},
		{Name: "xgroup", Arity: -2},
		{Name: "xgroup|create", Arity: -5, Flags: Write | DenyOOM, Keys: subcommandKey, Native: "Group.CreateWith", run: xgroup(xgroupCreate)},
		{Name: "xgroup|createconsumer", Arity: 5, Flags: Write | DenyOOM, Keys: subcommandKey, Native: "Group.CreateConsumer", run: xgroup(xgroupCreateConsumer)},
		{Name: "xgroup|delconsumer", Arity: 5, Flags: Write, Keys: subcommandKey, Native: "Group.DeleteConsumer", run: xgroup(xgroupDelConsumer)},
		{Name: "xgroup|destroy", Arity: 4, Flags: Write, Keys: subcommandKey, Native: "Group.Drop", run: xgroup(xgroupDestroy)},
		{Name: "xgroup|help", Arity: 2, Flags: Loading | Stale, run: xgroupHelp},
		{Name: "xgroup|setid", Arity: -5, Flags: Write, Keys: subcommandKey, Native: "Group.SetIDWith", run: xgroup(xgroupSetID)},
		{Name: "xidmprecord", Arity: 5, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Stream.RecordKey", run: xidmprecord},
		{Name: "xinfo", Arity: -2},
		{Name: "xinfo|consumers", Arity: 4, Flags: ReadOnly, Keys: subcommandKey, Native: "Group.Consumers", run: aboutGroup("ERR no such key", xinfoConsumers)},
		{Name: "xinfo|groups", Arity: 3, Flags: ReadOnly, Keys: subcommandKey, Native: "Stream.Groups", run: xinfoGroups},
		{Name: "xinfo|help", Arity: 2, Flags: Loading | Stale, run: xinfoHelp},
		{Name: "xinfo|stream", Arity: -3, Flags: ReadOnly, Keys: subcommandKey, Native: "Stream.Info", run: xinfoStream},
		{Name: "xlen", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Stream.Len", run: xlen},
		{Name: "xnack", Arity: -7, Flags: Write | Fast, Keys: oneKey, Native: "Group.NackWith", run: needingGroup(xnack)},
		{Name: "xpending", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "Group.Pending", run: needingGroup(xpending)},
		{Name: "xrange", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "Stream.Range", run: xrange},
		{Name: "xread", Arity: -4, Flags: ReadOnly | Blocking, Keys: Keys{More: streamKeys(1)}, Native: "DB.ReadStreamsWait", run: xread},
		{Name: "xreadgroup", Arity: -7, Flags: Write | Blocking, Keys: Keys{More: streamKeys(4)}, Native: "DB.ReadGroupsWait", run: xreadgroup},
		{Name: "xrevrange", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "Stream.RevRange", run: xrevrange},
		{Name: "xsetid", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Stream.SetLastID", run: xsetid},
		{Name: "xtrim", Arity: -4, Flags: Write, Keys: oneKey, Native: "Stream.Trim", run: xtrim},
	})
}
