package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeepsTheLastFiveOfEachUser(t *testing.T) {
	var out strings.Builder
	in := "kim a\nkim b\r\n\nlee two words\nkim c\nkim d\nkim e\nkim a\nkim f"
	require.NoError(t, run(strings.NewReader(in), &out))
	require.Contains(t, out.String(), "lee: two words\n")
	require.True(t, strings.HasSuffix(out.String(), "kim: f, a, e, d, c\n"), out.String())
}

func TestNamesABadLine(t *testing.T) {
	require.ErrorContains(t, run(strings.NewReader("kim a\nlee\n"), io.Discard), "line 2")
}
