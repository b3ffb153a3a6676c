package scorecard

import (
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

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
	for _, c := range notTimed(r) {
		fmt.Fprintf(&b, "# %s %s: %s\n", c.Name, c.Status, present.Plain(c.Reason))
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
