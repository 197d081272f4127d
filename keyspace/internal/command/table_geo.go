package command

func init() {
	register("geo", []Command{
		{Name: "geoadd", Arity: -5, Flags: Write | DenyOOM, Keys: oneKey, Native: "Geo.AddMany", run: geoadd},
		{Name: "geodist", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "Geo.Distance", run: geodist},
		{Name: "geohash", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "Geo.PositionMany", run: geohash},
		{Name: "geopos", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "Geo.PositionMany", run: geopos},
		{Name: "georadius", Arity: -6, Flags: Write | DenyOOM, Keys: storeKeys(6), Native: "Geo.Search", run: georadius},
		{Name: "georadius_ro", Arity: -6, Flags: ReadOnly, Keys: oneKey, Native: "Geo.Search", run: georadius},
		{Name: "georadiusbymember", Arity: -5, Flags: Write | DenyOOM, Keys: storeKeys(5), Native: "Geo.SearchFrom", run: georadiusbymember},
		{Name: "georadiusbymember_ro", Arity: -5, Flags: ReadOnly, Keys: oneKey, Native: "Geo.SearchFrom", run: georadiusbymember},
		{Name: "geosearch", Arity: -7, Flags: ReadOnly, Keys: oneKey, Native: "Geo.Search", run: geosearch},
		{Name: "geosearchstore", Arity: -8, Flags: Write | DenyOOM, Keys: twoKeys, Native: "Geo.StoreSearch", run: geosearch},
	})
}
