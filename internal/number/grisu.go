package number

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"sync"
)

// Redis prints a score with Grisu2 (Loitsch, "Printing Floating-Point Numbers Quickly
// and Accurately with Integers", 2010). Its digits always read back as the same
// float, but for about one in 300 they are not the shortest or nearest, which strconv
// gives. The float, and the midpoints between it and its neighbours, are scaled by a
// power of ten into 64-bit fixed point. Digits of the upper midpoint are then taken
// until what is left is less than the distance to the lower.

// scale is a power of ten, as mantissa × 2^exponent.
type scale struct {
	mantissa        uint64
	exponent, power int
}

var scales = sync.OnceValue(func() (all []scale) {
	for power := -348; power <= 340; power += 8 {
		f, _, _ := big.ParseFloat("1e"+strconv.Itoa(power), 10, 64, big.ToNearestEven)
		exponent := f.MantExp(nil) - 64
		mantissa, _ := f.SetMantExp(f, -exponent).Uint64()
		all = append(all, scale{mantissa, exponent, power})
	}
	return all
})

// scaleFor returns a scale that leaves a 64-bit mantissa × 2^exponent with 32 to 60
// binary places.
func scaleFor(exponent int) (s scale, places int) {
	all := scales()
	for i := (int(float64(-exponent-len(all))*math.Ln2/math.Ln10) + 348) / 8; ; {
		switch places = -(exponent + all[i].exponent + 64); {
		case places > 60:
			i++
		case places < 32:
			i--
		default:
			return all[i], places
		}
	}
}

func (s scale) times(x uint64) uint64 {
	hi, lo := bits.Mul64(x, s.mantissa)
	return hi + lo>>63
}

// grisu returns digits × 10^power, for a positive and finite f.
func grisu(f float64) (digits uint64, power int) {
	const hiddenBit = 1 << 52
	mantissa, exponent := math.Float64bits(f)%hiddenBit, -1074
	if biased := int(math.Float64bits(f) >> 52); biased > 0 {
		mantissa, exponent = mantissa+hiddenBit, biased-1075
	}
	shift := bits.LeadingZeros64(mantissa)
	exact, above := mantissa<<shift, uint64(1)<<(shift-1)
	below := above
	if mantissa == hiddenBit {
		below /= 2
	}
	s, places := scaleFor(exponent - shift)
	// Narrowed by the most that the scaling can be off.
	upper, lower := s.times(exact+above)-1, s.times(exact-below)+1
	room, excess := upper-lower, upper-s.times(exact)

	// upper is digits × unit + rest.
	one := uint64(1) << places
	unit, rest, power := one, upper, -s.power
	for unit <= upper/10 {
		unit, power = unit*10, power+1
	}
	for {
		if digits, rest = digits*10+rest/unit, rest%unit; rest < room || rest == room && power >= -s.power {
			break
		}
		if power--; unit > one {
			unit /= 10
		} else {
			rest, room, excess = rest*10, room*10, excess*10
		}
	}
	// Step down toward f, while that gets nearer and stays above the lower midpoint.
	for rest < excess && room-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		digits, rest = digits-1, rest+unit
	}
	return digits, power
}
