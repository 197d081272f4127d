package lua

import (
	"runtime"
	"runtime/metrics"

	"github.com/kermes/kermes/internal/resp"
)

// Limits on running. Those that Redis has too are the same.
const (
	maxCalls          = 20_000  // in progress at once
	maxStack          = 1 << 18 // values in all of them
	maxNesting        = 200     // calls through Go, such as pcall's
	maxResults        = 8000    // on the stack of one builtin
	maxCoroutines     = 10_000  // started and not finished
	maxCoroutineCalls = 500
	maxCoroutineStack = 1 << 15
	maxDataDepth      = 7995 // of a reply, JSON or MessagePack
	maxPatternDepth   = 5000
)

// Limits on source text. The compiler's time or memory grows fast with each.
const (
	maxSource       = 4 << 20
	maxSyntaxDepth  = 1000
	maxFunctions    = 10_000
	maxConstantWork = 200_000_000 // comparisons, since the compiler searches constants one by one
	maxLocals       = 200
	maxUpvalues     = 60
)

// sizes are the limits that take long to reach, so tests lower them.
var sizes = struct {
	text         int   // the bytes of a string or a reply
	heap         int64 // how much the heap may grow while a script runs
	patternSteps int64 // for one search, beyond a few for each byte
}{text: resp.MaxBulkLen, heap: 1 << 30, patternSteps: 250_000_000}

const errMemory resp.Error = "ERR not enough memory"

const (
	// pollEvery is how many steps pass between two calls of Poll.
	pollEvery = 1024
	// bytesPerStep is about what a step can allocate, or copy in its time.
	bytesPerStep = 32
	// weighEvery is how many steps pass between two looks at the heap.
	weighEvery = 1 << 18
	// A command can allocate any amount, so a few of them lead to a look too.
	weighEveryCommands = 16
)

// meter counts a script's work. A step is about one instruction.
type meter struct {
	left, stride int   // steps until the next poll, and between two
	steps        int64 // until the last poll
	weighedAt    int64 // the steps at the last look at the heap
	commands     int
	heapAtStart  int64 // 0 until the first look
	collectAt    int64 // the growth at which to find out how much of it is garbage
}

func newMeter() meter { return meter{left: pollEvery, stride: pollEvery} }

// Done counts an instruction. Nothing is ever sent: a script is stopped by an error.
func (m *machine) Done() <-chan struct{} {
	m.work(1)
	return nil
}

// work counts steps, and may end the script.
func (m *machine) work(steps int) {
	if m.left -= steps; m.left < 0 {
		m.poll()
	}
}

// spend counts the reading or writing of some bytes.
func (m *machine) spend(bytes int) { m.work(1 + bytes/bytesPerStep) }

// reserve is called before a string is made, or grows by extra bytes to reach its size.
func (m *machine) reserve(size int64, extra int) {
	if size > int64(sizes.text) {
		m.fail("string length overflow")
	}
	m.expectText(size)
	m.spend(extra)
}

// expectText polls more often once there is a string that takes long to compare or hash.
func (m *meter) expectText(size int64) {
	if size > 1<<20 {
		stride := min(m.stride, pollEvery/int(size>>20))
		m.left, m.stride = m.left-(m.stride-stride), stride
	}
}

// reserveText is reserve for a whole string.
func (m *machine) reserveText(size int) { m.reserve(int64(size), size) }

// write appends to a string that is being built.
func (m *machine) write(buffer []byte, s string) []byte {
	m.reserve(int64(len(buffer))+int64(len(s)), len(s))
	return append(buffer, s...)
}

func (m *machine) poll() {
	m.steps += int64(m.stride - m.left)
	m.left = m.stride
	if err := m.poller.Poll(m.steps); err != nil {
		m.abort(err)
	}
	if m.steps-m.weighedAt >= weighEvery {
		m.weigh()
	}
}

// weigh ends a script during which the heap has grown too much. Go can't tell whose
// memory is whose, but the whole heap also has what the script's commands took.
func (m *machine) weigh() {
	m.weighedAt = m.steps
	size := heapSize()
	if m.heapAtStart == 0 {
		m.heapAtStart, m.collectAt = size, sizes.heap
	}
	if m.heapAtStart = min(m.heapAtStart, size); size-m.heapAtStart <= m.collectAt {
		return
	}
	runtime.GC()
	grown := heapSize() - m.heapAtStart
	if grown > sizes.heap {
		m.abort(errMemory)
	}
	m.collectAt = max(sizes.heap, grown+sizes.heap/4)
}

func heapSize() int64 {
	samples := [...]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples[:])
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
