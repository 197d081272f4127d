// Package bitmaptest compares package bitmap with a real Redis.
package bitmaptest
