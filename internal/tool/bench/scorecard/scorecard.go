// Package scorecard writes the report of kiln bench in each of its forms.
package scorecard

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

// JSON writes the report for programs.
func JSON(w io.Writer, r *trial.Report) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(r)
}

// legend explains the tables, a line at a time.
var legend = []string{
	"Figures are for one value. A time is the median of the rounds, ± half the range of their middle half.",
	"MB/s counts each contestant's own bytes, so compare formats by time.",
	fmt.Sprintf("Speed is against %s, unless a heading names another. Contestants tie (=) if they are within %.0f%%, or each won some rounds.", trial.Baseline, 100*measure.TieMargin),
}

// samplesPhrase says what was measured on, as in "12 samples from orders.ndjson".
func samplesPhrase(s trial.Samples) string {
	switch {
	case s.Seed != nil:
		return fmt.Sprintf("%d made-up values (seed %d)", s.Used, *s.Seed)
	case s.Used < s.Found:
		return fmt.Sprintf("%d of the %d samples from %s", s.Used, s.Found, s.Source)
	case s.Used == 1:
		return "1 sample from " + s.Source
	}
	return fmt.Sprintf("%d samples from %s", s.Used, s.Source)
}

func heading(race trial.Race) string {
	title := strings.Replace(race.Title(), string(trial.ReadDecode), "read the file and decode", 1)
	return strings.ToUpper(title[:1]) + title[1:]
}

// tableHeading names the baseline where that is not the usual one.
func tableHeading(race trial.Race) string {
	if race.Baseline != trial.Baseline {
		return heading(race) + " (speed against " + race.Baseline + ")"
	}
	return heading(race)
}

// encodesOnlyMark leads from a contestant's name to one of the encodingNotes.
const encodesOnlyMark = "*"

// markedName is a contestant's name in a table or a chart.
func markedName(c trial.Contestant) string {
	if c.Status == trial.EncodesOnly {
		return c.Name + encodesOnlyMark
	}
	return c.Name
}

// raceTable has a row for each score. Its second column holds the names.
func raceTable(r *trial.Report, race trial.Race) present.Table {
	t := present.Table{Labels: 2, Header: []string{"#", "contestant", "time", "spread", "MB/s", "allocs", "allocated", "size", "gzipped", "speed"}}
	for _, s := range race.Scores {
		c := r.Contestant(s.Name)
		place := strconv.Itoa(s.Place)
		if len(placed(race, s.Place)) > 1 {
			place += "="
		}
		row := present.Cells(place, markedName(c), present.Time(s.Time), present.Spread(s.Spread), present.Number(s.Throughput),
			present.Count(s.Allocs), present.Bytes(s.Bytes), present.Bytes(c.Size), present.Bytes(c.GzippedSize), speed(s))
		row[1].Strong = c.Kiln
		t.Rows = append(t.Rows, row)
	}
	return t
}

func speed(s trial.Score) string { return present.Ratio(s.Speedup, s.Tie) }

// placed returns the names of those who share a place.
func placed(race trial.Race, place int) (names []string) {
	for _, s := range race.Scores {
		if s.Place == place {
			names = append(names, s.Name)
		}
	}
	return names
}

// notTimed returns the contestants that have no scores to be trusted.
func notTimed(r *trial.Report) []trial.Contestant {
	return slices.DeleteFunc(slices.Clone(r.Contestants), func(c trial.Contestant) bool { return c.Status.Allows(trial.Encode) })
}

// group yields each remark that is made of any contestant, in order, with the names of all of whom it is made.
func group(r *trial.Report, remarksOn func(trial.Contestant) []string) iter.Seq2[string, []string] {
	var remarks []string
	names := map[string][]string{}
	for _, c := range r.Contestants {
		for _, remark := range remarksOn(c) {
			if names[remark] == nil {
				remarks = append(remarks, remark)
			}
			names[remark] = append(names[remark], c.Name)
		}
	}
	return func(yield func(string, []string) bool) {
		for _, remark := range remarks {
			if !yield(remark, names[remark]) {
				return
			}
		}
	}
}

