package differential

import (
	"math/rand/v2"
	"strconv"
)

// degrees draws evenly from a range, to five decimals.
func degrees(lo, hi float64) vocabulary {
	return func(rng *rand.Rand) string { return strconv.FormatFloat(lo+(hi-lo)*rng.Float64(), 'f', 5, 64) }
}

func init() {
	vocabularies["lon"] = mostly(degrees(12, 16), either(degrees(-180, 180), degrees(-180, 180), wordsOf("0 180 -180 179.999 180.0001"), vocabularies["float"]))
	vocabularies["lat"] = mostly(degrees(36, 40), either(degrees(-85, 85), degrees(-85, 85), wordsOf("0 85.05112878 -85.05112878 85.06 90"), vocabularies["float"]))
	vocabularies["nearLon"], vocabularies["nearLat"] = degrees(12, 16), degrees(36, 40)
	vocabularies["reach"] = mostly(either(between(0, 400), wordsOf("0 0.5 1000 5000 30000 200000")), vocabularies["float"])
	vocabularies["unit"] = mostly(wordsOf("km km km m mi ft"), wordsOf("KM Mi M yd"))
	const (
		details = " [ WITHCOORD ] [ WITHDIST ] [ WITHHASH ]"
		choice  = " [ COUNT $count [ ANY ] ] [ ASC | DESC ]"
		circle  = " $reach $unit"
		center  = " ( FROMMEMBER $member | FROMLONLAT $lon $lat )"
		shape   = " ( BYRADIUS" + circle + " | BYBOX $reach" + circle + " )"
	)
	define("geo", exact,
		"GEOADD $geo { $lon $lat $member }",
		"GEOADD $geo { $lon $lat $member } { $lon $lat $name }",
		"GEOADD $geo [ { NX | XX | CH } ] { $lon $lat $member }",
		"GEODIST $geo $member $member [ $unit ]",
		"( GEOPOS | GEOHASH ) $geo [ { $member } ]",
		"( ZREM $geo $member | ZADD $geo $float $member | ZSCORE $geo $member )",
	)
	define("geo", searched,
		"( GEORADIUS | GEORADIUS_RO ) $geo $lon $lat"+circle+details+choice,
		"( GEORADIUSBYMEMBER | GEORADIUSBYMEMBER_RO ) $geo $member"+circle+details+choice,
		"( GEORADIUS $geo $lon $lat | GEORADIUSBYMEMBER $geo $member | GEORADIUS_RO $geo $lon $lat )"+circle+choice+" { ( STORE | STOREDIST ) ( g2 | $zset ) } [ [ [ WITHDIST ] ] ]",
		"GEOSEARCH $geo"+center+shape+choice+details,
		"GEOSEARCH $geo"+details+shape+choice+center,
		"GEOSEARCH $geo {"+center+" |"+shape+" | ANY | STOREDIST } ["+center+shape+" ]",
		"GEOSEARCHSTORE ( g2 | $zset ) $geo"+center+shape+choice+" [ STOREDIST ] [ [ [ WITHHASH ] ] ]",
	)
	fill("geo", exact, "GEOADD $geo *{ $nearLon $nearLat $name }")
}
