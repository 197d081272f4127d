package geo_test

import (
	"fmt"
	"log"
	"maps"

	"github.com/kermes/kermes/geo"
)

var (
	palermo = geo.Point{Lon: 13.361389, Lat: 38.115556}
	catania = geo.Point{Lon: 15.087269, Lat: 37.502669}
	messina = geo.Point{Lon: 15.554, Lat: 38.1938}
)

func cities() *geo.Index[string] {
	g, err := geo.Collect(maps.All(map[string]geo.Point{"Palermo": palermo, "Catania": catania, "Messina": messina}))
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func Example() {
	var g geo.Index[string]
	for name, p := range map[string]geo.Point{"Palermo": palermo, "Catania": catania} {
		if _, err := g.Add(name, p); err != nil {
			log.Fatal(err)
		}
	}
	found, err := g.Search(geo.Point{Lon: 15, Lat: 37}, geo.Query{Radius: 200 * geo.Kilometer, Order: geo.NearestFirst})
	if err != nil {
		log.Fatal(err)
	}
	for _, city := range found {
		fmt.Println(city.Member, city.Distance)
	}
	// Output:
	// Catania 56.4413km
	// Palermo 190.442km
}

func ExampleIndex_SearchFrom() {
	box := geo.Query{Width: 500 * geo.Kilometer, Height: 50 * geo.Kilometer, Order: geo.FarthestFirst}
	found, err := cities().SearchFrom("Palermo", box)
	if err != nil {
		log.Fatal(err)
	}
	for _, city := range found {
		fmt.Println(city.Member)
	}
	// Output:
	// Messina
	// Palermo
}

func ExampleIndex_Nearest() {
	athens := geo.Point{Lon: 23.7275, Lat: 37.9838}
	found, err := cities().Nearest(athens, 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, city := range found {
		fmt.Println(city.Member)
	}
	// Output:
	// Messina
	// Catania
}

func ExampleIndex_Distance() {
	d, _ := cities().Distance("Palermo", "Catania")
	fmt.Printf("%v, or %.4f miles\n", d, d.In(geo.Mile))
	// Output: 166.274km, or 103.3182 miles
}

func ExampleIndex_Geohash() {
	fmt.Println(cities().Geohash("Palermo"))
	// Output: sqc8b49rny0 true
}

func ExampleIndex_ZSet() {
	score, _ := cities().ZSet().Score("Palermo")
	fmt.Printf("%.0f %.6f\n", score, geo.FromScore(score))
	// Output: 3479099956230698 {13.361389 38.115556}
}
