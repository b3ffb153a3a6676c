package measure

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A fakeMachine's clock moves only when a contestant works.
type fakeMachine struct {
	clock time.Time
	state heapState
}

func newFakeMachine() *fakeMachine { return new(fakeMachine) }

func (m *fakeMachine) now() time.Time  { return m.clock }
func (m *fakeMachine) heap() heapState { return m.state }

// worker returns a contestant that takes a fixed time and allocates size bytes, if any.
func (m *fakeMachine) worker(cost time.Duration, size uint64) Contestant {
	return func() error {
		m.clock = m.clock.Add(cost)
		if size > 0 {
			m.state.allocs++
			m.state.bytes += size
		}
		return nil
	}
}

func race(m machine, contestants []Contestant, each time.Duration) []Result {
	return Options{Each: each}.race(m, soloists(contestants))
}

func TestRaceTimesEachContestant(t *testing.T) {
	m := newFakeMachine()
	costs := []time.Duration{time.Microsecond, 3 * time.Millisecond, time.Second}
	var contestants []Contestant
	for _, cost := range costs {
		contestants = append(contestants, m.worker(cost, 0))
	}
	for i, r := range race(m, contestants, 12*turnLength) {
		if want := slices.Repeat([]float64{float64(costs[i])}, 12); !slices.Equal(r.Times, want) || r.Allocs != 0 {
			t.Errorf("a call of %v was measured as %+v", costs[i], r)
		}
	}
}

func TestRaceCountsOnlyTheTimedCalls(t *testing.T) {
	m := newFakeMachine()
	r := race(m, []Contestant{m.worker(time.Millisecond, 100)}, 0)[0]
	if r.Median() != float64(time.Millisecond) || r.Allocs != 1 || r.Bytes != 100 {
		t.Errorf("got %+v, want a millisecond and one allocation of 100 bytes", r)
	}
}

func TestRaceRotatesTheOrder(t *testing.T) {
	m := newFakeMachine()
	var calls []byte
	var contestants []Contestant
	for _, name := range []byte("abc") {
		work := m.worker(turnLength, 0)
		contestants = append(contestants, func() error {
			calls = append(calls, name)
			return work()
		})
	}
	race(m, contestants, 0)
	const calibration, rounds = "aabbcc", "aabbcc" + "bbccaa" + "ccaabb" + "aabbcc" + "bbccaa"
	if got := string(calls); got != calibration+rounds {
		t.Errorf("the calls were %s", got)
	}
}

func TestRaceDropsAContestantThatFails(t *testing.T) {
	broken := errors.New("broken")
	for failAt := 1; failAt <= 12; failAt++ {
		m := newFakeMachine()
		work, calls := m.worker(turnLength, 0), 0
		results := race(m, []Contestant{work, func() error {
			calls++
			if calls == failAt {
				return broken
			}
			return work()
		}}, 0)
		if r := results[1]; r.Err != broken || r.Times != nil || calls != failAt {
			t.Errorf("failing at call %d: got %+v after %d calls", failAt, r, calls)
		}
		if r := results[0]; r.Err != nil || len(r.Times) != minRounds {
			t.Errorf("failing at call %d: the other contestant got %+v", failAt, r)
		}
	}
}

func TestRaceCountsRealAllocations(t *testing.T) {
	var kept []byte
	r := Options{}.Race([]Contestant{func() error {
		kept = make([]byte, 1024)
		return nil
	}})[0]
	runtime.KeepAlive(kept)
	// The runtime's own allocations can only add to these.
	if r.Err != nil || r.Allocs < 1 || r.Bytes < 1024 {
		t.Errorf("got %+v, want an allocation of 1024 bytes", r)
	}
}

func TestSlowCallsEndAtTheLimit(t *testing.T) {
	for limit, rounds := range map[time.Duration]int{0: 100, time.Second: hurriedRounds, 9500 * time.Millisecond: 8} {
		m := newFakeMachine()
		r := Options{Each: 100 * turnLength, Limit: limit}.race(m, []team{{m.worker(time.Second, 0)}})[0]
		// Two calls calibrate, and calls this long have no lead-in.
		if took := m.clock.Sub(time.Time{}); len(r.Times) != rounds || took != time.Duration(2+rounds)*time.Second {
			t.Errorf("limit %v: %d rounds in %v, want %d", limit, len(r.Times), took, rounds)
		}
	}
}

func TestProgressAnnouncesEachTurn(t *testing.T) {
	m := newFakeMachine()
	var seen []float64
	var announced int
	work := m.worker(time.Millisecond, 0)
	as := func(contestant int) team {
		return team{func() error {
			if contestant != announced {
				t.Errorf("%d runs in the turn of %d", contestant, announced)
			}
			return work()
		}}
	}
	Options{Progress: func(contestant int, done float64) { announced, seen = contestant, append(seen, done) }}.race(m, []team{as(0), as(1)})
	if turns := 2 * (1 + minRounds); len(seen) != turns || !slices.IsSorted(seen) || seen[turns/2] != 0.5 {
		t.Errorf("the progress was %v", seen)
	}
}

func TestRoundsSetTheLengthOfATurn(t *testing.T) {
	m := newFakeMachine()
	r := Options{Each: 4 * time.Millisecond, Rounds: 2}.race(m, []team{{m.worker(time.Microsecond, 0)}})[0]
	if len(r.Times) != 2 || r.Calls != 2000 {
		t.Errorf("got %+v, want 2 rounds of 2000 calls", r)
	}
}

func TestTeamMakesEveryCall(t *testing.T) {
	for _, n := range []int{0, 1, 31, 100, 1001} {
		var calls atomic.Int64
		count := func() error { calls.Add(1); return nil }
		if err := (team{count, count, count}).call(n); err != nil || calls.Load() != int64(3*n) {
			t.Errorf("%d calls each: made %d in all, with error %v", n, calls.Load(), err)
		}
	}
}

func TestTeamRunsAtOnceAndReportsFailure(t *testing.T) {
	broken := errors.New("broken")
	var arrived sync.WaitGroup
	arrived.Add(2)
	meet := func(err error) Contestant {
		return func() error { arrived.Done(); arrived.Wait(); return err }
	}
	if err := (team{meet(nil), meet(broken)}).call(1); err != broken {
		t.Errorf("got %v", err)
	}
}

func TestRaceParallelEntersACopyForEachCore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	copies := 0
	r := Options{}.RaceParallel([]func() Contestant{func() Contestant {
		copies++
		var own []byte // the race detector sees if goroutines share it
		return func() error { own = append(own[:0:0], make([]byte, 4096)...); return nil }
	}})[0]
	if copies != 3 || r.Calls%3 != 0 || r.Bytes < 4096 || r.Bytes >= 3*4096 {
		t.Errorf("%d copies gave %+v", copies, r)
	}
}
