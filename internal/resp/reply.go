package resp

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Kind is a reply's type: the byte that starts it.
type Kind byte

// The kinds.
const (
	KindStatus    Kind = '+'
	KindError     Kind = '-'
	KindInt       Kind = ':'
	KindBulk      Kind = '$'
	KindArray     Kind = '*'
	KindNull      Kind = '_'
	KindBool      Kind = '#'
	KindDouble    Kind = ','
	KindBigNumber Kind = '('
	KindVerbatim  Kind = '='
	KindMap       Kind = '%'
	KindSet       Kind = '~'
	KindPush      Kind = '>'
)

// Reply is a parsed reply.
type Reply struct {
	Kind Kind
	// Null is set for RESP3's null, and for RESP2's missing string and array.
	Null bool
	// Text is a scalar as it was sent: "42", "t", or "txt:" and a verbatim text.
	Text string
	// Items are an aggregate's elements. A map's keys and values alternate.
	Items []Reply
}

// maxDepth bounds the nesting of a reply, and so the reader's stack.
const maxDepth = 10_000

// ReadReply reads one reply. It allocates only for bytes that have come.
func ReadReply(r *bufio.Reader) (Reply, error) { return readReply(r, 0) }

func readReply(r *bufio.Reader, depth int) (Reply, error) {
	line, err := r.ReadString('\n')
	if err != nil {
		return Reply{}, err
	}
	text, ended := strings.CutSuffix(line[1:], "\r\n")
	reply := Reply{Kind: Kind(line[0])}
	switch n, notNumber := strconv.ParseInt(text, 10, 32); {
	case !ended || depth > maxDepth:
	case strings.IndexByte("+-:#,(_", line[0]) >= 0:
		return Reply{Kind: reply.Kind, Null: reply.Kind == KindNull, Text: text}, nil
	case notNumber != nil || n < -1:
	case n == -1:
		return Reply{Kind: reply.Kind, Null: true}, nil
	case reply.Kind == KindBulk || reply.Kind == KindVerbatim:
		reply.Text, err = readBulk(r, int(n))
		return reply, err
	case reply.IsAggregate():
		if reply.Kind == KindMap {
			n *= 2
		}
		for ; n > 0 && err == nil; n-- {
			var item Reply
			item, err = readReply(r, depth+1)
			reply.Items = append(reply.Items, item)
		}
		return reply, err
	}
	return Reply{}, fmt.Errorf("resp: no reply starts with %.40q", line)
}

func readBulk(r *bufio.Reader, n int) (string, error) {
	var text strings.Builder
	text.Grow(min(n, r.Size()))
	for text.Len() < n {
		part, err := r.Peek(min(n-text.Len(), r.Size()))
		if err != nil {
			return "", io.ErrUnexpectedEOF
		}
		text.Write(part)
		_, _ = r.Discard(len(part)) // they are buffered
	}
	_, err := r.Discard(len("\r\n"))
	return text.String(), err
}

// IsAggregate reports whether the reply is of a kind that has Items.
func (r Reply) IsAggregate() bool { return strings.IndexByte("*%~>", byte(r.Kind)) >= 0 }

// Int returns the reply's text as an integer, or 0.
func (r Reply) Int() int64 {
	n, _ := strconv.ParseInt(r.Text, 10, 64)
	return n
}

// String spells the reply on one line, types included, as in *["a" :1 $nil].
func (r Reply) String() string {
	switch {
	case r.Null:
		return string(r.Kind) + "nil"
	case r.Kind == KindBulk:
		return strconv.QuoteToASCII(r.Text)
	case r.IsAggregate():
		return string(r.Kind) + fmt.Sprint(r.Items)
	}
	quoted := strconv.QuoteToASCII(r.Text)
	return string(r.Kind) + quoted[1:len(quoted)-1]
}
