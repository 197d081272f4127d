// Package hlltest compares package hll with a real Redis.
package hlltest
