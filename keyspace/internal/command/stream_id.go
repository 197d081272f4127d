package command

import (
	"math"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/stream"
)

const errInvalidID resp.Error = "ERR Invalid stream ID specified as stream command argument"

// maxIDLen is the longest spelling of an ID that Redis reads.
const maxIDLen = 127

// parseStreamID reads "ms-seq", or "ms" with the given sequence number.
func parseStreamID(word string, seq uint64) (stream.ID, bool) {
	msText, seqText, hasSeq := strings.Cut(word, "-")
	ms, ok := parseIDPart(msText)
	if ok && hasSeq {
		seq, ok = parseIDPart(seqText)
	}
	return stream.ID{Ms: ms, Seq: seq}, ok && len(word) <= maxIDLen
}

// parseIDPart is as lenient as Redis: it takes spaces, a sign and zeros before the
// digits, and a negative number wraps around unless it is a plain 64-bit integer.
func parseIDPart(text string) (uint64, bool) {
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return n, true
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
		return 0, false
	}
	digits, negative := strings.CutPrefix(strings.TrimLeft(text, " \t\n\v\f\r"), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}

// parseID parses an argument that has been read.
func (c *Call) parseID(arg string, seq uint64) stream.ID {
	id, ok := parseStreamID(arg, seq)
	c.failIf(!ok, errInvalidID)
	return id
}

// id reads an entry's ID.
func (c *Call) id() stream.ID { return c.parseID(c.next(), 0) }

// parseIDs parses arguments that have been read.
func (c *Call) parseIDs(args []string) []stream.ID {
	ids := make([]stream.ID, len(args))
	for i, arg := range args {
		ids[i] = c.parseID(arg, 0)
	}
	return ids
}

// parseBound is parseID where "-" and "+" are the least and the greatest ID.
func (c *Call) parseBound(arg string, seq uint64) stream.ID {
	switch arg {
	case "-":
		return stream.ID{}
	case "+":
		return stream.MaxID()
	}
	return c.parseID(arg, seq)
}

// parseStart returns the first ID of a range, whose bound "(" excludes.
func (c *Call) parseStart(arg string) stream.ID {
	return c.parseRangeBound(arg, 0, stream.ID.Next, "ERR invalid start ID for the interval")
}

// parseEnd is parseStart for the last ID.
func (c *Call) parseEnd(arg string) stream.ID {
	return c.parseRangeBound(arg, math.MaxUint64, stream.ID.Prev, "ERR invalid end ID for the interval")
}

func (c *Call) parseRangeBound(arg string, seq uint64, inward func(stream.ID) (stream.ID, bool), nothingLeft resp.Error) stream.ID {
	text, exclusive := strings.CutPrefix(arg, "(")
	if !exclusive {
		return c.parseBound(arg, seq)
	}
	id, ok := inward(c.parseID(text, seq))
	c.failIf(!ok, nothingLeft)
	return id
}

func (c *Call) writeID(id stream.ID) {
	var scratch [48]byte
	text, _ := id.AppendText(scratch[:0]) // it can't fail
	c.out.Bulk(string(text))
}
