package keyspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/radix"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/list"
)

// SortOptions shape a sort. The zero value sorts the elements as numbers, ascending.
//
// In a pattern, the first * stands for the element: "age:*" reads a string, and
// "user:*->age" a field of a hash. "#" is the element itself.
type SortOptions struct {
	By    string   // a pattern for what to sort by; one with no * leaves the order as it is
	Get   []string // patterns for what to return for each element, in place of it
	Alpha bool     // compare bytes, not numbers
	Desc  bool

	Offset int
	Count  Maybe[int] // by default, or if negative, all
}

// Sort returns the elements of a list, set or sorted set in order, in O(n log n).
// One that is not a number is [ErrNotFloat]. With patterns that read other keys, it
// excludes all other operations. Redis: SORT, SORT_RO.
func (k Key) Sort(options SortOptions) (sorted []Maybe[string], err error) {
	err = options.run(k.scope, engine.Reading, []string{k.name}, func(op *engine.Op) (err error) {
		sorted, err = options.sort(op, k.name, false)
		return err
	})
	return sorted, err
}

// StoreSort replaces the key, whatever it holds, by the [Key.Sort] of source, with
// what is missing as empty strings. A cap keeps the first. It returns the length.
// Redis: SORT with STORE.
func (l List) StoreSort(source string, options SortOptions) (length int, err error) {
	if err := l.checkWrite(); err != nil {
		return 0, err
	}
	err = options.run(l.scope, engine.Writing, []string{l.name, source}, func(op *engine.Op) error {
		sorted, err := options.sort(op, source, true)
		if err != nil {
			return err
		}
		if length = len(sorted); l.rules.has(capped) {
			length = min(length, l.rules.limit)
		}
		elements := new(list.List[string])
		for _, element := range sorted[:length] {
			elements.PushBack(element.Value)
		}
		slot := op.Key(l.name)
		l.replace(slot, length, engine.ClassList, "sortstore", func() { engine.StoreList(slot, elements) })
		l.applyTTL(slot)
		return nil
	})
	return orZero(length, err)
}

func readsOtherKeys(pattern string) bool { return strings.Contains(pattern, "*") }

func (o *SortOptions) run(s *engine.Scope, access engine.Access, names []string, fn func(*engine.Op) error) error {
	if readsOtherKeys(o.By) || slices.ContainsFunc(o.Get, readsOtherKeys) {
		return s.RunAlone(access, fn)
	}
	return s.Run(access, names, fn)
}

func (o SortOptions) sort(op *engine.Op, name string, storing bool) ([]Maybe[string], error) {
	v := op.Look(name).Value()
	elements, err := elementsOf(v)
	if err != nil {
		return nil, err
	}
	texts := &textReader{op: op}
	sorts := o.By == "" || readsOtherKeys(o.By)
	if !sorts && v.Type() == engine.TypeSet && storing { // what is stored should not depend on a set's order
		o.By, o.Alpha, sorts = "", true, true
	}
	lo, hi := o.limit(len(elements))
	switch n := len(elements); {
	case o.By == "" && o.Alpha && o.Desc:
		radix.SortPart(elements, n-hi, n-lo)
		slices.Reverse(elements)
	case o.By == "" && o.Alpha:
		radix.SortPart(elements, lo, hi)
	case sorts:
		if err := o.order(texts, elements); err != nil {
			return nil, err
		}
	case o.Desc && v.Type() != engine.TypeSet:
		slices.Reverse(elements)
	}
	elements = elements[lo:hi]
	if len(o.Get) == 0 {
		o.Get = []string{"#"}
	}
	if n := int64(len(elements)) * int64(len(o.Get)); len(o.Get) > 1 && n > MaxSortResults {
		return nil, fmt.Errorf("%w: %d results of a sort, where the limit is %d", ErrTooLarge, n, MaxSortResults)
	}
	result := make([]Maybe[string], 0, len(elements)*len(o.Get))
	for _, element := range elements {
		for _, pattern := range o.Get {
			result = append(result, maybe(lookUpPattern(texts, pattern, element)))
		}
	}
	return result, texts.doubt
}

// limit returns which of n sorted elements are wanted.
func (o *SortOptions) limit(n int) (lo, hi int) {
	lo = min(max(o.Offset, 0), n)
	if count := o.Count.or(-1); count >= 0 {
		return lo, lo + min(count, n-lo)
	}
	return lo, n
}

func elementsOf(v *engine.Value) ([]string, error) {
	switch v.Type() {
	case engine.TypeSet:
		members, err := engine.SetOf(v)
		return inRedisOrder(slices.Collect(members.All())), err
	case engine.TypeZSet:
		scores, err := engine.ZSetOf(v)
		return collectPairs(scores.All(), func(member string, _ float64) string { return member }), err
	}
	elements, err := engine.ListOf(v)
	return elementsIn(elements, 0, -1), err
}

type sortItem struct {
	element string
	by      Maybe[string]
	score   float64
}

// order sorts by numbers, or by what a pattern names.
func (o *SortOptions) order(texts *textReader, elements []string) error {
	items := make([]sortItem, len(elements))
	for i, element := range elements {
		item := sortItem{element: element, by: maybe(lookUpPattern(texts, cmp.Or(o.By, "#"), element))}
		if item.by.OK && !o.Alpha {
			var ok bool
			if item.score, ok = number.ParseFloat(item.by.Value); !ok {
				return ErrNotFloat
			}
		}
		items[i] = item
	}
	ascending := func(a, b sortItem) int {
		if a.score != b.score {
			return cmp.Compare(a.score, b.score)
		}
		return strings.Compare(a.element, b.element)
	}
	sortFunc := slices.SortFunc[[]sortItem]
	if o.Alpha {
		ascending, sortFunc = compareAlpha, slices.SortStableFunc[[]sortItem]
	}
	if o.Desc {
		sortFunc(items, func(a, b sortItem) int { return ascending(b, a) })
	} else {
		sortFunc(items, ascending)
	}
	for i, item := range items {
		if i > 0 && texts.op.Obeys() && item.element != elements[i-1] && ascending(items[i-1], item) == 0 {
			return errTied
		}
		elements[i] = item.element
	}
	return nil
}

// errTied stops a follower, since Redis leaves the order of ties to chance.
var errTied = errors.New("elements tie, and the primary may have put them in any order; " +
	"instead, run it without STORE, and RPUSH the results, in a script if need be")

// compareAlpha puts what is missing first.
func compareAlpha(a, b sortItem) int {
	switch {
	case a.by.OK == b.by.OK:
		return strings.Compare(a.by.Value, b.by.Value)
	case a.by.OK:
		return 1
	}
	return -1
}

// lookUpPattern reads what a pattern names for one element. A key of the wrong type
// reads as missing.
func lookUpPattern(texts *textReader, pattern, element string) (value string, ok bool) {
	if pattern == "#" {
		return element, true
	}
	prefix, suffix, ok := strings.Cut(pattern, "*")
	if !ok {
		return "", false
	}
	if keySuffix, field, _ := strings.Cut(suffix, "->"); field != "" {
		v := texts.op.Look(prefix + element + keySuffix).Value()
		if at, expires := v.MemberDeadline(field); expires {
			texts.doubt = cmp.Or(texts.doubt, texts.op.CheckDeadline(at))
		}
		fields, _ := engine.HashOf(v)
		return fields.Get(field)
	}
	return texts.read(prefix + element + suffix)
}
