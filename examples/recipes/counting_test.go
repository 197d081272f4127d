package recipes_test

import (
	"fmt"
	"strconv"
	"time"

	"github.com/kermes/kermes/keyspace"
)

// Each day is a bitmap with a bit for each user's number.
func Example_dailyActiveUsers() {
	db := keyspace.New(nil)
	defer db.Close()
	for day, users := range map[string][]uint32{"mon": {7, 11, 4885}, "tue": {7, 11}, "wed": {7, 12}} {
		for _, user := range users {
			must(db.Bitmap(day).SetBit(user, true))
		}
	}

	fmt.Println("Monday:", must(db.Bitmap("mon").Count()))
	fmt.Println("any day:", must(db.BitmapCount(keyspace.Or, "mon", "tue", "wed")))
	fmt.Println("every day:", must(db.BitmapCount(keyspace.And, "mon", "tue", "wed")))
	// Output:
	// Monday: 3
	// any day: 4
	// every day: 1
}

// Each user is a bitmap with a bit for each day.
func Example_attendanceStreak() {
	db := keyspace.New(nil)
	defer db.Close()
	attendance := db.Bitmap("attendance:kim")
	for _, day := range []uint32{1, 2, 5, 6, 7, 8} {
		must(attendance.SetBit(day, true))
	}

	const today = 8
	streak := uint32(0)
	for day := range must(attendance.Clone()).Backward() {
		if day != today-streak {
			break
		}
		streak++
	}
	fmt.Println(streak, "days running")
	// Output: 4 days running
}

// A HyperLogLog counts distinct things in 16 KB at most, to within about 1%.
func Example_metering() {
	db := keyspace.New(nil)
	defer db.Close()
	for caller := range 10_000 {
		must(db.HLL("callers:jan").Add(strconv.Itoa(caller)))
		must(db.HLL("callers:feb").Add(strconv.Itoa(caller + 5000)))
	}

	fmt.Printf("January: %.0f thousand\n", float64(must(db.HLL("callers:jan").Count()))/1000)
	fmt.Printf("both months: %.0f thousand\n", float64(must(db.HLLCountUnion("callers:jan", "callers:feb")))/1000)
	// Output:
	// January: 10 thousand
	// both months: 15 thousand
}

// The first request of a window starts its TTL, and later ones leave that alone.
func Example_rateLimiter() {
	db := keyspace.New(nil)
	defer db.Close()
	const perMinute = 3
	allow := func(user string) bool {
		return must(db.Str("rate:"+user).ExpiringOnce(time.Minute).Incr(1)) <= perMinute
	}

	fmt.Println(allow("kim"), allow("kim"), allow("kim"), allow("kim"), allow("lee"))
	// Output: true true true false true
}
