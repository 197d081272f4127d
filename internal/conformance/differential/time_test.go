package differential

import (
	"slices"
	"strconv"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// deadline is the template of an absolute deadline. It is long past, or far ahead.
const deadline = "( EXAT $seconds | PXAT $millis )"

// pinned, in the year 2100, takes the place of deadlines that came from a clock.
const pinned = "4102444800000"

func init() {
	vocabularies["ttl"] = mostly(wordsOf("1 100 1499 1500 86400 4000000000"), either(wordsOf("0 -1 9223372036854775 9223372036854776 -9223372036854776"), edgeInteger))
	vocabularies["seconds"] = mostly(between(4102444799, 4102444801), either(wordsOf("0 1 -1 1000 70368744177 70368744178 9223372036854775"), edgeInteger))
	vocabularies["millis"] = mostly(wordsOf(pinned+" 4102444799999 4102444800001 4102444800499 4102444800500"), either(wordsOf("0 1 -1 1000 70368744177663 70368744177664"), edgeInteger))
	// The last deadline stands for none here, and Redis's EXPIRETIME overflows near it.
	exclude("PEXPIREAT SET GETEX MSETEX INCREX", func(words []string) bool {
		return has(words, "PEXPIREAT", "PXAT") && has(words, "9223372036854775807", "9223372036854775806")
	})
}

// timed judges a command that counts from the present.
func timed(p *pair, words []string) {
	keys := words[1:min(2, len(words))]
	if has(words[:1], "MSETEX") {
		keys = words[1:]
	}
	var readings [][]string
	for _, key := range keys {
		readings = append(readings, []string{"PEXPIRETIME", key}, []string{"PTTL", key}, []string{"TTL", key}, []string{"PEXPIREAT", key, pinned, "XX"})
	}
	p.atOneInstant(words, readings)
}

// timedFields is timed for the fields of a hash.
func timedFields(p *pair, words []string) {
	if len(words) < 3 {
		exact(p, words)
		return
	}
	key, fields := words[1], append([]string{"FIELDS", strconv.Itoa(len(words) - 2)}, words[2:]...)
	var readings [][]string
	for _, start := range [][]string{{"HPEXPIRETIME", key}, {"HPTTL", key}, {"HTTL", key}, {"HPEXPIREAT", key, pinned, "XX"}} {
		readings = append(readings, append(start, fields...))
	}
	p.atOneInstant(words, readings)
}

// atOneInstant runs a command in a transaction, where both clocks stand still. Readings
// follow in fours: deadlines, the times left in two units, and a pin. Either the deadline
// or else the time left must be the same, and the pin leaves nothing that could run out.
func (p *pair) atOneInstant(words []string, readings [][]string) {
	p.both("MULTI")
	exact(p, words)
	for _, reading := range readings {
		p.both(reading...)
	}
	redis, ours := p.both("EXEC")
	if len(redis.Items) == 0 || len(ours.Items) == 0 {
		p.same(words, redis, ours)
		return
	}
	p.tape.hear(words, redis.Items[0])
	if !p.same(words, redis.Items[0], ours.Items[0]) {
		return
	}
	for i := 1; i < len(redis.Items); i += 4 {
		want, got := leaves(redis.Items[i]), leaves(ours.Items[i])
		for j := range min(len(want), len(got)) {
			if want[j] == got[j] {
				continue
			}
			for _, unit := range []int{i + 1, i + 2} {
				if want, got := leaves(redis.Items[unit])[j], leaves(ours.Items[unit])[j]; want != got {
					p.differ(words, "leaves a TTL of "+want, "leaves a TTL of "+got)
				}
			}
		}
	}
}

// countdown judges a command that gives times left, which may differ by the time it took.
func countdown(unit time.Duration) check {
	return func(p *pair, words []string) {
		start := time.Now()
		redis, ours := p.both(words...)
		slack := int64((time.Since(start)+time.Second)/unit) + 1
		want, got := leaves(redis), leaves(ours)
		near := func(a, b string) bool {
			x, _ := strconv.ParseInt(a, 10, 64)
			y, _ := strconv.ParseInt(b, 10, 64)
			return a == b || x > 0 && y > 0 && max(x-y, y-x) <= slack
		}
		if p.same(words, shape(redis), shape(ours)) && !slices.EqualFunc(want, got, near) {
			p.same(words, redis, ours)
		}
	}
}

// leaves returns the scalars of a reply, in order.
func leaves(reply resp.Reply) (texts []string) {
	if !reply.IsAggregate() && !reply.Null {
		return []string{reply.Text}
	}
	for _, item := range reply.Items {
		texts = append(texts, leaves(item)...)
	}
	return texts
}

// shape blanks the scalars of a reply, but for errors.
func shape(reply resp.Reply) resp.Reply {
	if reply.Kind != resp.KindError {
		reply.Text = ""
	}
	reply.Items = slices.Clone(reply.Items)
	for i, item := range reply.Items {
		reply.Items[i] = shape(item)
	}
	return reply
}
