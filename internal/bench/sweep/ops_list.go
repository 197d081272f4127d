package main

import (
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/list"
)

const front, back = keyspace.Front, keyspace.Back

func pushFront(c *call) { c.list.PushFront(c.value) }
func pushBack(c *call)  { c.list.PushBack(c.value) }
func popFront(c *call)  { use2(c.list.PopFront()) }
func popBack(c *call)   { use2(c.list.PopBack()) }

func moveBackToFront(c *call) {
	value, _ := c.list.PopBack()
	c.others.list.PushFront(value)
}

var lists = family{label: "list", load: "RPUSH $key + $value", put: pushBack, hasValues: true, entries: withWhole([]entry{
	{"LLEN $key", present, flat, func(c *call) { must1(c.List().Len()) }, func(c *call) { use1(c.list.Len()) }},
	{"LINDEX $key $index", present, flat, func(c *call) { must2(c.List().At(c.index)) }, func(c *call) { use2(c.list.At(c.index)) }},
	{"LRANGE $key 0 9 # first 10", present, flat, func(c *call) { must1(c.List().Range(0, 9)) }, func(c *call) { drain1(c.list.Range(0, 9)) }},
	{"LRANGE $key 0 -1 # all", present, linear, func(c *call) { must1(c.List().All()) }, func(c *call) { drain1(c.list.Values()) }},
	{"LPOS $key $value", present, linear, func(c *call) { must2(c.List().Index(c.value)) }, func(c *call) { use2(list.Index(&c.list, c.value)) }},
	{"SORT $key ALPHA", present, linear, func(c *call) { must1(c.Key().Sort(keyspace.SortOptions{Alpha: true})) }, nil},
	{"SORT_RO $key ALPHA LIMIT 0 10 # first 10", present, linear, func(c *call) {
		must1(c.Key().Sort(keyspace.SortOptions{Alpha: true, Count: keyspace.Maybe[int]{Value: 10, OK: true}}))
	}, nil},
	{"LINSERT $key BEFORE $value new", victim, linear,
		func(c *call) { must2(c.List().InsertBefore(c.value, "new")) }, func(c *call) { use1(list.InsertBefore(&c.list, c.value, "new")) }},
	{"LREM $key 0 $value", victim, linear, func(c *call) { must1(c.List().Delete(c.value, 0)) }, func(c *call) { use1(list.Delete(&c.list, c.value, 0)) }},
	{"LSET $key $index $value", present, flat, func(c *call) { must(c.List().Set(c.index, c.value)) }, func(c *call) { use1(c.list.Set(c.index, c.value)) }},
	{"LPUSH $key $value", absent, flat, func(c *call) { must1(c.List().PushFront(c.value)) }, pushFront},
	{"RPUSH $key $value", absent, flat, func(c *call) { must1(c.List().PushBack(c.value)) }, pushBack},
	{"RPUSH $key $ten # ten", absent, flat, func(c *call) { must1(c.List().PushBack(c.ten...)) }, func(c *call) { use1(c.list.Insert(c.list.Len(), c.ten...)) }},
	{"LPUSHX $key $value", absent, flat, func(c *call) { must1(c.List().PushIfPresent(front, c.value)) }, pushFront},
	{"RPUSHX $key $value", absent, flat, func(c *call) { must1(c.List().PushIfPresent(back, c.value)) }, pushBack},
	{"RPUSH $key $value; LPOP $key # churn", churned, flat,
		func(c *call) { must1(c.List().PushBack(c.value)); must2(c.List().PopFront()) }, func(c *call) { pushBack(c); popFront(c) }},
	{"LPOP $key", victim, flat, func(c *call) { must2(c.List().PopFront()) }, popFront},
	{"RPOP $key", victim, flat, func(c *call) { must2(c.List().PopBack()) }, popBack},
	{"BLPOP $key 1", victim, flat, func(c *call) { must2(c.List().PopFrontWait(ctx)) }, nil},
	{"BRPOP $key 1", victim, flat, func(c *call) { must2(c.List().PopBackWait(ctx)) }, nil},
	{"LMPOP 1 $key LEFT COUNT 2", victim, flat, func(c *call) { must2(c.db.PopLists(front, 2, c.key)) }, nil},
	{"BLMPOP 1 1 $key LEFT COUNT 2", victim, flat, func(c *call) { must2(c.db.PopListsWait(ctx, front, 2, c.key)) }, nil},
	{"LMOVE $key $other RIGHT LEFT | RPOPLPUSH $key $other", victim, flat,
		func(c *call) { must2(c.List().Move(back, c.db.List(c.other), front)) }, moveBackToFront},
	{"BLMOVE $key $other RIGHT LEFT 1 | BRPOPLPUSH $key $other 1", victim, flat,
		func(c *call) { must2(c.List().MoveWait(ctx, back, c.db.List(c.other), front)) }, nil},
	{"LTRIM $key 1 -2", victim, flat, func(c *call) { must1(c.List().Trim(1, -2)) }, func(c *call) { use1(c.list.Trim(1, -2)) }},
})}
