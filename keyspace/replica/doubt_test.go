package replica_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace/replica"
)

func TestArbitraryChoicesStopIt(t *testing.T) {
	const search = "GEOSEARCHSTORE out places FROMLONLAT 10 10 BYRADIUS 900 km "
	var places geo.Index[string]
	for member, degrees := range map[string]float64{"here": 10, "twin": 11} {
		_, err := places.Add(member, geo.Point{Lon: degrees, Lat: degrees})
		require.NoError(t, err)
	}
	apart, _ := places.Distance("here", "twin")
	edge := fmt.Sprint(float64(apart))
	for command, stored := range map[string]bool{
		"SORT tied BY weight:* ALPHA STORE out":                  false,
		"SORT tied BY weight:* STORE out":                        true,
		"SORT apart BY weight:* ALPHA STORE out":                 true,
		search + "COUNT 1":                                       true,
		search + "COUNT 2":                                       false,
		search + "COUNT 3":                                       true,
		search + "COUNT 1 DESC":                                  false,
		search + "COUNT 1 ANY":                                   false,
		search + "COUNT 3 ANY":                                   true,
		"GEORADIUSBYMEMBER places here 900 km COUNT 2 STORE out": false,

		search + "STOREDIST": false,
		"GEOSEARCHSTORE out places FROMMEMBER here BYRADIUS " + edge + " m": false,
		"GEOSEARCHSTORE out places FROMMEMBER here BYRADIUS 156 km":         true,
		"GEOSEARCHSTORE out places FROMMEMBER here BYRADIUS 0 m":            true,
		"GEOSEARCHSTORE out places FROMMEMBER rim BYRADIUS 1 km":            false,

		"ZUNIONSTORE out 3 one one one":                                   true,
		"ZUNIONSTORE out 3 one one one WEIGHTS 1 -2 0.25":                 true,
		"ZUNIONSTORE out 3 one one one WEIGHTS 0.1 0.1 0.1":               true,
		"ZUNIONSTORE out 3 one one two WEIGHTS 0.1 0.2 0.3":               true,
		"ZUNIONSTORE out 3 one two two WEIGHTS 0.1 0.2 0.3":               false,
		"ZUNIONSTORE out 3 one one one WEIGHTS 0.1 0 0.3":                 true,
		"ZUNIONSTORE out 3 one one one WEIGHTS 0.1 inf 0.3":               true,
		"ZUNIONSTORE out 3 one one one WEIGHTS -1e308 inf -1e308":         false,
		"ZUNIONSTORE out 3 two two two WEIGHTS 1 0 2":                     true,
		"ZINTERSTORE out 3 one one one WEIGHTS 1e16 1 -1e16":              false,
		"ZINTERSTORE out 3 one one one WEIGHTS inf inf -inf":              false,
		"ZINTERSTORE out 3 one one one WEIGHTS 0.1 0.2 0.3 AGGREGATE MIN": true,
		"ZINTERSTORE out 2 two two WEIGHTS 1 0":                           false,
		"ZRANGESTORE out two - + BYLEX":                                   true,
		"ZRANGESTORE out two [a + BYLEX":                                  false,

		"XADD out DELREF MINID = 1-0 2-1 f v": false,
		"XADD out DELREF MINID = 1 2-1 f v":   true,
		"XADD out MAXLEN ~ 1 2-1 f v":         false,
	} {
		scripted(t, func(t *testing.T, p *primary) {
			db := newDB(t, nil)
			f, c := p.follow(db)
			c.send("MSET weight:a 1 weight:b 1 weight:c 2", "RPUSH tied a b c", "RPUSH apart a c a",
				"GEOADD places 10 10 here 11 11 twin 11 11 other 180 0 rim", "ZADD one 1 a", "ZADD two 1 a inf b", command)
			assert.Equal(t, stored, strings.Contains(keysOf(t, db), "out"), command)
			assert.Equal(t, !stored, errors.Is(f.Status().Err, replica.ErrCannotApply), command)
		})
	}
}

