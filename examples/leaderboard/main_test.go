package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func output(input string, args ...string) (string, error) {
	var out strings.Builder
	err := run(args, strings.NewReader(input), &out, 500)
	return out.String(), err
}

func TestInputs(t *testing.T) {
	for name, c := range map[string]struct{ input, want string }{
		"empty":             {"", ""},
		"names and points":  {"ann\nbo lee\t5\nann\ncy\t-2", "1\tbo lee\t5\n2\tann\t2\n3\tcy\t-2\n"},
		"ties":              {"ann\t2\nzoe\t3\nann\nbo\n", "1\tzoe\t3\n1\tann\t3\n3\tbo\t1\n"},
		"exact decimals":    {"a\t0.3\nb\t.1\nb\t+0.20\nc\t-0.5\nd\t0\n", "1\ta\t0.3\n1\tb\t0.3\n3\td\t0\n4\tc\t-0.5\n"},
		"Windows":           {"\ufeffann\r\nann\t10\r\n", "1\tann\t11\n"},
		"spreadsheet":       {`"Lee, ""Bo"""` + "\t\"1.5E+01\"\nR2,2\t010\n", "1\tLee, \"Bo\"\t15\n2\tR2,2\t10\n"},
		"UTF-16":            {"\xff\xfe\xe9\x00\t\x002\x00\r\x00\n\x00", "1\té\t2\n"},
		"blanks and spaces": {"\n ann \n\t\nann\t 2 \t\n", "1\tann\t3\n"},
		"combining accents": {"José\nJose\u0301\n", "1\tJosé\t2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := output(c.input, "-")
			require.NoError(t, err)
			require.Equal(t, c.want, got)
		})
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"bo\tten":                  `"ten" is not points`,
		"bo\tNaN":                  `"NaN" is not points`,
		"bo,3":                     "put a tab between them",
		"bo\t-":                    `"-" is not points`,
		"bo\t1,5":                  `"1,5" is not points`,
		"bo\t1\t2":                 `"1\t2" is not points`,
		"bo\t0.1234567":            "at most 6 decimals",
		"bo\t99999999999999":       "too many points",
		"ann\t9000000000000":       "overflows",
		"\t3":                      "no name",
		"Jos\xe9":                  "not UTF-8",
		"bo\rcy":                   "control character",
		strings.Repeat("x", 1<<17): "too long",
	} {
		got, err := output("ann\t9000000000000\n\n"+line+"\n", "-")
		require.ErrorContains(t, err, "standard input, line 3: ")
		require.ErrorContains(t, err, want)
		require.Empty(t, got)
	}
}

func TestFile(t *testing.T) {
	var lines []string
	var input string
	for i := range 20 {
		input += fmt.Sprintf("p%d\t%d\n", i, 100-i)
		lines = append(lines, fmt.Sprintf("%d\tp%d\t%d\n", i+1, i, 100-i))
	}
	path := filepath.Join(t.TempDir(), "points.txt")
	require.NoError(t, os.WriteFile(path, []byte(input), 0o600))

	for _, c := range []struct{ args, want []string }{
		{[]string{path}, lines[:10]},
		{[]string{"-around", "p12", path}, lines[9:16]},
		{[]string{path, "-around", "p0"}, lines[:4]},
	} {
		got, err := output("", c.args...)
		require.NoError(t, err)
		require.Equal(t, strings.Join(c.want, ""), got)
	}
	_, err := output("", "-around", "nobody", path)
	require.EqualError(t, err, `no player is named "nobody"`)
	_, err = output("", path, path)
	require.ErrorContains(t, err, "one file at most")
	_, err = output("", path+".missing")
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestGeneratedPlayers(t *testing.T) {
	got, err := output("")
	require.NoError(t, err)
	require.Regexp(t, `^(\d+\tplayer:\d+\t\d+\n){10}\n500 players.*\nadd .*\nincrement .*\nrank .*\ntop ten .*\n$`, got)
}
