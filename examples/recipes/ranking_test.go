package recipes_test

import (
	"fmt"
	"time"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
)

// Each day has a board that expires by itself, and the week is their sum.
func Example_leaderboards() {
	db := keyspace.New(nil)
	defer db.Close()
	day := func(name string) keyspace.ZSet { return db.ZSet(name).ExpiringOnce(8 * 24 * time.Hour) }

	must(day("mon").Incr("kim", 30))
	must(day("mon").Incr("lee", 50))
	must(day("tue").Incr("kim", 40))
	must(day("tue").Incr("ana", 60))

	week := db.ZSet("week")
	must(week.StoreUnion(keyspace.Combine{}, "mon", "tue", "wed"))

	fmt.Println("Tuesday:", must(day("tue").Top(3)))
	fmt.Println("week:", must(week.Top(3)))
	// Output:
	// Tuesday: [{ana 60} {kim 40}]
	// week: [{kim 70} {ana 60} {lee 50}]
}

// Bump moves a term to the top, trims the rest and refreshes the TTL, in one step.
func Example_lastFiveSearches() {
	db := keyspace.New(nil)
	defer db.Close()
	recent := db.ZSet("recent:kim").Capped(5).Expiring(24 * time.Hour)

	for _, term := range []string{"tea", "figs", "rice", "tea", "kale", "oats", "miso"} {
		check(recent.Bump(term))
	}
	for _, entry := range must(recent.Top(5)) {
		fmt.Print(entry.Member, ";")
	}
	// Output: miso;oats;kale;tea;rice;
}

func Example_placesNearby() {
	db := keyspace.New(nil)
	defer db.Close()
	sights := db.Geo("sights")
	must(sights.Add("Louvre", geo.Point{Lon: 2.3376, Lat: 48.8606}))
	must(sights.Add("Notre-Dame", geo.Point{Lon: 2.3499, Lat: 48.8530}))
	must(sights.Add("Versailles", geo.Point{Lon: 2.1204, Lat: 48.8049}))

	here := geo.Point{Lon: 2.3522, Lat: 48.8566}
	for _, near := range must(sights.Search(here, geo.Query{Radius: 5 * geo.Kilometer, Order: geo.NearestFirst})) {
		fmt.Printf("%s, %.1f km\n", near.Member, near.Distance.In(geo.Kilometer))
	}
	// Output:
	// Notre-Dame, 0.4 km
	// Louvre, 1.2 km
}
