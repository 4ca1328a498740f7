package wait

import "time"

// A goroutine is preempted once it has run for 10 ms.
const renewEvery = 8 * time.Millisecond

// A keeper lets a goroutine stay on its P for as long as it likes.
type keeper struct {
	renewed time.Duration
	baton   chan struct{}
	relay   func()
}

// renew gets a fresh time slice without joining the global run queue, as
// runtime.Gosched would. The second goroutine pushes the first into the P's own
// queue, from where it starts a new slice, and this one inherits that on waking.
// If a later runtime orders things otherwise, only punctuality is lost.
func (k *keeper) renew(now time.Duration) {
	if now-k.renewed < renewEvery {
		return
	}
	if k.baton == nil {
		baton := make(chan struct{})
		k.baton, k.relay = baton, func() { baton <- struct{}{} }
	}
	go k.relay()
	go func() {}()
	<-k.baton
	k.renewed = now
}
