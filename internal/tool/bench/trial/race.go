package trial

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
)

const (
	// patience is how long a race on a huge sample may take, unless more time was asked for.
	patience = 15 * time.Second
	// A time below brief is too short for the usual turns, and is divided into briefRounds.
	brief       = 120 * time.Millisecond
	briefRounds = 5
)

// Title names a race, as in "decode, on 8 cores".
func (r Race) Title() string {
	switch {
	case !r.Parallel:
		return string(r.Direction)
	case r.Cores == 1:
		return string(r.Direction) + ", in parallel on 1 core"
	}
	return fmt.Sprintf("%s, on %d cores", r.Direction, r.Cores)
}

// raceAll runs the races that the request asks for.
func (t *trial) raceAll(entrants []*entrant) error {
	races := []Race{{Direction: Decode, Cores: 1}, {Direction: Encode, Cores: 1}}
	if t.IO {
		races = append(races, Race{Direction: ReadDecode, Cores: 1})
		t.tell(Event{Stage: "writing the files"})
		if err := t.writeFiles(entrants); err != nil {
			return fmt.Errorf("writing the files for -io: %w", err)
		}
	}
	if t.Parallel {
		for _, r := range races {
			races = append(races, Race{Direction: r.Direction, Parallel: true, Cores: runtime.GOMAXPROCS(0)})
		}
	}
	if t.Interim != nil {
		t.report.Races = append(t.report.Races, t.Interim.Races...)
	}
	for i, r := range races {
		if slices.ContainsFunc(t.report.Races, func(run Race) bool { return run.Title() == r.Title() }) {
			continue
		}
		t.tell(Event{Interim: &Interim{contestantsOf(entrants), t.report.Races}})
		field := slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return !e.Status.Allows(r.Direction) })
		stage := fmt.Sprintf("timing %s (%d of %d)", r.Title(), i+1, len(races))
		r.Baseline, r.Scores = scores(field, t.race(r, field, stage))
		if len(r.Scores) > 0 {
			t.report.Races = append(t.report.Races, r)
		}
	}
	return nil
}

func (t *trial) writeFiles(entrants []*entrant) error {
	for i, e := range entrants {
		for j, message := range e.messages {
			path := filepath.Join(t.Scratch, strconv.Itoa(i)+"-"+strconv.Itoa(j))
			if err := os.WriteFile(path, message, 0o600); err != nil {
				return err
			}
			e.files = append(e.files, path)
		}
	}
	return nil
}

// race returns results for one item. On one core, a contestant also pays for collecting its garbage.
func (t *trial) race(r Race, field []*entrant, stage string) []measure.Result {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(r.Cores))
	t.tell(Event{Stage: stage})
	options := measure.Options{
		Each:     t.Each,
		Limit:    max(patience, 2*t.Each*time.Duration(len(field))),
		Progress: func(i int, done float64) { t.tell(Event{Stage: stage, Done: done, Running: field[i].Name}) },
	}
	if t.Each < brief {
		options.Rounds = briefRounds
	}
	entrants := make([]func() measure.Contestant, len(field))
	for i, e := range field {
		entrants[i] = func() measure.Contestant { return t.rotation(e, r.Direction) }
	}
	results := options.RaceParallel(entrants)
	for i, result := range results {
		results[i] = result.Per(len(t.items))
	}
	return results
}

// rotation returns work that goes through all the items once, so that every turn has the same mix of them.
func (t *trial) rotation(e *entrant, d Direction) measure.Contestant {
	var work func(i int) error
	switch d {
	case Decode:
		work = func(i int) error { return e.library.Unmarshal(e.messages[i], e.library.fresh(t.typ)) }
	case Encode:
		work = func(i int) error {
			_, err := e.library.Marshal(e.values[i])
			return err
		}
	case ReadDecode:
		work = func(i int) error {
			message, err := os.ReadFile(e.files[i])
			if err != nil {
				return err
			}
			return e.library.Unmarshal(message, e.library.fresh(t.typ))
		}
	}
	pass := func() (err error) {
		for i := 0; i < len(t.items) && err == nil; i++ {
			err = work(i)
		}
		return err
	}
	return func() error { return guarded(pass) }
}

// scores ranks the results, and disqualifies those who failed while they were timed.
func scores(field []*entrant, results []measure.Result) (baseline string, list []Score) {
	baseline, reference := chooseBaseline(field, results)
	places := measure.Places(results)
	for i, r := range results {
		e := field[i]
		if r.Err != nil {
			e.Status, e.Reason = Fails, "while it was timed: "+r.Err.Error()
			continue
		}
		s := Score{
			Name: e.Name, Place: places[i], Time: r.Median(), Spread: r.Spread(), Throughput: r.Throughput(e.Size),
			Allocs: r.Allocs, Bytes: r.Bytes, Rounds: r.Times, Calls: r.Calls,
		}
		s.Speedup, s.Tie = r.Speedup(reference), e.Name != baseline && r.Ties(reference)
		list = append(list, s)
	}
	slices.SortStableFunc(list, func(a, b Score) int { return cmp.Compare(a.Time, b.Time) })
	return baseline, list
}

// chooseBaseline returns the most familiar of the contestants that have finished a race.
func chooseBaseline(field []*entrant, results []measure.Result) (name string, result measure.Result) {
	finished := map[string]measure.Result{}
	preferred := []string{Baseline, KilnJSON, ProtobufGo}
	for i, e := range field {
		if results[i].Err == nil {
			finished[e.Name] = results[i]
			preferred = append(preferred, e.Name)
		}
	}
	for _, name := range preferred {
		if result, ok := finished[name]; ok {
			return name, result
		}
	}
	return "", result
}
