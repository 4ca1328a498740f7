// Package portable has the functions of package math that games use and that give different results on different
// machines. Each one here gives the same bits on every architecture and CPU, with no compiler flag, so a replay
// or a match that was begun on a PC goes on equal on a Mac.
//
// Each has the signature and the special cases of its namesake in math, is within 2 ulp (units in the last place) of
// the true value for every argument, and allocates nothing. math.Sqrt, Abs, Floor, Ceil, Round, Trunc, Mod,
// Min and Max are exact, and need no replacement.
//
// The command "gameloop check --fix" changes a game's ticks to use this package. See docs/determinism.md.
package portable

//go:generate go test -run TestTheTablesAreAsDerived -update
