package command

import (
	"math"
	"strconv"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

func (c *Call) geo() keyspace.Geo { return c.db.Geo(c.next()) }

// point reads a longitude and a latitude.
func (c *Call) point() geo.Point {
	p := geo.Point{Lon: c.float(errNotFloat), Lat: c.float(errNotFloat)}
	if p.Validate() != nil {
		c.fail(errorf("ERR invalid longitude,latitude pair %s,%s", spellDegrees(p.Lon), spellDegrees(p.Lat)))
	}
	return p
}

func spellDegrees(degrees float64) string {
	switch {
	case math.IsInf(degrees, 1):
		return "inf"
	case math.IsInf(degrees, -1):
		return "-inf"
	}
	return strconv.FormatFloat(degrees, 'f', 6, 64)
}

func (c *Call) unit() geo.Distance {
	unit, err := geo.ParseUnit(c.next())
	c.failIf(err != nil, "ERR unsupported unit provided. please use M, KM, FT, MI")
	return unit
}

func (c *Call) writePoint(p geo.Point) {
	c.out.Array(2)
	c.out.Double(p.Lon)
	c.out.Double(p.Lat)
}

// writeDistance writes four decimals, as a string in both protocols.
func (c *Call) writeDistance(d, unit geo.Distance) {
	var scratch [32]byte
	c.out.Bulk(string(strconv.AppendFloat(scratch[:0], d.In(unit), 'f', 4, 64)))
}

func geoadd(c *Call) error {
	key, condition, countMoved := c.geo(), zset.Condition(0), false
	for {
		if c.accept("nx") {
			condition |= zset.IfAbsent
		} else if c.accept("xx") {
			condition |= zset.IfPresent
		} else if c.accept("ch") {
			countMoved = true
		} else {
			break
		}
	}
	c.failIf(len(c.args) == 0 || len(c.args)%3 != 0 || condition.Validate() != nil, errSyntax)
	members := make([]keyspace.Located, 0, 4)
	for c.more() {
		members = append(members, keyspace.Located{Point: c.point(), Member: c.next()})
	}
	if c.err != nil {
		return c.err
	}
	added, moved, err := key.AddMany(condition, members...)
	if countMoved {
		added += moved
	}
	return c.replyInt(added, err)
}

func geopos(c *Call) error {
	points, err := c.geo().PositionMany(c.rest()...)
	writeArray(c, points, func(p keyspace.Maybe[geo.Point]) {
		if p.OK {
			c.writePoint(p.Value)
		} else {
			c.out.NullArray()
		}
	})
	return err
}

func geohash(c *Call) error {
	points, err := c.geo().PositionMany(c.rest()...)
	writeMaybes(c, points, func(p geo.Point) { c.out.Bulk(p.Geohash()) })
	return err
}

func geodist(c *Call) error {
	key, from, to, unit := c.geo(), c.next(), c.next(), geo.Meter
	if len(c.args) == 1 {
		unit = c.unit()
	}
	if c.done() != nil {
		return c.err
	}
	d, ok, err := key.Distance(from, to)
	if ok {
		c.writeDistance(d, unit)
	} else {
		c.out.Null()
	}
	return err
}
