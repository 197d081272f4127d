//go:build !unix

package command

// cpu leaves its section empty where there is no getrusage.
func (*report) cpu() {}
