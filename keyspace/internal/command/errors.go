package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

// Replies that many commands share.
const (
	errSyntax      resp.Error = "ERR syntax error"
	errNotInteger  resp.Error = "ERR value is not an integer or out of range"
	errNotFloat    resp.Error = "ERR value is not a valid float"
	errNotPositive resp.Error = "ERR value is out of range, must be positive"
	errNotFinite   resp.Error = "ERR increment would produce NaN or Infinity"
	errNoDatabase  resp.Error = "ERR DB index is out of range"
	errTooLong     resp.Error = "ERR string exceeds maximum allowed size (proto-max-bulk-len)"
)

// wordings are Redis's words for the native errors.
var wordings = []struct {
	native error
	reply  resp.Error
}{
	{keyspace.ErrWrongType, "WRONGTYPE Operation against a key holding the wrong kind of value"},
	{keyspace.ErrNoKey, "ERR no such key"},
	{keyspace.ErrSameKey, "ERR source and destination objects are the same"},
	{keyspace.ErrNoDatabase, errNoDatabase},
	{keyspace.ErrNotInteger, errNotInteger},
	{keyspace.ErrNotFloat, errNotFloat},
	{keyspace.ErrOverflow, "ERR increment or decrement would overflow"},
	{keyspace.ErrOutOfRange, "ERR index out of range"},
	{keyspace.ErrOutOfMemory, "OOM command not allowed when used memory > 'maxmemory'."},
	{keyspace.ErrReadOnly, "READONLY You can't write against a read only replica."},
	{engine.ErrBusy, errScriptBusy},
	{zset.ErrNaN, "ERR resulting score is not a number (NaN)"},
	{hll.ErrNotSketch, "WRONGTYPE Key is not a valid HyperLogLog string value."},
	{geo.ErrNoMember, "ERR could not decode requested zset member"},
	{stream.ErrIDExhausted, "ERR The stream has exhausted the last possible ID, unable to add more items"},
	{stream.ErrIDBelowDeleted, "ERR The ID specified in XSETID is smaller than current max_deleted_entry_id"},
	{stream.ErrEntriesAddedTooSmall, "ERR The entries_added specified in XSETID is smaller than the target stream length"},
	{stream.ErrGroupExists, "BUSYGROUP Consumer Group name already exists"},
	{stream.ErrNoEntry, "ERR No such message in stream"},
	{stream.ErrKeyTaken, "ERR IID already exists for this producer with a different stream ID"},
}

// asReply returns the error reply for what a handler returned.
func asReply(err error) resp.Error {
	if reply, ok := errors.AsType[resp.Error](err); ok {
		return reply
	}
	for _, w := range wordings {
		if errors.Is(err, w.native) {
			return w.reply
		}
	}
	return resp.Error("ERR " + strings.TrimPrefix(err.Error(), "keyspace: "))
}

// reword gives a command's own words to one native error, and passes any other on.
func reword(err, native error, reply resp.Error) error {
	if err != nil && errors.Is(err, native) {
		return reply
	}
	return err
}

func errorf(format string, args ...any) resp.Error { return resp.Error(fmt.Sprintf(format, args...)) }

// maxExcerpt is how much of a client's words an error repeats.
const maxExcerpt = 128

// excerpt cuts a word at limit bytes, or at a zero byte, as Redis's errors do.
func excerpt(word string, limit int) string {
	word, _, _ = strings.Cut(word[:min(len(word), limit)], "\x00")
	return word
}

func unknownCommand(words []string) error {
	switch lower(words[0]) {
	case "cluster", "asking", "readonly", "readwrite": // clients tell a standalone server by this
		return resp.Error("ERR This instance has cluster support disabled")
	}
	reply := errorf("ERR unknown command '%s'", excerpt(words[0], maxExcerpt))
	if len(words) == 1 {
		return reply
	}
	args := ""
	for _, word := range words[1:] {
		if len(args) >= maxExcerpt {
			break
		}
		args += "'" + excerpt(word, maxExcerpt-len(args)) + "' "
	}
	return errorf("%s, with args beginning with: %s", reply, args)
}

func (c *Command) wrongArity() resp.Error {
	return errorf("ERR wrong number of arguments for '%s' command", c.Name)
}
