// Package sessiontest compares the server's command table, settings and session-level
// commands with a real Redis.
package sessiontest