func TestDoubtsDependOnThePrimary(t *testing.T) {
	const (
		soon    = "HSET h a 1 b 2;HPEXPIREAT h $soon FIELDS 1 a;RPUSH l h;"
		revived = soon + "HPERSIST h FIELDS 2 a b;"
		last    = "HSETEX h PXAT $soon FIELDS 1 a 1;PEXPIREAT h $late;"
		refill  = "MULTI;HDEL h a;HSETEX h FNX FIELDS 1 a 2;"
		expiry  = "may have expired"
	)
	for _, c := range []struct{ commands, onRedis, onValkey string }{ // why each stops
		{"PFADD h a;APPEND h x", "HyperLogLog", "HyperLogLog"},
		{"PFADD h a;BITOP OR out missing h", "HyperLogLog", "HyperLogLog"},
		{"PFADD h a;RPUSH l h;SORT l BY nosort GET * STORE out", "HyperLogLog", "HyperLogLog"},
		{"SET h HYLLABALOO;APPEND h x;PFADD p a;COPY p out;COPY missing out", "", ""},
		{"ZADD z 1 a 2 b;ZREMRANGEBYLEX z [a [b", "scores differ", "scores differ"},
		{"ZADD z 1 a;ZRANGESTORE out z 0 9 BYSCORE LIMIT -1 1", "", "negative offset"},
		{"XADD s 1-1 f v;XGROUP CREATE s g 0 ENTRIESREAD 2", "ENTRIESREAD", ""},

		{soon + "COPY h out", "", expiry},
		{soon + "SORT l BY nosort GET *->a STORE out", "", expiry},
		{soon + "HPERSIST h FIELDS 1 a;COPY h out", "", ""},
		{soon + "HPEXPIREAT h $late FIELDS 2 b a;COPY h out", "", expiry},
		{revived + "RENAME h other;PING;COPY other out", "", expiry},
		{revived + "SORT l BY nosort GET *->a STORE out", "", expiry},
		{revived + "SORT l BY nosort GET *->b STORE out;HDEL h a;COPY h copy", "", ""},
		{revived + "PING;PING;COPY h out", "", ""},

		{last + refill + "EXEC", "last field", ""},
		{last + refill + "PEXPIREAT h $late XX;EXEC", "last field", ""},
		{last + refill + "PEXPIREAT h $late;EXEC", "", ""},
		{last + "PERSIST h;" + refill + "EXEC", "", ""},
		{last + "HSET h b 1;" + refill + "EXEC", "", ""},
		{last + "HPEXPIREAT h $late FIELDS 1 a;" + refill + "EXEC", "", ""},
		{last + "MULTI;HDEL h a;HSETEX h KEEPTTL FIELDS 1 a 2;EXEC", "", "last field"},
	} {
		for isValkey, reason := range map[bool]string{false: c.onRedis, true: c.onValkey} {
			scripted(t, func(t *testing.T, p *primary) {
				p.isValkey = isValkey
				f, link := p.follow(newDB(t, nil))
				link.send(strings.Split(strings.NewReplacer("$soon", in(time.Second), "$late", in(time.Hour)).Replace(c.commands), ";")...)
				if err := f.Status().Err; reason == "" {
					assert.NoError(t, err, c.commands)
				} else {
					assert.ErrorIs(t, err, replica.ErrCannotApply, c.commands)
					assert.ErrorContains(t, err, reason, c.commands)
				}
			})
		}
	}
}

// Redis passed over a in HPERSIST, since it had expired, and so found that the condition held.
func TestRedisHasCheckedAFieldsCondition(t *testing.T) {
	scripted(t, func(t *testing.T, p *primary) {
		db := newDB(t, nil)
		_, c := p.follow(db)
		c.send("HSETEX h PXAT "+in(-time.Second)+" FIELDS 2 a 1 b 2", "HPERSIST h FIELDS 2 a b", "HPEXPIREAT h "+in(time.Second)+" XX FIELDS 1 a")
		time.Sleep(2 * time.Second)
		fields, err := db.Hash("h").Keys()
		require.NoError(t, err)
		assert.Equal(t, []string{"b"}, fields)
	})
}
