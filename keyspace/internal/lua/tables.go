package lua

func tableLibrary() *table {
	return newLibrary(
		def("concat", tableConcat),
		def("foreach", tableForEach),
		def("foreachi", tableForEachIndex),
		def("getn", func(m *machine) int { return m.result(number(m.tableArg(1).length())) }),
		def("insert", tableInsert),
		def("maxn", tableMaxN),
		def("remove", tableRemove),
		def("setn", func(m *machine) int { m.tableArg(1); m.fail("'setn' is obsolete"); return 0 }),
		def("sort", tableSort),
	)
}

func tableConcat(m *machine) int {
	separator, t := m.textOr(2, ""), m.tableArg(1)
	var out []byte
	for i, last := m.intOr(3, 1), m.intOr(4, t.length()); i <= last; i++ {
		s, ok := toText(t.at(i))
		if !ok {
			m.fail("invalid value (%s) at index %d in table for 'concat'", typeName(t.at(i)), i)
		}
		if out = m.write(out, s); i < last {
			out = m.write(out, separator)
		}
	}
	return m.result(text(out))
}

func tableForEach(m *machine) int {
	t, fn := m.tableArg(1), m.functionArg(2)
	for key, v := range t.all {
		m.work(1)
		if result := m.call(fn, key, v); result != none {
			return m.result(result)
		}
	}
	return 0
}

func tableForEachIndex(m *machine) int {
	t, fn := m.tableArg(1), m.functionArg(2)
	for i := range t.length() {
		m.work(1)
		if result := m.call(fn, number(i+1), t.at(i+1)); result != none {
			return m.result(result)
		}
	}
	return 0
}

func tableInsert(m *machine) int {
	t := m.tableArg(1)
	end := t.length() + 1
	position := end
	switch m.args() {
	case 2:
	case 3:
		position = m.intArg(2)
	default:
		m.fail("wrong number of arguments to 'insert'")
	}
	m.writable(t)
	for i := end; i > position; i-- {
		m.work(1)
		t.setAt(i, t.at(i-1))
	}
	t.setAt(position, m.arg(m.args()))
	return 0
}

func tableRemove(m *machine) int {
	t := m.tableArg(1)
	last := t.length()
	position := m.intOr(2, last)
	if position < 1 || position > last {
		return 0
	}
	removed := m.writable(t).at(position)
	if last <= len(t.array) {
		m.spend(last - position)
		position += copy(t.array[position-1:], t.array[position:last])
	}
	for ; position < last; position++ {
		m.work(1)
		t.setAt(position, t.at(position+1))
	}
	t.setAt(last, none)
	return m.result(removed)
}

func tableMaxN(m *machine) int {
	var most number
	for key := range m.tableArg(1).all {
		m.work(1)
		if n, ok := key.(number); ok {
			most = max(most, n)
		}
	}
	return m.result(most)
}

func tableSort(m *machine) int {
	s := sorter{machine: m, list: m.tableArg(1)}
	if m.arg(2) != none {
		s.order = m.functionArg(2)
	}
	s.sort(1, s.list.length())
	return 0
}

// sorter is a quicksort that picks pivots as Lua's does. It is not stable, and scripts see
// where it leaves equal elements.
type sorter struct {
	machine *machine
	list    *table
	order   *function
}

func (s *sorter) less(a, b value) bool {
	s.machine.work(1)
	if s.order == nil {
		return s.machine.less(a, b)
	}
	return isTrue(s.machine.call(s.order, a, b))
}

func (s *sorter) swap(i, j int) {
	a, b := s.list.at(i), s.list.at(j)
	s.machine.writable(s.list).setAt(i, b)
	s.list.setAt(j, a)
}

// arrange swaps two elements if the later is less, and reports whether it did.
func (s *sorter) arrange(i, j int) bool {
	wrong := s.less(s.list.at(j), s.list.at(i))
	if wrong {
		s.swap(i, j)
	}
	return wrong
}

func (s *sorter) sort(low, high int) {
	for low < high {
		if s.arrange(low, high); high-low == 1 {
			return
		}
		middle := low + (high-low)/2
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		// Recursion takes the smaller part, which bounds its depth.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

// partition returns where the element in the middle belongs.
func (s *sorter) partition(low, middle, high int) int {
	pivot := s.list.at(middle)
	s.swap(middle, high-1)
	for i, j := low, high-1; ; s.swap(i, j) {
		for i++; s.less(s.list.at(i), pivot); i++ {
			s.check(i <= high)
		}
		for j--; s.less(pivot, s.list.at(j)); j-- {
			s.check(j >= low)
		}
		if j < i {
			s.swap(high-1, i)
			return i
		}
	}
}

func (s *sorter) check(inRange bool) {
	if !inRange {
		s.machine.fail("invalid order function for sorting")
	}
}
