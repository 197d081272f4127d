package vector

// MaxWeighed is the highest register that Tally.Weight takes in.
const MaxWeighed = 32

// Tally sums up HyperLogLog registers, each of which is below 64.
type Tally struct {
	Weight uint64 // the sum of 2^(MaxWeighed-v) over registers from 1 to MaxWeighed
	Filled uint16 // how many are not zero
	High   uint16 // how many are above MaxWeighed
}

// shares has the tally of one register of each value. Registers are random, so
// a table beats branches.
var shares = func() (table [64]Tally) {
	for v := 1; v < len(table); v++ {
		if table[v].Filled = 1; v > MaxWeighed {
			table[v].High = 1
		} else {
			table[v].Weight = 1 << (MaxWeighed - v)
		}
	}
	return table
}()

// Replace accounts for a register that changes from old to value.
func (t *Tally) Replace(old, value byte) {
	from, to := &shares[old%64], &shares[value%64]
	t.Weight += to.Weight - from.Weight
	t.Filled += to.Filled - from.Filled
	t.High += to.High - from.High
}

// TallyOf sums up fewer than 65,536 registers.
func TallyOf(registers []byte) Tally {
	if n := len(registers); n > 0 && accelerated(n) == n {
		weight, filled, high := tallyBlocks(&registers[0], n)
		return Tally{weight, uint16(filled), uint16(high)}
	}
	return tallyPlain(registers)
}

func tallyPlain(registers []byte) (t Tally) {
	for v, n := range Histogram(registers) {
		t.Weight += uint64(n) * shares[v].Weight
		t.Filled += uint16(n) * shares[v].Filled
		t.High += uint16(n) * shares[v].High
	}
	return t
}

// Histogram counts the registers of each value.
func Histogram(registers []byte) (counts [64]int) {
	// Neighbours are often equal. In four tables they don't wait for each other.
	var lanes [4][64]int32
	for ; len(registers) >= 4; registers = registers[4:] {
		lanes[0][registers[0]%64]++
		lanes[1][registers[1]%64]++
		lanes[2][registers[2]%64]++
		lanes[3][registers[3]%64]++
	}
	for _, v := range registers {
		lanes[0][v%64]++
	}
	for v := range counts {
		counts[v] = int(lanes[0][v] + lanes[1][v] + lanes[2][v] + lanes[3][v])
	}
	return counts
}
