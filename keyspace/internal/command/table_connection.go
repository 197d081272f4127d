package command

func init() {
	register("connection", []Command{
		{Name: "auth", Arity: -2, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy, run: auth},
		{Name: "client", Arity: -2},
		{Name: "client|caching", Arity: 3, Flags: NoScript | Loading | Stale, run: clientCaching},
		{Name: "client|getname", Arity: 2, Flags: NoScript | Loading | Stale, run: clientGetName},
		{Name: "client|getredir", Arity: 2, Flags: NoScript | Loading | Stale, run: clientGetRedir},
		{Name: "client|help", Arity: 2, Flags: Loading | Stale, run: clientHelp},
		{Name: "client|id", Arity: 2, Flags: NoScript | Loading | Stale, run: clientID},
		{Name: "client|info", Arity: 2, Flags: NoScript | Loading | Stale, run: clientInfo},
		{Name: "client|kill", Arity: -3, Flags: Admin | NoScript | Loading | Stale, run: clientKill},
		{Name: "client|list", Arity: -2, Flags: Admin | NoScript | Loading | Stale, run: clientList},
		{Name: "client|no-evict", Arity: 3, Flags: Admin | NoScript | Loading | Stale, run: clientNoEvict},
		{Name: "client|no-touch", Arity: 3, Flags: NoScript | Loading | Stale, run: clientNoTouch},
		{Name: "client|pause", Arity: -3, Flags: Admin | NoScript | Loading | Stale, run: clientPause},
		{Name: "client|reply", Arity: 3, Flags: NoScript | Loading | Stale, run: clientReply},
		{Name: "client|setinfo", Arity: 4, Flags: NoScript | Loading | Stale, run: clientSetInfo},
		{Name: "client|setname", Arity: 3, Flags: NoScript | Loading | Stale, run: clientSetName},
		{Name: "client|tracking", Arity: -3, Flags: NoScript | Loading | Stale, run: clientTracking},
		{Name: "client|trackinginfo", Arity: 2, Flags: NoScript | Loading | Stale, run: clientTrackingInfo},
		{Name: "client|unblock", Arity: -3, Flags: Admin | NoScript | Loading | Stale, run: clientUnblock},
		{Name: "client|unpause", Arity: 2, Flags: Admin | NoScript | Loading | Stale, run: clientUnpause},
		{Name: "echo", Arity: 2, Flags: Loading | Stale | Fast, run: echo},
		{Name: "hello", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy, run: hello},
		{Name: "ping", Arity: -1, Flags: Fast | WhileSubscribed, run: ping},
		{Name: "quit", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy | Immediate | WhileSubscribed, run: quit},
		{Name: "reset", Arity: 1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy | Immediate | WhileSubscribed, run: reset},
		{Name: "select", Arity: 2, Flags: Loading | Stale | Fast, Native: "DB.Select", run: selectCommand},
	})
}