// encodingNotes has a sentence for each reason why contestants were not timed at decoding.
func encodingNotes(r *trial.Report) (notes []string) {
	reasons := func(c trial.Contestant) []string {
		if c.Status != trial.EncodesOnly {
			return nil
		}
		return []string{c.Reason}
	}
	for reason, names := range group(r, reasons) {
		notes = append(notes, fmt.Sprintf("%s Only encoding is timed for %s: %s.", encodesOnlyMark, list(names), reason))
	}
	return notes
}

// changeNotes has a sentence for each harmless change, with all who make it.
func changeNotes(r *trial.Report) (notes []string) {
	for change, makers := range group(r, func(c trial.Contestant) []string { return c.Changes }) {
		subject := list(makers)
		if len(makers) > 1 {
			subject = "Each of " + subject
		}
		notes = append(notes, subject+" "+change+".")
	}
	return notes
}

// list joins names as in a sentence.
func list(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// Text writes the report for a terminal. It leaves out the warnings, which have been shown by then.
func Text(w io.Writer, r *trial.Report) error {
	var b strings.Builder
	paragraph := func(lines ...string) {
		for _, line := range lines {
			b.WriteString(present.Plain(line) + "\n")
		}
		if len(lines) > 0 {
			b.WriteString("\n")
		}
	}
	paragraph(r.Type+", on "+samplesPhrase(r.Samples), r.Environment.String())
	for _, race := range r.Races {
		fmt.Fprintf(&b, "%s\n%s\n", tableHeading(race), raceTable(r, race).Text())
	}
	paragraph(encodingNotes(r)...)
	if out := notTimed(r); len(out) > 0 {
		lines := []string{"Not timed"}
		for _, c := range out {
			lines = append(lines, fmt.Sprintf("%s %s: %s", c.Name, c.Status, c.Reason))
		}
		paragraph(lines...)
	}
	paragraph(changeNotes(r)...)
	paragraph(legend...)
	_, err := io.WriteString(w, strings.TrimSuffix(b.String(), "\n"))
	return err
}

var benchmarkNames = map[trial.Direction]string{trial.Decode: "Decode", trial.Encode: "Encode", trial.ReadDecode: "ReadDecode"}

// Benchstat writes Go's benchmark text, with a line for each round. The contestants stand in a
// fixed order, the baseline first, since benchstat compares every column with its first.
func Benchstat(w io.Writer, r *trial.Report) error {
	var b strings.Builder
	for _, setting := range [][2]string{
		{"goos", r.Environment.OS}, {"goarch", r.Environment.Arch}, {"pkg", r.Package}, {"cpu", r.Environment.CPU}, {"type", r.Type},
	} {
		if setting[1] != "" {
			fmt.Fprintf(&b, "%s: %s\n", setting[0], present.Plain(setting[1]))
		}
	}
	for _, race := range r.Races {
		for _, c := range r.Contestants {
			s, ok := race.Score(c.Name)
			if !ok {
				continue
			}
			for _, ns := range s.Rounds {
				fmt.Fprintf(&b, "%s\t%d\t%.2f ns/op\t%.2f MB/s\t%.0f B/op\t%s allocs/op\t%.0f encoded-B\t%.0f gzipped-B\n",
					benchmarkName(race, c), s.Calls, ns, c.Size/ns*1e3, s.Bytes, present.Count(s.Allocs), c.Size, c.GzippedSize)
			}
		}
	}
	for _, c := range r.Contestants {
		if c.Status != trial.Timed {
			fmt.Fprintf(&b, "# %s %s: %s\n", c.Name, c.Status, present.Plain(c.Reason))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// benchmarkName ends in GOMAXPROCS unless that is 1, as go test has it.
func benchmarkName(race trial.Race, c trial.Contestant) string {
	name := "Benchmark" + benchmarkNames[race.Direction]
	if race.Parallel {
		name += "Parallel"
	}
	name += "/lib=" + strings.ReplaceAll(c.Name, "/", "-")
	if race.Cores > 1 {
		name += fmt.Sprint("-", race.Cores)
	}
	return name
}
