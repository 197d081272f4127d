package command

func init() {
	register("connection", []Command{
		{Name: "auth", Arity: -2, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy, run: auth},
		{Name: "client", Arity: -2},
		{Name: "client|getname", Arity: 2, Flags: NoScript | Loading | Stale, run: clientGetName},
		{Name: "client|id", Arity: 2, Flags: NoScript | Loading | Stale, run: clientID},
		{Name: "client|setinfo", Arity: 4, Flags: NoScript | Loading | Stale, run: clientSetInfo},
		{Name: "client|setname", Arity: 3, Flags: NoScript | Loading | Stale, run: clientSetName},
		{Name: "echo", Arity: 2, Flags: Loading | Stale | Fast, run: echo},
		{Name: "hello", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy, run: hello},
		{Name: "ping", Arity: -1, Flags: Fast | WhileSubscribed, run: ping},
		{Name: "quit", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy | Immediate | WhileSubscribed, run: quit},
		{Name: "reset", Arity: 1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy | Immediate | WhileSubscribed, run: reset},
		{Name: "select", Arity: 2, Flags: Loading | Stale | Fast, Native: "DB.Select", run: selectCommand},
	})
}
