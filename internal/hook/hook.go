// Package hook lets this module's hosts, scheduler and recorder call methods of a loop that are no
// part of the public API. Those methods are in the root's hooks.go.
package hook

// A Key gives [Of] the hooks of the type that embeds it. It has no exported method, so embedding it
// adds nothing to that type's API.
type Key[Hooks any] struct{ hooks Hooks }

// NewKey returns the key to hooks.
func NewKey[Hooks any](hooks Hooks) Key[Hooks] { return Key[Hooks]{hooks} }

func (k *Key[Hooks]) open() Hooks { return k.hooks }

// Of returns a loop's hooks, as in hook.Of(loop).Sleep().
func Of[Hooks any](loop interface{ open() Hooks }) Hooks { return loop.open() }
