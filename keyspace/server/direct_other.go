//go:build !unix

package server

import "net"

// directWriter writes nothing where there is no write that does not wait.
type directWriter struct{}

func (*directWriter) init(net.Conn) {}

func (*directWriter) write([]byte) (written int) { return 0 }
