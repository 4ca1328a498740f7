// Package simulation has only tests. They start, use and end every feature of the library on one loop, in
// any order, and check in each frame what must hold whatever the order.
package simulation
