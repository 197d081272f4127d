package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

// wire is a connection to a server, ours or Redis.
type wire struct {
	conn net.Conn
	buf  []byte
}

func newWire(conn net.Conn) *wire { return &wire{conn, make([]byte, 1<<18)} }

func dial(addr string) *wire { return newWire(must1(net.Dial("tcp", addr))) }

func (w *wire) do(words ...string) resp.Reply {
	var out resp.Writer
	out.Strings(words...)
	must1(w.conn.Write(out.Buf))
	reply := must1(resp.ReadReply(bufio.NewReader(w.conn)))
	if reply.Kind == resp.KindError {
		panic(fmt.Sprintf("%s: %s", words[0], reply.Text))
	}
	return reply
}

// pipeline sends commands, and waits for their replies without parsing them.
func (w *wire) pipeline(commands []byte) {
	const last = "end-of-the-pipeline\r\n"
	go func() {
		must1((&net.Buffers{commands, []byte("ECHO " + last)}).WriteTo(w.conn))
	}()
	for kept := 0; ; {
		got := w.buf[:kept+must1(w.conn.Read(w.buf[kept:]))]
		if bytes.HasSuffix(got, []byte(last)) {
			return
		}
		kept = copy(w.buf, got[max(0, len(got)-len(last)):])
	}
}

// requireNoErrors stops the sweep if a command has failed since the last reset.
func (w *wire) requireNoErrors(doing string) {
	if stats := w.do("INFO", "errorstats").Text; strings.Contains(stats, "errorstat_") {
		panic(fmt.Sprintf("%s: %s", doing, stats))
	}
}

// figure returns the number after a pattern in INFO's text.
func figure(info, pattern string) float64 {
	return must1(strconv.ParseFloat(regexp.MustCompile(pattern + `(\d+)`).FindStringSubmatch(info)[1], 64))
}
