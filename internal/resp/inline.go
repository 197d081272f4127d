package resp

import (
	"strconv"
	"strings"
)

// parseInline reads a command as a person types it: words on a line, with quotes.
func (p *Parser) parseInline() (consumed bool, err error) {
	input := p.buf[p.start:]
	end := lineEnd(input, '\n')
	if end < 0 {
		return false, awaitLine(input, "too big inline request")
	}
	p.start += end + 1
	words, ok := appendWords(p.args, strings.TrimSuffix(string(input[:end]), "\r"))
	if !ok {
		return false, protocolError("unbalanced quotes in request")
	}
	if p.args = words; isHTTP(p.args) {
		return false, ErrHTTP
	}
	return true, nil
}

// SplitInline returns the words of a line, unless its quotes are wrong.
func SplitInline(line string) (words []string, ok bool) { return appendWords(nil, line) }

func appendWords(words []string, line string) (_ []string, ok bool) {
	for line = trimSpace(line); line != ""; line = trimSpace(line) {
		word, rest, ok := cutWord(line)
		if !ok {
			return nil, false
		}
		words, line = append(words, word), rest
	}
	return words, true
}

func isHTTP(words []string) bool {
	if len(words) == 3 && strings.HasPrefix(words[2], "HTTP/") && strings.HasPrefix(words[1], "/") {
		return true
	}
	return len(words) > 0 && (strings.EqualFold(words[0], "post") || strings.EqualFold(words[0], "host:"))
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func endsPlainText(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '"' || r == '\'' }

func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

// cutWord takes the first word off a line that does not start with a space. A quote
// may open anywhere in a word, but must close at its end.
func cutWord(line string) (word, rest string, ok bool) {
	i := strings.IndexFunc(line, endsPlainText)
	switch {
	case i < 0:
		return line, "", true
	case line[i] != '"' && line[i] != '\'':
		return line[:i], line[i:], true
	}
	text, quote := []byte(line[:i]), line[i]
	for rest = line[i+1:]; rest != ""; {
		if rest[0] == quote {
			rest = rest[1:]
			return string(text), rest, rest == "" || isSpace(rest[0])
		}
		b, width := unescape(rest, quote)
		text, rest = append(text, b), rest[width:]
	}
	return "", "", false
}

// unescape returns the first byte that quoted text spells. Single quotes know only \'.
func unescape(text string, quote byte) (b byte, width int) {
	if text[0] != '\\' || len(text) < 2 || quote == '\'' && text[1] != quote {
		return text[0], 1
	}
	if text[1] == 'x' && len(text) >= 4 {
		if n, err := strconv.ParseUint(text[2:4], 16, 8); err == nil {
			return byte(n), 4
		}
	}
	if i := strings.IndexByte("nrtba", text[1]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return text[1], 2
}
