package engine

// Caller is a client of a server, on whose behalf a Scope runs its operations.
// Its owner may change it between them.
type Caller struct {
	// Now is about when the present operation began, in Unix milliseconds. It gives
	// keys an idle time where the settings keep none, without a look at the clock.
	Now int64
	// NoTouch leaves keys' idle times and frequencies as they are.
	NoTouch bool
	// Unlimited lets a transaction that it is in pass the memory limit.
	Unlimited bool
	// Primary is set for the server that the engine follows: see [Engine.Follow].
	Primary bool
	// Dialect is the kind of that primary.
	Dialect Dialect
	// Served, unless nil, is called as another goroutine completes the caller's
	// wait, before the commit. The rules for an Observer's functions hold for it.
	Served func()
}

// For returns s on behalf of a caller.
func (s *Scope) For(caller *Caller) Scope {
	with := *s
	with.caller = caller
	return with
}

func (c *Caller) access() access {
	return access(max(c.Now, 0))<<(sequenceBits+frequencyBits) | initialFrequency
}
