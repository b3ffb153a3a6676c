package trial

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/roundtrip"
)

// An entrant is a contestant with all that timing it takes.
type entrant struct {
	Contestant
	library  Library
	messages [][]byte // its own encoding of each item
	files    []string // that hold the messages
}

func contestantsOf(entrants []*entrant) (contestants []Contestant) {
	for _, e := range entrants {
		contestants = append(contestants, e.Contestant)
	}
	return contestants
}

func (t *trial) checkAll(libraries []Library) []*entrant {
	var entrants []*entrant
	for i, l := range libraries {
		t.tell(Event{Stage: "checking round trips", Done: float64(i) / float64(len(libraries)), Running: l.Name})
		e := &entrant{library: l, Contestant: Contestant{
			Name: l.Name, Format: l.Format, Kiln: l.Module == schema.Module, Version: t.Versions[l.Module], About: l.About, Status: Timed,
		}}
		if e.Kiln {
			e.About = aboutKiln(l.Format, t.typ)
		}
		if t.Interim != nil {
			e.Contestant = t.Interim.Contestants[i]
		}
		if reason, barred := t.Barred[l.Name]; barred {
			e.Status, e.Reason = Fails, reason
		} else if e.Status == Timed {
			t.check(e)
		}
		entrants = append(entrants, e)
	}
	return entrants
}

// check takes every item through a round trip.
func (t *trial) check(e *entrant) {
	size := 0
	for i, it := range t.items {
		status, err := t.checkItem(e, it)
		if err != nil {
			e.Status, e.Reason = status, err.Error()+t.blame(i, status)
			e.Changes, e.messages = nil, nil
			return
		}
		size += len(e.messages[i])
	}
	slices.Sort(e.Changes)
	e.Changes = slices.Compact(e.Changes)
	e.Size = float64(size) / float64(len(t.items))
	e.GzippedSize = float64(measure.GzippedSize(e.messages...)) / float64(len(t.items))
}

// checkItem gives the library a value of its own, so that one which spoils it cannot affect the others.
func (t *trial) checkItem(e *entrant, it item) (Status, error) {
	given, err := t.decode(it.Sample)
	if err != nil {
		return Fails, err
	}
	want := it.pointer
	if _, err := compare(want, given); err != nil {
		want = given // decoding is not repeatable, as where a method notes the time
	}
	message, err := guardedValue(func() ([]byte, error) { return e.library.Marshal(given) })
	if blamesType(err) {
		return Unfit, err
	}
	if err != nil {
		return Fails, fmt.Errorf("encoding: %w", err)
	}
	message = bytes.Clone(message) // without spare room, for all libraries alike

	got, input := t.fresh(), bytes.Clone(message)
	if err := guarded(func() error { return e.library.Unmarshal(input, got) }); err != nil {
		return Fails, fmt.Errorf("decoding its own output: %w", err)
	}
	if !bytes.Equal(input, message) {
		return Fails, errors.New("decoding changes its input")
	}
	changes, err := compare(want, got)
	if err != nil {
		return Loses, err
	}
	e.messages = append(e.messages, message)
	e.Changes = append(e.Changes, changes...)
	return Timed, nil
}

// compare is guarded, since it calls the type's own methods.
func compare(want, got any) (changes []string, loss error) {
	return guardedValue(func() ([]string, error) { return roundtrip.Compare(want, got) })
}

// blame says which of several samples a fault showed on.
func (t *trial) blame(i int, status Status) string {
	if status == Unfit && i == 0 || len(t.items) == 1 || t.items[i].File == "" {
		return ""
	}
	return ", in the sample at " + t.items[i].Where(0)
}
