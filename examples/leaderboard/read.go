package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// read scores every line of UTF-8, or of UTF-16 with a byte order mark.
func read(players board, source string, r io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(r, xunicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		if err := score(players, lines.Text()); err != nil {
			return fmt.Errorf("%s, line %d: %w", source, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s, line %d: %w", source, number, err)
	}
	return nil
}

func score(players board, line string) (err error) {
	if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
		return nil
	}
	name, number, hasNumber := strings.Cut(line, "\t")
	switch name = cleanName(unquote(name)); {
	case !hasNumber && commaSeparated.MatchString(name):
		return fmt.Errorf("%q may be a name and points: put a tab between them, or add a tab and 1 if it is all name", name)
	case name == "":
		return errors.New("there is no name before the tab")
	case strings.ContainsRune(name, utf8.RuneError):
		return fmt.Errorf("%q is not UTF-8: save the file as UTF-8", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%.40q has a control character: the file must be plain text with LF or CRLF line ends", name)
	}
	gained := onePoint
	if hasNumber {
		if gained, err = parsePoints(unquote(number)); err != nil {
			return err
		}
	}
	if err := players.add(name, gained); err != nil {
		return fmt.Errorf("the points of %s: %w", name, err)
	}
	return nil
}

var commaSeparated = regexp.MustCompile(`[,;] *[-+]?[\d.]*\d$`)

// unquote removes the quotes that a spreadsheet may put around a field.
func unquote(field string) string {
	field = strings.TrimSpace(field)
	if last := len(field) - 1; last > 0 && field[0] == '"' && field[last] == '"' {
		return strings.ReplaceAll(field[1:last], `""`, `"`)
	}
	return field
}

// cleanName gives names that look the same the same bytes.
func cleanName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// points counts millionths, so that 0.1 and 0.2 add up to a tie with 0.3.
type points int64

const (
	decimals        = 6
	onePoint points = 1e6
)

var decimal = regexp.MustCompile(`^[-+]?[\d.]+([eE][-+]?\d\d?)?$`)

func parsePoints(text string) (points, error) {
	var n big.Rat
	if !decimal.MatchString(text) || n.UnmarshalText([]byte(text)) != nil {
		return 0, fmt.Errorf("%q is not points: write a number such as 3, -2 or 1.5", text)
	}
	switch n.Mul(&n, big.NewRat(int64(onePoint), 1)); {
	case !n.IsInt():
		return 0, fmt.Errorf("%s is too fine: points have at most %d decimals", text, decimals)
	case !n.Num().IsInt64():
		return 0, fmt.Errorf("%s is too many points", text)
	}
	return points(n.Num().Int64()), nil
}

func (p points) String() string {
	sign, size := "", uint64(p)
	if p < 0 {
		sign, size = "-", -size
	}
	text := fmt.Sprintf("%s%d.%0*d", sign, size/uint64(onePoint), decimals, size%uint64(onePoint))
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
