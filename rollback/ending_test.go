package rollback

import (
	"testing"
	"time"
)

func TestTheOthersHearAtOnceOfAPeerThatFails(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3}}).start()
	m.Run(time.Second)
	x := m.members[2]
	wantError(t, x.session.Tick(x.loop.TickRate().Tick(x.loop.NextTick())), "needs an input")
	m.Run(400 * ms)
	want(t, "departures", len(m.members[0].heard(Left)), 1)
}

func TestNothingIsSentToAPeerThatHasLeft(t *testing.T) {
	toLeaver := 0
	m := (&match{link: plainLink, config: config{Players: 3}}).with(func(_ int, c *config, _ *member) {
		send := c.Send
		c.Send = func(to int, packet []byte) {
			if to == 2 {
				toLeaver++
			}
			send(to, packet)
		}
	})
	m.Run(time.Second)
	m.members[2].session.Leave()
	m.members[2].crash()
	m.Run(2 * time.Second)
	toLeaver = 0
	m.wantPlaying(t, m.members[:2]...)
	want(t, "packets", toLeaver, 0)
}

func TestAnAbsentPeerThatIsThereFromTheStartJoins(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3, Absent: []int{2}}}).start()
	m.Run(3 * time.Second)
	m.wantPlaying(t, m.members...)
	want(t, "its arrivals", len(m.members[2].heard(Joined)), 1)
}

func TestASpectatorsLoopGoesBackForARematch(t *testing.T) {
	m := (&match{link: plainLink, config: config{Spectators: 1}}).start()
	watcher := m.watch(0)
	m.Run(3 * time.Second)
	watcher.confirmed = func(tick int64) { delete(watcher.hashes, tick) }
	clear(watcher.hashes)
	must(0, m.members[0].session.Rematch()) // The other peer has yet to.
	m.Run(2 * time.Second)
	want(t, "its next tick", watcher.loop.NextTick(), 0)
}
