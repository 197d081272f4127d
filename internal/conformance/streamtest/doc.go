// Package streamtest compares package stream with a real Redis.
package streamtest
