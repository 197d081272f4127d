//go:build !unix

package redistest

// holdPort leaves the port free.
func holdPort(string) (release func()) { return func() {} }
