// Package resp reads and writes Redis's protocol, versions 2 and 3.
package resp

import (
	"strconv"

	"github.com/kermes/kermes/internal/number"
)

// Error is an error reply: a code such as ERR, a space, and a message.
type Error string

func (e Error) Error() string { return string(e) }

// Writer appends replies to a buffer. A type that RESP2 lacks is written as the one
// that Redis uses in its place. The zero value writes RESP2.
type Writer struct {
	Buf   []byte
	RESP3 bool
	// Limit, unless 0, bounds Buf. Text that would pass it is left out, and sets Overflowed.
	Limit      int
	Overflowed bool
}

func (w *Writer) fits(text string) bool {
	if w.Limit > 0 && len(text) > w.Limit-len(w.Buf) {
		w.Overflowed = true
	}
	return !w.Overflowed
}

func (w *Writer) head(kind byte, n int64) {
	if 0 <= n && n < 10 {
		w.Buf = append(w.Buf, kind, '0'+byte(n), '\r', '\n')
		return
	}
	if 10 <= n && n < 100 {
		w.Buf = append(w.Buf, kind, '0'+byte(n)/10, '0'+byte(n)%10, '\r', '\n')
		return
	}
	w.Buf = append(strconv.AppendInt(append(w.Buf, kind), n, 10), '\r', '\n')
}

// line writes text that has no length, so a line break in it becomes a space:
// otherwise a user's text could end the reply and forge another.
func (w *Writer) line(kind byte, text string) {
	start := len(w.Buf) + 1
	w.Buf = append(append(w.Buf, kind), text...)
	for i := start; i < len(w.Buf); i++ {
		if w.Buf[i] == '\r' || w.Buf[i] == '\n' {
			w.Buf[i] = ' '
		}
	}
	w.Buf = append(w.Buf, '\r', '\n')
}

// OK writes the status OK.
func (w *Writer) OK() { w.Buf = append(w.Buf, "+OK\r\n"...) }

// Status writes a simple string.
func (w *Writer) Status(text string) {
	if w.fits(text) {
		w.line('+', text)
	}
}

// Error writes an error.
func (w *Writer) Error(e Error) { w.line('-', string(e)) }

// Int64 writes an integer.
func (w *Writer) Int64(n int64) { w.head(':', n) }

// Int writes an integer.
func (w *Writer) Int(n int) { w.head(':', int64(n)) }

// Flag writes the integer 1 or 0, as most commands do for yes and no.
func (w *Writer) Flag(on bool) {
	if on {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Bool writes a boolean.
func (w *Writer) Bool(on bool) {
	switch {
	case !w.RESP3:
		w.Flag(on)
	case on:
		w.Buf = append(w.Buf, "#t\r\n"...)
	default:
		w.Buf = append(w.Buf, "#f\r\n"...)
	}
}

// bulkFrame is the most bytes that surround a string's own.
const bulkFrame = len("$1073741824\r\n\r\n")

// Bulk writes a string of any bytes.
func (w *Writer) Bulk(text string) {
	if w.fits(text) {
		if n := len(text) + bulkFrame; n > cap(w.Buf)-len(w.Buf) {
			w.Buf = Grow(w.Buf, n)
		}
		w.head('$', int64(len(text)))
		w.Buf = append(append(w.Buf, text...), '\r', '\n')
	}
}

// Double writes a float.
func (w *Writer) Double(f float64) {
	var scratch [32]byte
	w.Decimal(string(number.AppendFloat(scratch[:0], f)))
}

// Decimal writes a float that is already spelled.
func (w *Writer) Decimal(text string) { w.lineOrBulk(',', text) }

// BigNumber writes an integer of any size.
func (w *Writer) BigNumber(digits string) { w.lineOrBulk('(', digits) }

func (w *Writer) lineOrBulk(kind byte, text string) {
	if w.RESP3 {
		w.line(kind, text)
	} else {
		w.Bulk(text)
	}
}

// Verbatim writes text for people to read. The format has three letters, like "txt".
func (w *Writer) Verbatim(format, text string) {
	if !w.RESP3 {
		w.Bulk(text)
		return
	}
	w.head('=', int64(len("txt:")+len(text)))
	w.Buf = append(append(w.Buf, (format + "   ")[:3]...), ':')
	w.Buf = append(append(w.Buf, text...), '\r', '\n')
}

// Null writes a missing string.
func (w *Writer) Null() { w.null("$-1\r\n") }

// NullArray writes a missing array.
func (w *Writer) NullArray() { w.null("*-1\r\n") }

func (w *Writer) null(inRESP2 string) {
	if w.RESP3 {
		w.Buf = append(w.Buf, "_\r\n"...)
	} else {
		w.Buf = append(w.Buf, inRESP2...)
	}
}

// Array starts an array of n replies.
func (w *Writer) Array(n int) { w.head('*', int64(n)) }

// Map starts a map of n pairs of replies.
func (w *Writer) Map(n int) { w.aggregate('%', n, 2*n) }

// Set starts a set of n replies.
func (w *Writer) Set(n int) { w.aggregate('~', n, n) }

// Push starts a message of n replies that no command asked for.
func (w *Writer) Push(n int) { w.aggregate('>', n, n) }

func (w *Writer) aggregate(kind byte, n, inRESP2 int) {
	if w.RESP3 {
		w.head(kind, int64(n))
	} else {
		w.Array(inRESP2)
	}
}

// Strings writes an array of strings, which is also the form of a command.
func (w *Writer) Strings(texts ...string) {
	w.Array(len(texts))
	for _, text := range texts {
		w.Bulk(text)
	}
}
