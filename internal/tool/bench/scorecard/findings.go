package scorecard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

// A finding is a headline figure of the page.
type finding struct{ Topic, Figure, Meaning string }

// findings answers two questions: what changing only the import gains, and what is best of all.
func findings(r *trial.Report) (all []finding) {
	var best []finding
	for _, race := range r.Races {
		if race.Parallel || race.Direction == trial.ReadDecode {
			continue
		}
		if s, ok := race.Score(trial.KilnJSON); ok && s.Speedup > 0 {
			all = append(all, against(finding{Topic: heading(race) + " JSON with Kiln"}, s))
		}
		best = append(best, fastest(race))
	}
	return slices.Concat(all, best, smallest(r))
}

func against(f finding, s trial.Score) finding {
	switch {
	case s.Tie:
		f.Figure, f.Meaning = "A tie", "with "+trial.Baseline
	case s.Speedup < 1:
		f.Figure, f.Meaning = present.Ratio(1/s.Speedup, false)+" slower", "than "+trial.Baseline
	default:
		f.Figure, f.Meaning = present.Ratio(s.Speedup, false), "as fast as "+trial.Baseline+", in the same format"
	}
	return f
}

func fastest(race trial.Race) finding {
	winners := placed(race, 1)
	f := finding{"Fastest to " + string(race.Direction), present.Time(race.Scores[0].Time), winners[0]}
	if len(winners) > 1 {
		f.Meaning += ", tied with " + list(winners[1:])
	}
	return f
}

func smallest(r *trial.Report) []finding {
	sized := bySize(r, func(c trial.Contestant) float64 { return c.Size })
	if len(sized) == 0 {
		return nil
	}
	var winners []string
	for _, c := range sized {
		if c.Size == sized[0].Size {
			winners = append(winners, c.Name)
		}
	}
	f := finding{"Smallest message", present.Bytes(sized[0].Size), list(winners)}
	if baseline := r.Contestant(trial.Baseline); baseline.Status == trial.Timed && !slices.Contains(winners, trial.Baseline) {
		f.Meaning += fmt.Sprintf(": %.0f%% of the JSON", 100*sized[0].Size/baseline.Size)
	}
	return []finding{f}
}

// bySize returns the timed contestants, the smallest first.
func bySize(r *trial.Report, size func(trial.Contestant) float64) []trial.Contestant {
	timed := slices.DeleteFunc(slices.Clone(r.Contestants), func(c trial.Contestant) bool { return c.Status != trial.Timed })
	slices.SortStableFunc(timed, func(a, b trial.Contestant) int { return cmp.Compare(size(a), size(b)) })
	return timed
}
