// Package lua runs scripts as Redis's Lua 5.1 does. It knows no commands: a [Host]
// runs them.
//
// # What gopher-lua does
//
// It parses and compiles, and its virtual machine runs control flow, calls and
// arithmetic on numbers. Its tables and libraries are not used. They are kinder than
// Redis's in some places and wrong in others: t[6e7] = 1 takes a gigabyte, "010" + 0
// is 8, and no table can be read-only. So the machine sees a [table] as an opaque value,
// and every type shares one hidden metatable, which leads to the operators here.
//
// Between parser and compiler, a [rewriter] replaces what has no metamethod, such as
// constructors and the joining of numbers, and steers around the compiler's faults.
//
// # What is shared
//
// Libraries and compiled scripts never change, so the whole process shares them. They
// are built on first use. A [machine] holds what one run changes, and goes back to a
// pool with none of it.
//
// # Limits
//
// The virtual machine asks its context about cancellation before each instruction,
// and that is where steps are counted. Go code that loops or allocates for a script
// counts its own. Every so many steps the Host may stop the script, and the heap is
// measured. limits.go has the figures.
package lua
