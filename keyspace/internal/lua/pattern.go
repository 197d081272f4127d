package lua

import "strings"

// matcher matches one of Lua's patterns by backtracking. Its methods take a position in
// the subject and one in the pattern, and return where the match ends, or -1.
type matcher struct {
	machine          *machine
	subject, pattern string
	captures         [maxCaptures]struct{ start, length int }
	captured         int
	depth            int
	steps            int64 // that are left
}

const (
	maxCaptures = 32
	// The lengths of captures that are no strings.
	openCapture     = -1
	positionCapture = -2
	// stepsPerByte lets a search that hardly backtracks finish on any subject.
	stepsPerByte = 32
)

func (m *machine) newMatcher(subject, pattern string) matcher {
	return matcher{machine: m, subject: subject, pattern: beforeZero(pattern), steps: sizes.patternSteps + stepsPerByte*int64(len(subject))}
}

func (p *matcher) work(steps int) {
	if p.steps -= int64(steps); p.steps < 0 || p.depth > maxPatternDepth {
		p.machine.fail("pattern too complex")
	}
	p.machine.work(steps)
}

// find returns the first match from a position on. The end is -1 if there is none.
func (p *matcher) find(from int, anchored bool) (start, end int) {
	for start = from; start <= len(p.subject); start++ {
		p.captured = 0
		if end = p.match(start, 0); end >= 0 || anchored {
			return start, end
		}
	}
	return start, -1
}

func (p *matcher) match(s, i int) int {
	p.depth++
	end := p.matchItems(s, i)
	p.depth--
	return end
}

// at returns a byte of the pattern, or 0 past its end.
func (p *matcher) at(i int) byte { return byteAt(p.pattern, i) }

func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func (p *matcher) matchItems(s, i int) int {
	for s >= 0 && i < len(p.pattern) {
		p.work(1)
		switch item, next := p.pattern[i], p.at(i+1); {
		case item == '(' && next == ')':
			return p.open(s, i+2, positionCapture)
		case item == '(':
			return p.open(s, i+1, openCapture)
		case item == ')':
			return p.close(s, i+1)
		case item == '$' && i+1 == len(p.pattern):
			if s < len(p.subject) {
				return -1
			}
			return s
		case item == '%' && next == 'b':
			s, i = p.balanced(s, i+2), i+4
		case item == '%' && next == 'f':
			s, i = p.frontier(s, i+2)
		case item == '%' && isDigit(next):
			s, i = p.again(s, int(next)-'1'), i+2
		default:
			end := p.classEnd(i)
			if repeat := p.at(end); repeat == '?' || repeat == '*' || repeat == '+' || repeat == '-' {
				return p.repeated(s, i, end)
			}
			if !p.accepts(s, i, end) {
				return -1
			}
			s, i = s+1, end
		}
	}
	return s
}

// repeated matches a class with a repeat after it, and the rest of the pattern.
func (p *matcher) repeated(s, i, end int) int {
	least, most := s, len(p.subject)
	switch p.pattern[end] {
	case '-':
		for ; ; s++ {
			if matched := p.match(s, end+1); matched >= 0 || !p.accepts(s, i, end) {
				return matched
			}
		}
	case '?':
		most = s + 1
	case '+':
		least++
	}
	for s < most && p.accepts(s, i, end) {
		p.work(1)
		s++
	}
	for ; s >= least; s-- {
		if matched := p.match(s, end+1); matched >= 0 {
			return matched
		}
	}
	return -1
}

// classEnd returns the end of the class, of single bytes, that starts at i.
func (p *matcher) classEnd(i int) int {
	switch p.pattern[i] {
	case '%':
		if i+1 == len(p.pattern) {
			p.machine.fail("malformed pattern (ends with '%%')")
		}
		return i + 2
	case '[':
		end := i + 1
		if p.at(end) == '^' {
			end++
		}
		for first := true; first || p.at(end) != ']'; first = false {
			if end >= len(p.pattern) {
				p.machine.fail("malformed pattern (missing ']')")
			}
			if end++; p.pattern[end-1] == '%' {
				end++
			}
		}
		p.work((end - i) / 8)
		return end + 1
	}
	return i + 1
}

