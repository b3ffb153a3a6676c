// Package profile finds how much of a pprof profile is serialization, and what causes it.
package profile

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	pprof "github.com/google/pprof/profile"
)

// A Report divides a profile's total. No sample is in more than one of
// Libraries, Marshalers, Transfer and Collector; Sites divides the first two again.
type Report struct {
	Quantity Quantity
	Total    int64
	Samples  int64         // how many were taken; an estimate for allocations
	Duration time.Duration // of a CPU profile

	Libraries  []LibraryCost // the costliest first
	Marshalers Cost          // types' own marshal methods, less the libraries that they call
	Sites      []Site        // the costliest first

	Transfer  int64 // the readers and writers that serializers called
	Collector int64 // the garbage collector's background work

	// indirect is the part of the reflective libraries' cost that other packages than the user's call, by package.
	indirect map[string]int64
}

// A Cost is an amount of the report's quantity in each [Direction].
type Cost [Decoding + 1]int64

// Sum returns the cost in all directions.
func (c Cost) Sum() int64 { return c[Undirected] + c[Encoding] + c[Decoding] }

func (c Cost) plus(other Cost) Cost {
	for d, value := range other {
		c[d] += value
	}
	return c
}

// A LibraryCost is what one library's own work cost.
type LibraryCost struct {
	*Library
	Cost
}

// A Site is the serialization that one line causes.
type Site struct {
	Place
	Cost
}

// Read analyses a CPU or allocation profile. Of the latter it counts bytes, or else objects.
func Read(r io.Reader, objects bool) (*Report, error) {
	p, err := parse(r)
	if err != nil {
		return nil, err
	}
	return analyse(p, objects)
}

func analyse(p *pprof.Profile, objects bool) (*Report, error) {
	index, quantity, err := column(p, objects)
	if err != nil {
		return nil, err
	}
	r := &Report{Quantity: quantity, indirect: map[string]int64{}}
	if r.Total, err = total(p, index); err != nil {
		return nil, err
	}
	if len(p.Function) == 0 {
		return nil, errors.New("the profile names no functions; add them with go tool pprof -proto PROGRAM FILE")
	}
	r.Samples = r.Total / max(p.Period, 1)
	switch quantity {
	case CPUTime:
		r.Duration = time.Duration(p.DurationNanos)
	case AllocatedObjects:
		if bySize, err := analyse(p, false); err == nil { // the period is in bytes
			r.Samples = bySize.Samples
		}
	}
	r.divide(p, index)
	return r, nil
}

func total(p *pprof.Profile, index int) (sum int64, err error) {
	for _, sample := range p.Sample {
		value := sample.Value[index]
		if value < 0 {
			return 0, errors.New("the profile has negative values, so it is the difference of two; give one of them")
		}
		if value > math.MaxInt64-sum {
			return 0, errors.New("the profile is damaged: its values overflow")
		}
		sum += value
	}
	if sum == 0 {
		return 0, errors.New("the profile has no samples; take it for longer, while the program is at work")
	}
	return sum, nil
}

func (r *Report) divide(p *pprof.Profile, index int) {
	all := describeFunctions(p)
	byLibrary, byPlace := map[*Library]Cost{}, map[Place]Cost{}
	var stack []frame
	for _, sample := range p.Sample {
		value := sample.Value[index]
		if value == 0 {
			continue
		}
		stack = all.appendStack(stack[:0], sample)
		switch c := chargeOf(stack); c.activity {
		case inLibrary:
			add(byLibrary, c.library, c.direction, value)
			if caller := callingPackage(stack, c.entry); caller != "" && c.library.Class == Reflective {
				r.indirect[caller] += value
			}
			add(byPlace, placeOf(stack, c.entry), c.direction, value)
		case inMarshaler:
			r.Marshalers[c.direction] += value
			add(byPlace, placeOf(stack, c.entry), c.direction, value)
		case transferring:
			r.Transfer += value
		case collecting:
			r.Collector += value
		}
	}

	for library, cost := range byLibrary {
		r.Libraries = append(r.Libraries, LibraryCost{library, cost})
	}
	slices.SortFunc(r.Libraries, func(a, b LibraryCost) int {
		return cmp.Or(cmp.Compare(b.Sum(), a.Sum()), cmp.Compare(a.Name, b.Name))
	})
	for place, cost := range byPlace {
		r.Sites = append(r.Sites, Site{place, cost})
	}
	slices.SortFunc(r.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(b.Sum(), a.Sum()), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Function, b.Function), cmp.Compare(a.Callee, b.Callee))
	})
}

func add[K comparable](costs map[K]Cost, key K, d Direction, value int64) {
	cost := costs[key]
	cost[d] += value
	costs[key] = cost
}

// Serialization returns the cost of all libraries and marshal methods.
func (r *Report) Serialization() Cost {
	sum := r.Marshalers
	for _, l := range r.Libraries {
		sum = sum.plus(l.Cost)
	}
	return sum
}

func (r *Report) share(value int64) float64 { return float64(value) / float64(r.Total) }
