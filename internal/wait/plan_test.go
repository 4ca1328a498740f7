package wait

import (
	"sync/atomic"
	"testing"
	"time"
)

const ms = time.Millisecond

var (
	testSpin = Spin{lead: &budget{share: 4, first: 300 * us}, spin: &budget{share: 16, first: 100 * us}}
	testKeep = Spin{spin: testSpin.spin, keepP: true}
)

func TestChoose(t *testing.T) {
	type stages struct {
		hold, spin time.Duration
	}
	full, parks := stages{hold: 300 * us, spin: 100 * us}, stages{}
	for name, c := range map[string]struct {
		spin Spin
		conditions
		want stages
	}{
		"quiet":                 {testSpin, conditions{procs: 2, sleepers: 1, canHold: true}, full},
		"low power":             {NoSpin, conditions{procs: 2, canHold: true}, parks},
		"timer slack":           {testSpin, conditions{procs: 2, sleepers: 1}, stages{spin: 100 * us}},
		"one P":                 {testSpin, conditions{procs: 1, sleepers: 1, canHold: true}, parks},
		"the last idle P":       {testSpin, conditions{procs: 2, sleepers: 1, activity: activity{busyPs: 0.9}, canHold: true}, parks},
		"Ps to spare":           {testSpin, conditions{procs: 8, sleepers: 3, activity: activity{busyPs: 4.2}, canHold: true}, full},
		"many loops":            {testSpin, conditions{procs: 4, sleepers: 4, canHold: true}, parks},
		"more Ps than CPUs":     {testSpin, conditions{procs: 8, sleepers: 1, activity: activity{busyPs: 1}, queued: true, canHold: true}, parks},
		"busy processes":        {testSpin, conditions{procs: 2, sleepers: 1, contended: true, canHold: true}, parks},
		"keep":                  {testKeep, conditions{procs: 2, sleepers: 1, activity: activity{busyPs: 1}, contended: true, canHold: true}, stages{hold: 9900 * us, spin: 100 * us}},
		"keep the only P":       {testKeep, conditions{procs: 1, sleepers: 1, canHold: true}, parks},
		"keep, and cannot hold": {testKeep, conditions{procs: 2, sleepers: 1}, stages{spin: 100 * us}},
	} {
		p := choose(Request{Deadline: 10 * ms, Spin: c.spin}, c.conditions)
		if got := (stages{p.spinFrom - p.holdFrom, p.end - p.spinFrom}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
	if p := choose(Request{Deadline: 10 * ms, Leeway: 20 * us}, conditions{sidestep: 30 * us}); p.end != 10020*us {
		t.Errorf("it steps aside to %v", p.end)
	}
}

// A fakeMachine is virtual time, on which parking is late and other goroutines use CPU.
type fakeMachine struct {
	now, cpu, held time.Duration
	late           time.Duration
	busyPs         time.Duration
	overrun        bool
}

func (m *fakeMachine) sleep(d time.Duration, _ *atomic.Bool) error {
	m.now, m.cpu = m.now+d+m.late, m.cpu+m.busyPs*(d+m.late)
	return nil
}

func (*fakeMachine) nudge(time.Duration) {}
func (*fakeMachine) ring()               {}
func (*fakeMachine) close()              {}

func (m *fakeMachine) sleeper() *Sleeper {
	return &Sleeper{bell: new(bell), contention: new(contention), machine: machine{
		now:       func() time.Duration { m.now += us; return m.now },
		procs:     func() int { return 2 },
		openAlarm: func() (alarm, error) { return m, nil },
		cpu:       func() time.Duration { return m.cpu },
		overrun:   func() bool { return m.overrun },
		queued:    func() bool { return false },
		canHold:   func() bool { return true },
		hold:      func(d time.Duration) bool { m.now, m.held = m.now+d, m.held+d; return true },
	}}
}

func TestSleeperActsOnWhatItLearns(t *testing.T) {
	m := new(fakeMachine)
	s := m.sleeper()
	defer s.Close()
	// held returns how long the last of a second of sleeps kept its P.
	held := func(spin Spin) time.Duration {
		for range 100 {
			m.held = 0
			if err := s.Until(t.Context(), Request{Deadline: m.now + 10*ms, Spin: Spin{unlearned(spin.lead), unlearned(spin.spin), spin.keepP}}); err != nil {
				t.Fatal(err)
			}
		}
		return m.held
	}
	if held(ShortSpin) == 0 {
		t.Error("in a quiet process it only parks")
	}
	if m.busyPs = 2; held(ShortSpin) > 0 {
		t.Error("it takes a P that others need")
	}
	if held(KeepP) < 9*ms {
		t.Error("it gives up a P that it was asked to keep")
	}
	if m.busyPs, m.overrun = 0, false; held(ShortSpin) == 0 {
		t.Error("it does not recover")
	}
	s.contention.until.Store(0)
	m.late, m.overrun = 3*ms, true
	held(ShortSpin)
	if m.late = 0; held(ShortSpin) > 0 {
		t.Error("it spins though other processes fill the CPUs")
	}
	s.sidestep.offset = stepAside
	deadline := m.now + ms
	if err := s.Until(t.Context(), Request{Deadline: deadline, Leeway: ms}); err != nil || m.now < deadline+stepAside {
		t.Errorf("it did not step aside: %v", err)
	}
}
