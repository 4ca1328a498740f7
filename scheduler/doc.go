// Package scheduler runs many game loops, such as a server's rooms, on a few
// goroutines and one precise wait that does not spin.
//
// Each room is an ordinary [gameloop.Loop] with its own rate, pause, speed and
// statistics, and a function that is called for each of its frames. Rooms start
// at different phases, so that the load is even. A room never runs on two
// goroutines at once, though it may move between them.
//
// A room that returns an error or panics is removed and reported. One that blocks
// is left to wait on a goroutine of its own, and the others go on. Under overload
// rooms take turns, and each loop counts the time that it drops.
//
// [Room.Post] hands a room a message, [Room.Sleep] makes an idle one cost nothing,
// and [Scheduler.Drain] saves each before the process ends.
//
// To test on virtual time, use [testing/synctest] and give the scheduler and
// every loop the same [gameloop.StandardClock].
package scheduler
