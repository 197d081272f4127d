package command

import (
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// A script goes through three stages. At first it is a transaction like any other, and
// costs no more. Once it is slow, other clients' commands wait for it in dispatch. Once
// it has run for busy-reply-threshold, they get BUSY, and may kill it.

const (
	slowAfter      = time.Millisecond
	slowAfterSteps = 100_000
)

const (
	errKilled  resp.Error = "ERR Script killed by user with SCRIPT KILL..."
	errStopped resp.Error = "ERR the script was undone, because the server is closing"

	errScriptBusy   resp.Error = "BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE."
	errFunctionBusy resp.Error = "BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE."
)

// scriptTimer tells how long a script has run. In a synctest bubble the clock stands still
// while any goroutine works, so there it counts instructions.
type scriptTimer struct {
	began   time.Time
	frozen  bool
	counted time.Duration // for the instructions, if frozen

	nextNap int64 // in steps
	nap     time.Duration
}

const (
	// frozenAfterSteps takes longer than a tick of any real clock.
	frozenAfterSteps = 4_000_000
	timePerStep      = 100 * time.Nanosecond

	napEverySteps = 200_000
	longestNap    = time.Hour
)

func (t *scriptTimer) elapsed(steps int64) time.Duration {
	passed := time.Since(t.began)
	if t.frozen = t.frozen || passed == 0 && steps >= frozenAfterSteps; t.frozen {
		t.counted = time.Duration(steps) * timePerStep
	}
	return max(passed, t.counted)
}

// Poll moves the script through its stages, and ends it if it must.
func (r *scriptRun) Poll(steps int64) error {
	elapsed := r.timer.elapsed(steps)
	if r.hold == nil {
		if elapsed < slowAfter && steps < slowAfterSteps {
			return nil
		}
		r.publish()
	}
	if r.stopped() {
		r.session.abandoned = errStopped
		return errStopped
	}
	threshold := milliseconds(r.session.host.settings.Load().busyMilli)
	switch {
	case r.state.Load() == scriptKilled:
		return errKilled
	case r.busy.Load():
		r.letClockRun(steps)
	case threshold > 0 && elapsed >= threshold:
		r.busy.Store(true)
		r.hold.MarkOverdue()
		close(r.decided)
	}
	return nil
}

func (r *scriptRun) stopped() bool {
	select {
	case <-r.hold.Closing():
		return true
	default:
		return r.session.host.scripting.stopped.Load()
	}
}

// letClockRun has a busy script sleep now and then, for ever longer, if it is in a bubble.
// Otherwise no timeout would ever pass, and synctest.Wait would not return.
func (r *scriptRun) letClockRun(steps int64) {
	t := &r.timer
	if !t.frozen || steps < t.nextNap {
		return
	}
	t.nextNap, t.nap = steps+napEverySteps, min(max(2*t.nap, time.Millisecond), longestNap)
	nap := time.NewTimer(t.nap)
	defer nap.Stop()
	select {
	case <-nap.C:
	case <-r.wake:
	case <-r.hold.Closing():
	}
}

func (r *scriptRun) rouse() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *scriptRun) busyReply() resp.Error {
	if r.isFunction() {
		return errFunctionBusy
	}
	return errScriptBusy
}

// sitOutScript waits for a slow script, and returns BUSY if that is what the command gets.
func (s *Session) sitOutScript(command *Command) error {
	for r := s.host.scripting.slow.Load(); r != nil; r = s.host.scripting.slow.Load() {
		// A script that has been killed is about to end.
		dying := r.state.Load() == scriptKilled
		if r.busy.Load() && !dying {
			if command.Flags&AllowBusy != 0 {
				return nil
			}
			return r.busyReply()
		}
		s.Flush()
		if <-r.decided; dying {
			<-r.hold.Ended()
		}
		s.holdPushes()
	}
	return nil
}

// kill ends the running function, or else the running script.
func (s *scripting) kill(function bool) error {
	r := s.slow.Load()
	switch {
	case r == nil:
		return resp.Error("NOTBUSY No scripts in execution right now.")
	case r.state.Load() != scriptWrote && r.isFunction() != function:
		return r.busyReply()
	case !r.state.CompareAndSwap(scriptOnlyRead, scriptKilled) && r.state.Load() == scriptWrote:
		return resp.Error("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
			"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
	}
	r.rouse()
	return nil
}

// StopScripts ends and undoes any script that runs for long, now and later. Call it before
// waiting for sessions to end.
func (h *Host) StopScripts() {
	h.scripting.stopped.Store(true)
	if r := h.scripting.slow.Load(); r != nil {
		r.rouse()
	}
}
