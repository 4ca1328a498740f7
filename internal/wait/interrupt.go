package wait

import (
	"context"
	"runtime"
)

// An Interrupt ends a sleep on any clock, by ending the context that it was given. It is
// for one goroutine at a time.
type Interrupt struct {
	ctx     context.Context //nolint:containedctx // It is kept from one sleep to the next, as making one allocates.
	end     context.CancelFunc
	caller  <-chan struct{}
	unwatch func() bool
	cleanup runtime.Cleanup
}

// Context returns one that ends with caller, or when Wake is called.
func (i *Interrupt) Context(caller context.Context) context.Context {
	if i.ctx != nil && i.ctx.Err() == nil && caller.Done() == i.caller {
		return i.ctx
	}
	if i.ctx != nil {
		i.cleanup.Stop()
		i.unwatch()
	}
	i.ctx, i.end = context.WithCancel(context.WithoutCancel(caller))
	i.caller, i.unwatch = caller.Done(), context.AfterFunc(caller, i.end)
	// A context that lives long must not collect what dropped loops leave.
	i.cleanup = runtime.AddCleanup(i, func(unwatch func() bool) { unwatch() }, i.unwatch)
	return i.ctx
}

// Wake ends the last context.
func (i *Interrupt) Wake() { i.end() }
