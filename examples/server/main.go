// Command server serves a keyspace to redis-cli and other Redis clients.
//
//	go run ./examples/server [-addr 127.0.0.1:6379] [-dir DIR] [-import FILE.rdb] [-follow HOST:PORT] [-replace]
//
// To serve clients beyond loopback, set a password in $KERMES_PASSWORD. A primary to follow
// is given $KERMES_PRIMARY_USER and $KERMES_PRIMARY_PASSWORD.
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
	"github.com/kermes/kermes/keyspace/replica"
	"github.com/kermes/kermes/keyspace/server"
)

type config struct {
	addr, dir, password string
	dump, primary       string
	replace             bool
}

func main() {
	c := config{password: os.Getenv("KERMES_PASSWORD")}
	flag.StringVar(&c.addr, "addr", "127.0.0.1:6379", "the `address` to listen on")
	flag.StringVar(&c.dir, "dir", "", "keep the data in this `directory`; by default it is in memory only")
	flag.StringVar(&c.dump, "import", "", "first load this RDB `file` of Redis or Valkey; there must be no data yet")
	flag.StringVar(&c.primary, "follow", "", "serve a read-only copy of the Redis or Valkey at this `address`; there must be no data yet")
	flag.BoolVar(&c.replace, "replace", false, "let -import or -follow discard the data in -dir")
	if flag.Parse(); flag.NArg() > 0 || c.dump != "" && c.primary != "" {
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
		if err := importDump(ctx, db, c, out); err != nil {
			return fmt.Errorf("importing %s: %w", c.dump, err)
		}
	}
	if c.primary != "" {
		var stop func() error
		if ctx, stop, err = follow(ctx, db, c); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, stop()) }()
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

// follow returns a context that also ends if the follower fails, so that no stale copy is served.
func follow(ctx context.Context, db *keyspace.DB, c config) (_ context.Context, stop func() error, err error) {
	follower, err := replica.Follow(ctx, db, c.primary, &replica.Options{
		Username: os.Getenv("KERMES_PRIMARY_USER"),
		Password: os.Getenv("KERMES_PRIMARY_PASSWORD"),
		Replace:  c.replace,
	})
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		<-follower.Done()
		cancel()
	}()
	return ctx, follower.Stop, nil
}

func open(dir string) (*keyspace.DB, error) {
	if dir == "" {
		return keyspace.New(nil), nil
	}
	return keyspace.Open(dir, nil)
}

func importDump(ctx context.Context, db *keyspace.DB, c config, out io.Writer) error {
	file, err := os.Open(c.dump)
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := rdb.Import(ctx, db, file, &rdb.ImportOptions{Replace: c.replace})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "imported %d keys and %d libraries; %d keys had expired\n", report.Keys, report.Libraries, report.Expired)
	for _, module := range report.Modules {
		fmt.Fprintln(out, "left out the data of the module", module)
	}
	return nil
}
