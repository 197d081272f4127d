package resp

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/kermes/kermes/internal/number"
)

// Limits on a command, which are Redis's.
const (
	MaxBulkLen    = 512 << 20
	MaxCommandLen = 1 << 30
	maxLineLen    = 64 << 10

	guestArgs    = 10
	guestBulkLen = 16 << 10
	guestBuffer  = 1 << 20
)

const (
	minRead = 4 << 10
	maxRead = 32 << 10
	// Room for more arguments than this is let go after the command.
	keptArgs = 1 << 10
)

// ErrHTTP reports an HTTP request, which a web page can make a browser send to any
// port. It gets no reply.
var ErrHTTP = errors.New("resp: an HTTP request")

func protocolError(reason string) error { return Error("ERR Protocol error: " + reason) }

// Parser splits a stream of bytes, which may arrive in any pieces, into commands.
// It allocates only for bytes that have come, never for a declared length.
type Parser struct {
	// Guest applies the tight limits for a client that has yet to authenticate.
	Guest bool

	buf   []byte
	start int // of the command in progress
	ahead int // room for a read, beyond minRead

	// Offsets from start, so that the buffer can move.
	scanned int
	missing int // arguments; 0 until the command's first line has come
	spans   []span

	args []string
}

type span struct{ lo, hi int }

// Space returns room to read into. Report what was read with Filled.
func (p *Parser) Space() []byte {
	p.reserve(minRead + p.ahead)
	return p.buf[len(p.buf):cap(p.buf)]
}

// Filled adds the first n bytes of Space to the input.
func (p *Parser) Filled(n int) {
	// A client that fills the room gets more, and so needs fewer reads.
	if p.buf = p.buf[:len(p.buf)+n]; len(p.buf) == cap(p.buf) {
		p.ahead = min(p.ahead+n, maxRead-minRead)
	}
}

// Feed adds bytes to the input.
func (p *Parser) Feed(data []byte) {
	p.reserve(len(data))
	p.buf = append(p.buf, data...)
}

// Buffered returns how many bytes have come that Next has not returned as commands.
func (p *Parser) Buffered() int { return len(p.buf) - p.start }

// Overfull reports whether more bytes wait for Next than a client may send ahead.
func (p *Parser) Overfull() bool {
	n := p.Buffered()
	return n > MaxCommandLen || p.Guest && n > guestBuffer
}

func (p *Parser) reserve(n int) {
	if cap(p.buf)-len(p.buf) >= n {
		return
	}
	if p.start > 0 {
		p.buf, p.start = p.buf[:copy(p.buf, p.buf[p.start:])], 0
	}
	p.buf = Grow(p.buf, n)
}

// Next returns the next command, or nil if more bytes must come first. The slice is
// reused by the next call, but its strings are the caller's. After an error, which
// is ErrHTTP or an Error to send, the stream is of no more use.
func (p *Parser) Next() (args []string, err error) {
	clear(p.args)
	if p.args = p.args[:0]; cap(p.args) > keptArgs {
		p.args = nil
	}
	for progress := true; progress && err == nil && len(p.args) == 0 && p.start < len(p.buf); {
		if p.buf[p.start] == '*' {
			progress, err = p.parseArray()
		} else {
			progress, err = p.parseInline()
		}
	}
	if p.start == len(p.buf) {
		p.buf, p.start = Recycle(p.buf), 0
	}
	if err != nil || len(p.args) == 0 {
		return nil, err
	}
	return p.args, nil
}

// parseArray reports whether it consumed a command, which may be empty.
func (p *Parser) parseArray() (bool, error) {
	input := p.buf[p.start:]
	if p.missing == 0 {
		n, width, ok := parseLength(input)
		switch {
		case width == 0:
			return false, awaitLine(input, "too big mbulk count string")
		case !ok || n > math.MaxInt32:
			return false, protocolError("invalid multibulk length")
		case p.Guest && n > guestArgs:
			return false, protocolError("unauthenticated multibulk length")
		}
		p.scanned, p.missing = width, int(max(n, 0))
	}
	for ; p.missing > 0; p.missing-- {
		rest := input[p.scanned:]
		n, width, ok := parseLength(rest)
		switch {
		case width == 0:
			return false, awaitLine(rest, "too big bulk count string")
		case rest[0] != '$':
			return false, protocolError(fmt.Sprintf("expected '$', got '%s'", rest[:1]))
		case !ok || n < 0 || n > MaxBulkLen:
			return false, protocolError("invalid bulk length")
		case p.Guest && n > guestBulkLen:
			return false, protocolError("unauthenticated bulk length")
		case int64(p.scanned)+n > MaxCommandLen:
			return false, protocolError("too big command")
		case len(rest) < width+int(n)+2:
			return false, nil
		}
		lo := p.scanned + width
		p.spans = append(p.spans, span{lo, lo + int(n)})
		p.scanned = lo + int(n) + 2
	}
	if len(p.spans) > 0 {
		// One string holds all the arguments.
		first := p.spans[0].lo
		whole := string(input[first : p.scanned-2])
		for _, s := range p.spans {
			p.args = append(p.args, whole[s.lo-first:s.hi-first])
		}
	}
	p.start += p.scanned
	if p.spans = p.spans[:0]; cap(p.spans) > keptArgs {
		p.spans = nil
	}
	return true, nil
}

// parseLength reads a line of a type byte and a number. The width is 0 if the line
// has not come whole.
func parseLength(input []byte) (n int64, width int, ok bool) {
	// Nearly all have one or two digits.
	if len(input) >= 5 && input[1]-'1' < 9 {
		if n = int64(input[1] - '0'); input[2] == '\r' {
			return n, 4, true
		}
		if input[2]-'0' < 10 && input[3] == '\r' {
			return n*10 + int64(input[2]-'0'), 5, true
		}
	}
	end := lineEnd(input, '\r')
	if end < 0 || end+2 > len(input) {
		return 0, 0, false
	}
	n, ok = number.ParseInt(string(input[min(1, end):end]))
	return n, end + 2, ok
}

// lineEnd looks no further than a line may be long, so that the limit does not depend
// on the pieces in which the line came.
func lineEnd(input []byte, last byte) int {
	return bytes.IndexByte(input[:min(len(input), maxLineLen-1)], last)
}

func awaitLine(input []byte, tooLong string) error {
	if len(input) > maxLineLen {
		return protocolError(tooLong)
	}
	return nil
}
