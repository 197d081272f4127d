package command

import (
	"cmp"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// searchArgs are the arguments of GEOSEARCH, GEORADIUS and their variants.
type searchArgs struct {
	source string
	center geo.Point
	// members are those that were named as the center. The last counts, but
	// Redis looks each up as it meets it.
	members []string
	query   geo.Query
	unit    geo.Distance

	withDist, withHash, withCoord bool

	stores, storesDistances bool
	target                  string
}

// storeKeys finds the targets of GEORADIUS, whose options start at word from.
func storeKeys(from int) Keys {
	store, storeDist := after(from, "store"), after(from, "storedist")
	return Keys{First: 1, Last: 1, Step: 1, More: func(positions []int, words []string) []int {
		return storeDist(store(positions, words), words)
	}}
}

func (c *Call) circle(s *searchArgs) {
	radius := geo.Distance(c.float("ERR need numeric radius"))
	c.failIf(radius < 0, "ERR radius cannot be negative")
	s.unit = c.unit()
	s.query.Radius = radius * s.unit
}

func (c *Call) box(s *searchArgs) {
	width, height := geo.Distance(c.float("ERR need numeric width")), geo.Distance(c.float("ERR need numeric height"))
	c.failIf(width < 0 || height < 0, "ERR height or width cannot be negative")
	s.unit = c.unit()
	s.query.Width, s.query.Height = width*s.unit, height*s.unit
}

// searchOption reads an option that every search has.
func (c *Call) searchOption(s *searchArgs) {
	switch c.option() {
	case "withdist":
		s.withDist = true
	case "withhash":
		s.withHash = true
	case "withcoord":
		s.withCoord = true
	case "asc":
		s.query.Order = geo.NearestFirst
	case "desc":
		s.query.Order = geo.FarthestFirst
	case "any":
		s.query.Any = true
	case "count":
		s.query.Count = c.int()
		c.failIf(s.query.Count < 1, "ERR COUNT must be > 0")
	default:
		c.fail(errSyntax)
	}
}

// details returns how many things a result shows beside its member.
func (s *searchArgs) details() (n int) {
	for _, with := range [...]bool{s.withDist, s.withHash, s.withCoord} {
		if with {
			n++
		}
	}
	return n
}

func (c *Call) checkStore(s *searchArgs, name string) {
	if s.stores && s.details() > 0 {
		c.fail(errorf("ERR %s is not compatible with WITHDIST, WITHHASH and WITHCOORD options", name))
	}
}

func georadius(c *Call) error {
	s := searchArgs{source: c.next(), center: c.point()}
	c.circle(&s)
	return c.searchRadius(&s)
}

func georadiusbymember(c *Call) error {
	s := searchArgs{source: c.next(), members: c.take(1)}
	if c.circle(&s); c.err != nil {
		// Redis reads no radius for a key that is missing.
		if err := c.keyFirst(c.db.Geo(s.source).Len, func() error { return nil }); err == nil {
			c.err, s.query.Radius = nil, 0
		}
	}
	return c.searchRadius(&s)
}

func (c *Call) searchRadius(s *searchArgs) error {
	for mayStore := c.command.Flags&Write != 0; c.more(); {
		switch {
		case mayStore && c.acceptWith("store", 1):
			s.stores, s.storesDistances, s.target = true, false, c.next()
		case mayStore && c.acceptWith("storedist", 1):
			s.stores, s.storesDistances, s.target = true, true, c.next()
		default:
			c.searchOption(s)
		}
	}
	c.checkStore(s, "STORE option in GEORADIUS")
	if !s.stores {
		return c.search(s)
	}
	return c.session.atomically(func() error {
		if err := c.search(s); err != nil {
			return err
		}
		return alone(c.db, func(op *engine.Op) { op.RenameLastEvent(s.target, "geosearchstore", "georadiusstore") })
	})
}

func geosearch(c *Call) error {
	var s searchArgs
	if s.stores = c.command.Flags&Write != 0; s.stores {
		s.target = c.next()
	}
	s.source = c.next()
	var fromPoint, inCircle, inBox bool
	for c.more() {
		switch {
		case !fromPoint && c.acceptWith("frommember", 1):
			s.members = append(s.members, c.next())
		case s.members == nil && c.acceptWith("fromlonlat", 2):
			fromPoint, s.center = true, c.point()
		case !inBox && c.acceptWith("byradius", 2):
			inCircle = true
			c.circle(&s)
		case !inCircle && c.acceptWith("bybox", 3):
			inBox = true
			c.box(&s)
		case s.stores && c.accept("storedist"):
			s.storesDistances = true
		default:
			c.searchOption(&s)
		}
	}
	c.checkStore(&s, "GEOSEARCHSTORE")
	if !fromPoint && s.members == nil {
		c.fail(errorf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.words[0]))
	}
	if !inCircle && !inBox {
		c.fail(errorf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.words[0]))
	}
	return c.search(&s)
}

// search runs a search whose arguments have been read, and replies.
func (c *Call) search(s *searchArgs) (err error) {
	c.failIf(s.query.Any && s.query.Count == 0, "ERR the ANY argument requires COUNT argument")
	source := c.db.Geo(s.source)
	if c.err != nil || len(s.members) > 1 {
		if err := cmp.Or(checkCenters(source, s.members), c.err); err != nil {
			return err
		}
	}
	if s.stores && c.fromPrimary() {
		if err := checkSearch(source, s); err != nil {
			return err
		}
	}
	var scoreUnit geo.Distance
	if s.storesDistances {
		scoreUnit = s.unit
	}
	var found []keyspace.Nearby
	switch target := c.db.Geo(s.target); {
	case s.stores && s.members == nil:
		return c.replyInt(target.StoreSearch(s.source, s.center, s.query, scoreUnit))
	case s.stores:
		return c.replyInt(target.StoreSearchFrom(s.source, s.members[len(s.members)-1], s.query, scoreUnit))
	case s.members == nil:
		found, err = source.Search(s.center, s.query)
	default:
		found, err = source.SearchFrom(s.members[len(s.members)-1], s.query)
	}
	c.writeNearby(s, found)
	return err
}

// checkCenters returns what searches from the members would find wrong with the key.
func checkCenters(key keyspace.Geo, members []string) error {
	_, err := key.Len()
	for i := 0; i < len(members) && err == nil; i++ {
		_, err = key.SearchFrom(members[i], geo.Query{Count: 1, Any: true})
	}
	return err
}

func (c *Call) writeNearby(s *searchArgs, found []keyspace.Nearby) {
	details := s.details()
	writeArray(c, found, func(near keyspace.Nearby) {
		if details > 0 {
			c.out.Array(1 + details)
		}
		c.out.Bulk(near.Member)
		if s.withDist {
			c.writeDistance(near.Distance, s.unit)
		}
		if s.withHash {
			c.out.Int64(int64(near.Score))
		}
		if s.withCoord {
			c.writePoint(near.Point)
		}
	})
}
