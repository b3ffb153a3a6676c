package harness

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
)

func TestEachResultIsOfItsOwnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	failsOn := func(procs int) measure.Contestant {
		return func() error {
			if runtime.GOMAXPROCS(0) == procs {
				return errors.New("failed")
			}
			return nil
		}
	}
	all, one := raceOnCores(measure.Options{Each: time.Millisecond, Rounds: 2}, []measure.Contestant{failsOn(1), failsOn(2)})
	if all[0].Err != nil || one[0].Err == nil || all[1].Err == nil || one[1].Err != nil {
		t.Errorf("got %+v on all cores and %+v on one", all, one)
	}
	if got := runtime.GOMAXPROCS(0); got != 2 {
		t.Errorf("GOMAXPROCS is left at %d", got)
	}
}
