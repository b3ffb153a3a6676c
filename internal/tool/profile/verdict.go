package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	// largeShare and smallShare divide what is worth a switch, worth a measurement, and worth neither.
	largeShare = 0.15
	smallShare = 0.05
	// enoughSamples puts any share within ten points of the truth, 19 times in 20.
	enoughSamples = 100
)

// classShare returns the share of the total that libraries of some classes take, and the costliest one's name.
func (r *Report) classShare(classes ...Class) (share float64, costliest string) {
	for _, l := range slices.Backward(r.Libraries) {
		if slices.Contains(classes, l.Class) {
			share += r.share(l.Sum())
			costliest = l.Name
		}
	}
	return share, costliest
}

// indirectShare returns the share of the total that dependencies spend in reflective libraries, and the costliest dependency.
func (r *Report) indirectShare() (share float64, costliest string) {
	for _, caller := range slices.Sorted(maps.Keys(r.indirect)) {
		share += r.share(r.indirect[caller])
		if r.indirect[caller] > r.indirect[costliest] {
			costliest = caller
		}
	}
	return share, costliest
}

func (r *Report) isMostlyDecoding() bool {
	cost := r.Serialization()
	return cost[Decoding] > cost.Sum()/2
}

// verdict says whether a switch to Kiln is worth it, and why.
func (r *Report) verdict() string {
	reflective, slowest := r.classShare(Reflective)
	tuned, tunedName := r.classShare(Tuned)
	foreign, foreignName := r.classShare(OtherFormat)
	own, _ := r.classShare(Own)
	indirect, caller := r.indirectShare()
	switch {
	case r.Samples < enoughSamples:
		return fmt.Sprintf("too few samples to say. Take a profile of at least %d, while the program is at work.", enoughSamples)
	case reflective >= smallShare && reflective-indirect < largeShare && 2*indirect > reflective:
		return fmt.Sprintf("changing your imports would do little. %s is mostly called by %s, so Kiln helps only if that lets you replace its encoder.", slowest, caller)
	case reflective >= largeShare && r.Quantity == AllocatedBytes && r.isMostlyDecoding():
		return "measure first. Most of these bytes are allocated in decoding, and may be the decoded values themselves."
	case reflective >= largeShare:
		return fmt.Sprintf("switching is worth it. Kiln reads and writes the same format as %s.", slowest)
	case foreign >= largeShare && foreign > reflective+tuned:
		return fmt.Sprintf("switching would mean changing the format, since Kiln cannot stand in for %s. Measure first.", foreignName)
	case reflective+tuned >= smallShare && tuned > reflective:
		return fmt.Sprintf("measure first. %s is already built for speed, so expect only part of the saving.", tunedName)
	case reflective+tuned >= smallShare:
		return "switching would bring a small gain. Start with the top call sites."
	case r.share(r.Marshalers.Sum()) >= largeShare:
		return "switching is not worth it. The cost is in marshal methods, which Kiln would call too."
	case own >= smallShare:
		return "there is little left to switch: Kiln does this work already."
	}
	return "switching is not worth it. The cost lies elsewhere."
}

// savings bounds what a switch could save, in sentences.
func (r *Report) savings() (lines []string) {
	sameFormat, _ := r.classShare(Reflective, Tuned)
	foreign, _ := r.classShare(OtherFormat)
	if sameFormat+foreign == 0 {
		return []string{"The most it could save is nothing: no other library is in the profile."}
	}
	switch {
	case foreign == 0:
		lines = []string{"The most it could save is " + r.bound(sameFormat) + "."}
	case sameFormat == 0:
		lines = []string{"The most it could save is " + r.bound(foreign) + ", with a change of format."}
	default:
		lines = []string{"The most it could save is " + r.bound(sameFormat) + ".", "A change of format would add " + percent(foreign) + " at most."}
	}
	if r.Quantity != CPUTime {
		return append(lines, "That bound includes the decoded values themselves, which any library must allocate.")
	}
	lines = append(lines, fmt.Sprintf("That is if Kiln took no time at all; at twice the present speed it would save %s.", percent(cmp.Or(sameFormat, foreign)/2)))
	if r.share(r.Collector) >= smallShare {
		lines = append(lines, "Less garbage would save some collection too: see an allocation profile for serialization's part in it.")
	}
	return lines
}

func (r *Report) bound(share float64) string {
	text := percent(share) + " of the " + r.Quantity.String()
	if r.Quantity == CPUTime && share >= smallShare && share < 0.99 {
		text += fmt.Sprintf(" (%.2f times the work per core)", 1/(1-share))
	}
	return text
}
