package trial

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/roundtrip"
)

// An entrant is a contestant with all that timing it takes.
type entrant struct {
	Contestant
	library  Library
	values   []any    // each item, as its library takes it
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
	t.kilnLibraries = map[string]Library{}
	for _, l := range libraries {
		if l.Module == schema.Module {
			t.kilnLibraries[l.Format] = l
		}
	}
	t.registerVariants()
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
		} else if e.Status.Allows(Encode) {
			t.check(e)
		}
		entrants = append(entrants, e)
	}
	return entrants
}

// A verdict is how a round trip went.
type verdict struct {
	status  Status
	reason  error // for any status but Timed
	changes []string
}

// check takes every item through a round trip.
func (t *trial) check(e *entrant) {
	if e.library.Refuse != nil {
		if err := e.library.Refuse(t.typ); err != nil {
			e.Status, e.Reason = Unfit, err.Error()
			return
		}
	}
	size := 0
	for i, it := range t.items {
		message, v := t.checkItem(e.library, it)
		if !v.status.Allows(Encode) {
			e.Status, e.Reason = v.status, v.reason.Error()+t.blame(i, v.status)
			e.Changes, e.values, e.messages = nil, nil, nil
			return
		}
		if v.status == EncodesOnly && e.Status == Timed {
			e.Status, e.Reason = v.status, v.reason.Error()
		}
		e.values = append(e.values, e.library.toTwin(it.pointer))
		e.messages = append(e.messages, message)
		e.Changes = append(e.Changes, v.changes...)
		size += len(message)
	}
	slices.Sort(e.Changes)
	e.Changes = slices.Compact(e.Changes)
	e.Size = float64(size) / float64(len(t.items))
	e.GzippedSize = float64(measure.GzippedSize(e.messages...)) / float64(len(t.items))
}

// checkItem gives the library a value of its own, so that one which spoils it cannot affect the others.
func (t *trial) checkItem(l Library, it item) ([]byte, verdict) {
	given, err := t.decode(it.Sample)
	if err != nil {
		return nil, verdict{status: Fails, reason: err}
	}
	if _, err := compare(it.pointer, given); err != nil {
		it.pointer = given // decoding is not repeatable, as where a method notes the time
	}
	message, v := roundTrip(l, given, it.pointer)
	if v.status != Timed && message != nil {
		v = t.judgeEncoding(l, it, message, v)
	}
	return message, v
}

// roundTrip returns no message if the library cannot write the value that is given.
func roundTrip(l Library, given, want any) ([]byte, verdict) {
	message, err := guardedValue(func() ([]byte, error) { return l.Marshal(l.toTwin(given)) })
	if blamesType(err) {
		return nil, verdict{status: Unfit, reason: firstOf(err)}
	}
	if err != nil {
		return nil, verdict{status: Fails, reason: fmt.Errorf("encoding: %w", err)}
	}
	message = bytes.Clone(message) // without spare room, for all libraries alike
	return message, readBack(l, message, want)
}

func readBack(l Library, message []byte, want any) verdict {
	users := reflect.TypeOf(want).Elem()
	got, input := l.fresh(users), bytes.Clone(message)
	if err := guarded(func() error { return l.Unmarshal(input, got) }); err != nil {
		return verdict{status: Fails, reason: fmt.Errorf("decoding its own output: %w", err)}
	}
	if !bytes.Equal(input, message) {
		return verdict{status: Fails, reason: errors.New("decoding changes its input")}
	}
	changes, err := compare(want, l.fromTwin(got, users))
	if err != nil {
		return verdict{status: Loses, reason: err}
	}
	return verdict{status: Timed, changes: changes}
}

// compare is guarded, since it calls the type's own methods.
func compare(want, got any) (changes []string, loss error) {
	return guardedValue(func() ([]string, error) {
		if areEqualMessages(want, got) {
			return nil, nil
		}
		forgetCaches(want)
		forgetCaches(got)
		return roundtrip.Compare(want, got)
	})
}

// firstOf shortens an error that lists the faults of many fields.
func firstOf(err error) error {
	var list interface{ Unwrap() []error }
	if !errors.As(err, &list) || len(list.Unwrap()) < 2 {
		return err
	}
	return fmt.Errorf("%w (and %d more)", list.Unwrap()[0], len(list.Unwrap())-1)
}

// blame says which of several samples a fault showed on.
func (t *trial) blame(i int, status Status) string {
	if status == Unfit && i == 0 || len(t.items) == 1 || t.items[i].File == "" {
		return ""
	}
	return ", in the sample at " + t.items[i].Where(0)
}
