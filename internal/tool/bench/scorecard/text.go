package scorecard

import (
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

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
		fmt.Fprintf(&b, "%s\n%s\n", heading(race), raceTable(r, race).Text())
	}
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
