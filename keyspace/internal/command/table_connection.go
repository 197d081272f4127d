package command

func init() {
	register("connection", []Command{
		{Name: "echo", Arity: 2, Flags: Loading | Stale | Fast, run: echo},
		{Name: "hello", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy, run: hello},
		{Name: "ping", Arity: -1, Flags: Fast | WhileSubscribed, run: ping},
		{Name: "quit", Arity: -1, Flags: NoScript | Loading | Stale | Fast | NoAuth | AllowBusy | Immediate | WhileSubscribed, run: quit},
		{Name: "select", Arity: 2, Flags: Loading | Stale | Fast, Native: "DB.Select", run: selectCommand},
	})
}
