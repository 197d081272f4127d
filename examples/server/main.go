// Command server serves a keyspace to redis-cli and other Redis clients.
//
//	go run ./examples/server [-addr 127.0.0.1:6379] [-dir DIR] [-import FILE.rdb]
//
// To serve clients beyond loopback, set a password in $KERMES_PASSWORD.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/keyspace/server"
)

type config struct {
	addr, dir, password string
	dump                string
}

func main() {
	c := config{password: os.Getenv("KERMES_PASSWORD")}
	flag.StringVar(&c.addr, "addr", "127.0.0.1:6379", "the `address` to listen on")
	flag.StringVar(&c.dir, "dir", "", "keep the data in this `directory`; by default it is in memory only")
	flag.StringVar(&c.dump, "import", "", "first load this RDB `file` of Redis or Valkey; there must be no data yet")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, c, os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run serves until ctx ends.
func run(ctx context.Context, c config, out io.Writer) (err error) {
	db, err := open(c.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if c.dump != "" {
		if err := importDump(ctx, db, c.dump, out); err != nil {
			return fmt.Errorf("importing %s: %w", c.dump, err)
		}
	}

	listener, err := net.Listen("tcp", c.addr)
	if err != nil {
		return err
	}
	srv := server.New(db, &server.Options{Password: c.password})
	defer srv.Close()
	defer context.AfterFunc(ctx, func() { _ = srv.Close() })()

	fmt.Fprintln(out, "serving on", listener.Addr())
	if err := srv.Serve(listener); !errors.Is(err, server.ErrClosed) {
		return err
	}
	return nil
}

func open(dir string) (*keyspace.DB, error) {
	if dir == "" {
		return keyspace.New(nil), nil
	}
	return keyspace.Open(dir, nil)
}

func importDump(ctx context.Context, db *keyspace.DB, path string, out io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := rdb.Import(ctx, db, file, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "imported %d keys and %d libraries; %d keys had expired\n", report.Keys, report.Libraries, report.Expired)
	for _, module := range report.Modules {
		fmt.Fprintln(out, "left out the data of the module", module)
	}
	return nil
}
