// Package scripttest compares Lua scripts and functions with a real Redis's.
package scripttest
