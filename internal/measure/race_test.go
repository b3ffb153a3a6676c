package measure

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"
)

// A fakeMachine's clock moves only when a contestant or its collector works.
type fakeMachine struct {
	clock time.Time
	state heapState
}

const (
	fakeHeadroom   = 1 << 20
	fakeCollection = 4 * time.Millisecond
)

func newFakeMachine() *fakeMachine { return &fakeMachine{state: heapState{headroom: fakeHeadroom}} }

func (m *fakeMachine) now() time.Time  { return m.clock }
func (m *fakeMachine) heap() heapState { return m.state }

func (m *fakeMachine) collect() {
	m.clock = m.clock.Add(fakeCollection)
	m.state.collections++
	m.state.headroom = fakeHeadroom
}

// worker returns a contestant that takes a fixed time and allocates size bytes, if any.
func (m *fakeMachine) worker(cost time.Duration, size uint64) Contestant {
	return func() error {
		m.clock = m.clock.Add(cost)
		if size > 0 {
			m.state.allocs++
			m.state.bytes += size
			if m.state.headroom -= size; m.state.headroom == 0 {
				m.collect()
			}
		}
		return nil
	}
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

// A contestant's bill is the same whether no, some or all of its collections fall within its turns.
func TestRaceChargesForGarbage(t *testing.T) {
	for _, size := range []uint64{fakeHeadroom / 64, fakeHeadroom / 8, fakeHeadroom / 4, fakeHeadroom} {
		m := newFakeMachine()
		r := race(m, []Contestant{m.worker(time.Millisecond, size)}, 0)[0]
		want := float64(time.Millisecond) + float64(fakeCollection)*float64(size)/fakeHeadroom
		if r.Median() != want || r.Allocs != 1 || r.Bytes != float64(size) {
			t.Errorf("allocating %d bytes: got %+v, want %v ns", size, r, want)
		}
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
			if calls++; calls == failAt {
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
	r := Race([]Contestant{func() error {
		kept = make([]byte, 1024)
		return nil
	}}, 0)[0]
	runtime.KeepAlive(kept)
	// The runtime's own allocations can only add to these.
	if r.Err != nil || r.Allocs < 1 || r.Bytes < 1024 {
		t.Errorf("got %+v, want an allocation of 1024 bytes", r)
	}
}
