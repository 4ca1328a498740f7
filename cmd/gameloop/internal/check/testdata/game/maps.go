package main

import (
	"maps"
	"slices"
	"sort"
)

type unit struct {
	hp, id int
	x      float64
	target *unit
}

func (u *unit) heal()       { u.hp++ }
func (u *unit) alive() bool { return u.hp > 0 }

func (w *world) note(id int) { w.log = append(w.log, id) }

func (w *world) ordered() *unit {
	for id := range w.units { // want map-order
		w.log = append(w.log, id)
	}
	for _, u := range w.units { // want map-order
		w.X += u.x
	}
	for _, u := range w.units { // want map-order
		w.count++
		u.id = w.count
	}
	for _, u := range w.units { // want map-order
		u.hp = u.target.hp
	}
	for _, u := range w.units { // want map-order
		u.hp = w.random.IntN(6)
	}
	for id := range w.units { // want map-order
		w.note(id)
	}
	for _, u := range w.units { // want map-order
		u.heal()
		break
	}
	for id, u := range w.units { // want map-order
		if u.hp > w.count {
			w.count, w.best = u.hp, id
		}
	}
	for id := range w.seen { // want map-order
		if len(w.seen) > 3 {
			delete(w.seen, id)
		}
	}
	w.log = keysOf(w.seen)
	for _, u := range w.units { // want map-order
		if u.alive() {
			return u
		}
	}
	return nil
}

func (w *world) orderless() bool {
	for id, u := range w.units {
		u.heal()
		u.x /= 3
		w.count += u.hp
		w.best = max(w.best, id)
		w.seen[u.hp] = true
		if !u.alive() {
			delete(w.units, id)
		}
	}
	var ids []int
	for id, u := range w.units {
		ids = append(ids, id)
		if u.hp > w.count {
			w.count = u.hp
		}
	}
	sort.Ints(ids)
	i := 0
next:
	for id := range w.seen {
		ids[i] = id
		i++
		w.count = w.count + id + 1
		continue next
	}
	sort.Ints(ids)
	keys := slices.Collect(maps.Keys(w.units))
	slices.Sort(keys)
	w.log = slices.Concat(ids, keys, slices.Sorted(maps.Keys(w.seen)))
	for u := range maps.Values(w.units) {
		if u.alive() {
			return true
		}
	}
	return false
}

func keysOf[M ~map[int]bool](m M) (keys []int) {
	for key := range m { // want map-order
		keys = append(keys, key)
	}
	return keys
}
