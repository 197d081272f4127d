package redistest

import "time"

// Now returns the server's time. One clock drives TTLs, TIME, stream IDs, idle times
// and blocking timeouts. It runs by itself until Freeze.
func (s *Server) Now() time.Time { return s.clock.Now() }

// Advance moves the clock on. By the time it returns, what has come due has expired,
// and blocked commands whose timeouts have passed are on their way back.
func (s *Server) Advance(d time.Duration) { s.clock.Advance(d) }

// SetTime moves the clock to t, as Advance does.
func (s *Server) SetTime(t time.Time) { s.clock.Set(t) }

// Freeze stops the clock, so that only Advance and SetTime move it.
func (s *Server) Freeze() { s.clock.Freeze() }

// Resume lets the clock run on from where it stands.
func (s *Server) Resume() { s.clock.Resume() }
