package keyspace

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Condition limits when a string is written or dropped. The zero value is always.
type Condition struct {
	kind    conditionKind
	operand string
}

type conditionKind uint8

const (
	always conditionKind = iota
	ifAbsent
	ifPresent
	ifEqual
	ifNotEqual
	ifDigest
	ifNotDigest
)

// IfAbsent holds where there is nothing yet. Redis: NX.
func IfAbsent() Condition { return Condition{kind: ifAbsent} }

// IfPresent holds where there is something already. Redis: XX.
func IfPresent() Condition { return Condition{kind: ifPresent} }

// IfEqual holds if the key is a string with this value. Redis: IFEQ.
func IfEqual(value string) Condition { return Condition{ifEqual, value} }

// IfNotEqual holds if the key is missing, or a string with another value. Redis: IFNE.
func IfNotEqual(value string) Condition { return Condition{ifNotEqual, value} }

// IfDigest is IfEqual for the value's [Str.Digest]. Redis: IFDEQ.
func IfDigest(digest string) Condition { return Condition{ifDigest, digest} }

// IfNotDigest is IfNotEqual for the value's [Str.Digest]. Redis: IFDNE.
func IfNotDigest(digest string) Condition { return Condition{ifNotDigest, digest} }

const digestLen = 16

func digest(text string) string {
	var sum [digestLen / 2]byte
	var digits [digestLen]byte
	binary.BigEndian.PutUint64(sum[:], xxh3.HashString(text))
	hex.Encode(digits[:], sum[:])
	return string(digits[:])
}

// check returns errUnmet unless the condition holds for v.
func (c *Condition) check(v *engine.Value) error {
	holds := c.kind == always || (v == nil) == (c.kind == ifAbsent || c.kind == ifNotEqual || c.kind == ifNotDigest)
	if v != nil && c.kind >= ifEqual {
		text, _, err := v.Text()
		switch {
		case err != nil:
			return err
		case c.kind <= ifNotEqual:
			holds = (text == c.operand) == (c.kind == ifEqual)
		case len(c.operand) != digestLen:
			return invalid("a digest has 16 hexadecimal digits")
		default:
			holds = strings.EqualFold(digest(text), c.operand) == (c.kind == ifDigest)
		}
	}
	if !holds {
		return errUnmet
	}
	return nil
}

// SetManyOptions shape a write of several keys, or of several fields.
type SetManyOptions struct {
	If     Condition // IfAbsent or IfPresent, which must hold for each
	Expiry Expiry    // by default, any deadlines are cleared
}

func (o *SetManyOptions) check() error {
	if o.If.kind > ifPresent {
		return invalid("a write of several values takes only IfAbsent or IfPresent")
	}
	return nil
}

func (c *Condition) allowsAll(pairs []Pair, exists func(name string) bool) bool {
	return c.kind == always || !slices.ContainsFunc(pairs, func(p Pair) bool { return exists(p.Key) == (c.kind == ifAbsent) })
}
