// Package glob matches Redis's patterns: *, ?, [abc], [^a-c] and \ escapes,
// byte by byte.
package glob

import "strings"

// Match reports whether text matches pattern. Every pattern is valid. It takes
// O(len(pattern) × len(text)) time at worst.
func Match(pattern, text string) bool {
	if text == "" {
		// Redis matches the empty string with a lone star, but not with two.
		return pattern == "" || pattern == "*"
	}
	// Only the latest star is ever retried: whatever an earlier one could
	// swallow, the latest can swallow too.
	p, t := 0, 0
	afterStar, retry := -1, 0
	for t < len(text) {
		if p < len(pattern) {
			if pattern[p] == '*' {
				p++
				if p == len(pattern) {
					return true
				}
				afterStar, retry = p, t
				continue
			}
			if width, ok := matchByte(pattern[p:], text[t]); ok {
				p += width
				t++
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		retry++
		if c := pattern[afterStar]; c != '?' && c != '[' && c != '\\' {
			skip := strings.IndexByte(text[retry:], c)
			if skip < 0 {
				return false
			}
			retry += skip
		}
		p, t = afterStar, retry
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte matches c with the first term of pattern, which is not a star.
func matchByte(pattern string, c byte) (width int, ok bool) {
	switch {
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '[':
		return matchClass(pattern, c)
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, pattern[1] == c
	}
	return 1, pattern[0] == c
}

// matchClass matches c with a bracketed class. One that is never closed runs
// to the end of the pattern.
func matchClass(pattern string, c byte) (width int, ok bool) {
	i := 1
	negated := i < len(pattern) && pattern[i] == '^'
	if negated {
		i++
	}
	for i < len(pattern) {
		switch rest := pattern[i:]; {
		case rest[0] == '\\' && len(rest) > 1:
			ok = ok || rest[1] == c
			i += 2
		case rest[0] == ']':
			return i + 1, ok != negated
		case len(rest) > 2 && rest[1] == '-':
			// Redis orders the bytes of a range as signed numbers.
			from, to := int8(rest[0]), int8(rest[2])
			ok = ok || min(from, to) <= int8(c) && int8(c) <= max(from, to)
			i += 3
		default:
			ok = ok || rest[0] == c
			i++
		}
	}
	return i, ok != negated
}
