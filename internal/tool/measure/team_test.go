package measure

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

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
