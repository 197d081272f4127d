// Package inline lets the compiler inline a function that is over its budget.
//
// A function whose body is a literal passed to [Call] looks small, so it is
// inlined; the literal is then called in just one place, which allows it ten
// times the usual size. Nothing but speed depends on this. It is for the few
// steps of a hash lookup, where the calls between them cost a third of the time.
//
// The compiler takes a Call within a Call for recursion and leaves it a call,
// though one within a Call2 inlines.
package inline

// Call returns f().
func Call[A any](f func() A) A { return f() }

// Call2 returns f().
func Call2[A, B any](f func() (A, B)) (A, B) { return f() }

// Do calls f.
func Do(f func()) { f() }
