package command

func init() {
	const runs = NoScript | Stale | SkipMonitor | NoMandatoryKeys
	keys := Keys{More: counted(2, 1)}
	register("scripting", []Command{
		{Name: "eval", Arity: -3, Flags: runs, Keys: keys, run: eval},
		{Name: "eval_ro", Arity: -3, Flags: ReadOnly | runs, Keys: keys, run: eval},
		{Name: "evalsha", Arity: -3, Flags: runs, Keys: keys, run: evalsha},
		{Name: "evalsha_ro", Arity: -3, Flags: ReadOnly | runs, Keys: keys, run: evalsha},
		{Name: "fcall", Arity: -3, Flags: runs, Keys: keys, run: fcall},
		{Name: "fcall_ro", Arity: -3, Flags: ReadOnly | runs, Keys: keys, run: fcall},
		{Name: "function", Arity: -2},
		{Name: "function|delete", Arity: 3, Flags: Write | NoScript, run: functionDelete},
		{Name: "function|dump", Arity: 2, Flags: NoScript, run: functionDump},
		{Name: "function|flush", Arity: -2, Flags: Write | NoScript, run: functionFlush},
		{Name: "function|help", Arity: 2, Flags: Loading | Stale, run: functionHelp},
		{Name: "function|kill", Arity: 2, Flags: NoScript | AllowBusy, run: functionKill},
		{Name: "function|list", Arity: -2, Flags: NoScript, run: functionList},
		{Name: "function|load", Arity: -3, Flags: Write | DenyOOM | NoScript, run: functionLoad},
		{Name: "function|restore", Arity: -3, Flags: Write | DenyOOM | NoScript, run: functionRestore},
		{Name: "function|stats", Arity: 2, Flags: NoScript | AllowBusy, run: functionStats},
		{Name: "script", Arity: -2},
		{Name: "script|debug", Arity: 3, Flags: NoScript, run: scriptDebug},
		{Name: "script|exists", Arity: -3, Flags: NoScript, run: scriptExists},
		{Name: "script|flush", Arity: -2, Flags: NoScript, run: scriptFlush},
		{Name: "script|help", Arity: 2, Flags: Loading | Stale, run: scriptHelp},
		{Name: "script|kill", Arity: 2, Flags: NoScript | AllowBusy, run: scriptKill},
		{Name: "script|load", Arity: 3, Flags: NoScript | Stale, run: scriptLoad},
	})
}
