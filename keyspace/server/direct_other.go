//go:build !unix

package server

import "net"

// direct is the connection's own Read, where there are no calls that do not wait.
type direct struct{ conn net.Conn }

func (d *direct) init(conn net.Conn) { d.conn = conn }

func (d *direct) read(space []byte) (int, error) { return d.conn.Read(space) }

func (*direct) write([]byte) (written int) { return 0 }
