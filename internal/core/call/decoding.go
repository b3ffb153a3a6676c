// Package call holds the state that one call of any format needs: its memory,
// its limits, its output buffer and its first error.
package call

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/tokens"
)

// DecodeOptions are the options that all formats have, with the limits filled in.
type DecodeOptions struct {
	Seal Seal
	kiln.Limits
	DisallowUnknownFields bool
	ZeroCopy              bool
	ShareBlocks           bool
	Recycle               bool
	// FirstFaultStops has Note give up as Stop does.
	FirstFaultStops bool
	// Transient says that the input is a stream's buffer, into which not even a nocopy string may point.
	Transient bool
}

// MakeTransient fits the options for input that will be overwritten. It unseals them, so a stream may change them further.
func (o *DecodeOptions) MakeTransient() {
	o.Seal, o.ZeroCopy, o.Transient = Unsealed, false, true
}

// Decoding is the state of one decoding call.
type Decoding struct {
	Depth int // containers that may still be opened
	Arena arena.Arena

	Options DecodeOptions
	// End is a position at which every primitive gives up. It is returned once Stopped is set.
	End     int
	Stopped bool
	// Disordered is as for [Encoding]. Such a decoder must not be kept for another call.
	Disordered bool

	Fault  *Fault
	faults int
	hops   int

	// Discriminator is the position of the key that named the union variant being decoded.
	Discriminator int
	// Ends remembers where large containers end, so that nested unions do not scan them again and again.
	Ends map[int]int

	readers            reusable[tokens.Reader]
	faultsBeforeReader int
}

// A Fault is a decoding error as the primitives know it. The engine adds its path and its Go type.
type Fault struct {
	Kind kiln.Kind
	// At is the position to report, and Value that of the value to give the path of.
	At, Value int
	// Err has no prefix that names the format, unless Verbatim is set.
	Err      error
	Verbatim bool
	// FromUser says that Err comes from a user's method, and must stay bare.
	FromUser bool

	// Found, if set, describes a value that does not fit. Read is encoding/json's Offset for it.
	Found string
	Read  int
	// Type is nil where it follows from the path: as declared there, or behind all its pointers.
	Type       reflect.Type
	AsDeclared bool

	// Held lists the pointers in interfaces that decoding passed through, innermost first.
	Held []Held
}

// Held says that the value at a position was decoded through a pointer of some type.
type Held struct {
	Value int
	Type  reflect.Type
}

// Has reports whether d is known to have some options already.
func (d *Decoding) Has(options *DecodeOptions) bool { return d.Options.Seal.Matches(options.Seal) }

// Configure sets the options of the calls to come.
func (d *Decoding) Configure(options *DecodeOptions) { d.Options = *options }

// Start begins a call on input of some length.
func (d *Decoding) Start(input, end int) {
	d.Depth = d.Options.MaxDepth
	d.Arena.Begin(d.Options.MaxMemory)
	d.Arena.Input, d.Arena.Outline, d.End, d.Discriminator = input, arena.Outline{}, end, -1
}

// Finish ends a call, and returns its fault.
func (d *Decoding) Finish() *Fault {
	fault := d.Fault
	if d.Arena.OverBudget() && !d.Stopped { // by text or boxes that no Charge has followed
		fault = new(d.memoryFault(0))
	}
	d.Arena.EndText()
	if d.Arena.Touched() {
		d.Arena.EndCall()
	}
	if fault != nil || d.Stopped || d.Ends != nil {
		d.Fault, d.Stopped, d.hops, d.Ends = nil, false, 0, nil
	}
	return fault
}

// Malformed gives up on the input. What is wrong with it is found out afterwards.
func (d *Decoding) Malformed() int {
	d.Stopped = true
	return d.End
}

// Stop gives up, for a reason that outranks the faults noted so far.
func (d *Decoding) Stop(f Fault) int {
	if !d.Stopped {
		d.Fault = &f
	}
	return d.Malformed()
}

// Note records a fault after which decoding goes on. The first one counts.
func (d *Decoding) Note(f Fault) {
	d.faults++
	if d.Fault == nil && !d.Stopped {
		first := f
		first.Err = excerpt.Error(f.Err)
		d.Fault, d.Stopped = &first, d.Options.FirstFaultStops
	}
}

// Refuse notes that the value at i does not fit, for a reason.
func (d *Decoding) Refuse(i int, err error) {
	d.Note(Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Err: err})
}

// UserFailed gives up with the error of a user's method, if there is one. Else it returns end.
func (d *Decoding) UserFailed(i, end int, err error) int {
	if err != nil {
		return d.Stop(Fault{At: i, Value: i, Err: excerpt.Error(err), FromUser: true})
	}
	return end
}

// NoteHeld records that the value at i was decoded through a pointer of type t, if a fault lies inside it.
func (d *Decoding) NoteHeld(i int, t reflect.Type) {
	if d.Fault != nil && d.Fault.Value >= i {
		d.Fault.Held = append(d.Fault.Held, Held{i, t})
	}
}

// NoteUnknown deals with a member that no field takes.
func (d *Decoding) NoteUnknown(key, value int, name []byte) {
	if !d.Options.DisallowUnknownFields || key == d.Discriminator {
		return
	}
	f := Fault{Kind: kiln.KindUnknownField, At: key, Value: value}
	if d.Fault == nil {
		f.Err = errors.New("unknown field " + excerpt.Quote(name))
	}
	d.Note(f)
}

// NoteUnsettable deals with a field behind a nil embedded pointer to t, which is not exported.
func (d *Decoding) NoteUnsettable(i int, t reflect.Type) {
	err := fmt.Errorf("cannot set embedded pointer to unexported struct: %v", t)
	d.Note(Fault{Kind: kiln.KindUnsupported, At: i, Value: i, Type: t, Err: err})
}

// Require notes the required keys of the struct at i that have not been seen.
func (d *Decoding) Require(i int, seen []bool, keys []string) {
	var missing []string
	for n, key := range keys {
		if !seen[n] {
			missing = append(missing, strconv.Quote(key))
		}
	}
	if len(missing) == 0 {
		return
	}
	what := "missing required field "
	if len(missing) > 1 {
		what = "missing required fields "
	}
	d.Note(Fault{Kind: kiln.KindMissingField, At: i, Value: i, Err: errors.New(what + strings.Join(missing, ", "))})
}

// Hop counts steps, through interfaces and the like, that consume no input. It
// reports whether there are so many within each other that they must form a cycle.
func (d *Decoding) Hop(steps int) (cyclic bool) {
	d.hops += steps
	return d.hops > 2*d.Options.MaxDepth+spareHops
}

// spareHops is how many such steps there may be beyond two for each container.
const spareHops = 1000

// Cyclic gives up at the value for which Hop has reported a cycle.
func (d *Decoding) Cyclic(i int) int {
	return d.Stop(Fault{Kind: kiln.KindLimit, At: i, Value: i, Err: errors.New("the destination's interfaces, pointers or methods form a cycle")})
}

// Remember records where a container ends, if it is large enough to be worth that.
// Beyond MaxMemory it does not, and the next Charge ends the call.
func (d *Decoding) Remember(start, end int) {
	const minSize = 128
	if end-start < minSize || !d.Charge(GrowingEntryCost(2*8)) {
		return
	}
	if d.Ends == nil {
		d.Ends = map[int]int{}
	}
	d.Ends[start] = end
}
