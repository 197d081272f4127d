package measure

import (
	"errors"
	"os"
	"runtime/pprof"
)

// Profile writes a CPU profile to path until stop is called. With no path it does nothing.
func Profile(path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() {
		pprof.StopCPUProfile()
		_ = file.Close() // pprof has no way to report a failed write either
	}, nil
}
