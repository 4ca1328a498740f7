// Package simulation has only tests. They start, use and end every feature of the library on one loop, in
// any order, and check in each frame what must hold whatever the order. They do the same with a scheduler's rooms.
package simulation