// accepts reports whether the subject's byte at s is in the class from i to end.
func (p *matcher) accepts(s, i, end int) bool {
	if s >= len(p.subject) {
		return false
	}
	switch b := p.subject[s]; p.pattern[i] {
	case '.':
		return true
	case '%':
		return inClass(b, p.pattern[i+1])
	case '[':
		p.work((end - i) / 8)
		return inSet(b, p.pattern[i+1:end-1])
	default:
		return b == p.pattern[i]
	}
}

func inClass(b, class byte) bool {
	var in bool
	switch class | 0x20 {
	case 'a':
		in = isLetter(b)
	case 'c':
		in = b < ' ' || b == 0x7f
	case 'd':
		in = isDigit(b)
	case 'l':
		in = isLower(b)
	case 'p':
		in = ' ' < b && b < 0x7f && !isLetter(b) && !isDigit(b)
	case 's':
		in = isSpace(b)
	case 'u':
		in = isUpper(b)
	case 'w':
		in = isLetter(b) || isDigit(b)
	case 'x':
		in = isHexDigit(b)
	case 'z':
		in = b == 0
	default:
		return b == class
	}
	return in != isUpper(class)
}

// inSet takes what is between a set's brackets.
func inSet(b byte, set string) bool {
	set, negated := strings.CutPrefix(set, "^")
	for i := 0; i < len(set); i++ {
		var in bool
		switch {
		case set[i] == '%':
			i++
			in = inClass(b, byteAt(set, i))
		case i+2 < len(set) && set[i+1] == '-':
			in = set[i] <= b && b <= set[i+2]
			i += 2
		default:
			in = set[i] == b
		}
		if in {
			return !negated
		}
	}
	return negated
}

func (p *matcher) balanced(s, i int) int {
	if i+1 >= len(p.pattern) {
		p.machine.fail("unbalanced pattern")
	}
	opening, closing := p.pattern[i], p.pattern[i+1]
	if byteAt(p.subject, s) != opening {
		return -1
	}
	for open := 1; s+1 < len(p.subject); {
		p.work(1)
		switch s++; p.subject[s] {
		case closing:
			if open--; open == 0 {
				return s + 1
			}
		case opening:
			open++
		}
	}
	return -1
}

func (p *matcher) frontier(s, i int) (matched, end int) {
	if p.at(i) != '[' {
		p.machine.fail("missing '[' after '%%f' in pattern")
	}
	end = p.classEnd(i)
	if set := p.pattern[i+1 : end-1]; inSet(byteAt(p.subject, s-1), set) || !inSet(byteAt(p.subject, s), set) {
		return -1, end
	}
	return s, end
}

// again matches the text of an earlier capture.
func (p *matcher) again(s, n int) int {
	if n < 0 || n >= p.captured || p.captures[n].length == openCapture {
		p.machine.fail("invalid capture index")
	}
	c := p.captures[n]
	if p.work(c.length / bytesPerStep); c.length < 0 || !strings.HasPrefix(p.subject[s:], p.subject[c.start:c.start+c.length]) {
		return -1
	}
	return s + c.length
}

func (p *matcher) open(s, i, length int) int {
	if p.captured == maxCaptures {
		p.machine.fail("too many captures")
	}
	p.captures[p.captured].start, p.captures[p.captured].length = s, length
	p.captured++
	end := p.match(s, i)
	if end < 0 {
		p.captured--
	}
	return end
}

func (p *matcher) close(s, i int) int {
	for n := p.captured - 1; n >= 0; n-- {
		if c := &p.captures[n]; c.length == openCapture {
			c.length = s - c.start
			end := p.match(s, i)
			if end < 0 {
				c.length = openCapture
			}
			return end
		}
	}
	p.machine.fail("invalid pattern capture")
	return -1
}

// capture returns one of a match's captures. With none, the first is the whole match.
func (p *matcher) capture(n, start, end int) value {
	if n >= p.captured {
		if n > 0 {
			p.machine.fail("invalid capture index")
		}
		return text(p.subject[start:end])
	}
	c := p.captures[n]
	switch c.length {
	case openCapture:
		p.machine.fail("unfinished capture")
	case positionCapture:
		return number(c.start + 1)
	}
	return text(p.subject[c.start : c.start+c.length])
}

func (p *matcher) pushCaptures(count, start, end int) int {
	for n := range count {
		p.machine.state.Push(p.capture(n, start, end))
	}
	return count
}
